"""A handler's traceback, without the frames through which this library called the user's code."""

import concurrent.futures
import traceback
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_CALLERS = (_PACKAGE, Path(concurrent.futures.__file__).parent)
_REFERENCE_APP = _PACKAGE / "giftgenius"


def users_traceback(error: BaseException) -> str:
    """Our frames after the user's last one stay, since the fault may lie in them."""
    whole = traceback.TracebackException.from_exception(error)
    parts = [whole]
    for part in parts:
        frames = part.stack
        last = max((at for at, frame in enumerate(frames) if _is_users(frame)), default=0)
        frames[:last] = filter(_is_users, frames[:last])
        parts += filter(None, [part.__cause__, part.__context__, *(part.exceptions or ())])
    return "".join(whole.format())


def _is_users(frame: traceback.FrameSummary) -> bool:
    path = Path(frame.filename)
    return path.is_relative_to(_REFERENCE_APP) or not any(map(path.is_relative_to, _CALLERS))

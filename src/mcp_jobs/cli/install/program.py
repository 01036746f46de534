"""The path by which a host can start this very `mcp-jobs`, today and next month."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from mcp_jobs.cli.install.documents import LeftAlone

# Where `uvx` and `pipx run` keep the environments that they make, and later delete.
_CACHES = re.compile(r"/(archive|environments|builds)-v\d+/|/\.?caches?/(uv|pipx)/|/(uv|pipx)/\.?cache/", re.IGNORECASE)
_CURE = "Install mcp-jobs with `uv tool install` or `pipx install`, and run that one."


def lasting_path() -> str:
    """A link such as ~/.local/bin/mcp-jobs is not followed, since it outlasts the environment that it points to."""
    started = Path(sys.argv[0]).absolute()
    folder = started.parent if started.stem == "mcp-jobs" else sysconfig.get_path("scripts")
    if not (found := shutil.which(Path(folder) / "mcp-jobs")):
        raise LeftAlone(f"There is no mcp-jobs command in {folder} for a host to start. {_CURE}")
    program, cache = Path(os.path.normpath(found)), os.environ.get("UV_CACHE_DIR")
    for path in (program, program.resolve()):
        if _CACHES.search(path.as_posix()) or (cache and path.is_relative_to(Path(cache).resolve())):
            raise LeftAlone(f"This mcp-jobs is in a cache ({path}), and the servers would stop when it goes. {_CURE}")
    return str(program)

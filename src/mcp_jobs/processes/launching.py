"""The command line of a small Python process that runs one of this package's functions."""

import sys
from pathlib import Path

_IMPORT_FOLDER = str(Path(__file__).parents[2])


def python_calling(module: str, function: str, *arguments: str) -> list[str]:
    """It imports nothing from its working folder, which may be anyone's project."""
    code = f"import sys; sys.path.append(sys.argv[1]); from {module} import {function}; {function}(*sys.argv[2:])"
    without_site = [] if sys.platform == "win32" else ["-S"]  # Windows needs pywin32
    return [sys.executable, "-P", *without_site, "-c", code, _IMPORT_FOLDER, *arguments]

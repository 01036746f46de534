"""Runs the stdio, takeover, isolation and command tests on Python for Windows, under Wine: `make windows`.

Further arguments go to pytest, in place of that choice of tests.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import namespaces
from tests.support.needs import ROOT
from tests.windows.installing import install

TESTS = [
    "tests/recovery/test_stdio.py",
    "tests/recovery/test_isolated.py",
    "tests/recovery/test_crashes.py",
    "tests/recovery/test_takeover.py",
    "tests/commands",
    "tests/windows",
]
PROGRAMS = {"wine": "Debian's wine and wine64", "ld": "binutils", "micromamba": "micromamba"}


def as_windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def run_tests(folder, arguments):
    namespaces.enter()
    python, home = folder / "python", folder / "home"
    home.mkdir(exist_ok=True)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or Wine offers to download them
        "WINEPATH": as_windows_path(python / "Library/bin"),
        "PYTHONPATH": as_windows_path(ROOT / "src"),
    }

    def run(*command):
        """Through pipes, as Python under Wine does not start if its output is a file."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, env=environment, cwd=ROOT, **pipes) as process:
            process.stdin.close()
            while output := process.stdout.read1():
                sys.stdout.buffer.write(output)
                sys.stdout.flush()
        return process.returncode

    pytest = ["wine", python / "python.exe", "-m", "pytest", "-p", "no:cacheprovider", "-k", "not postgres"]
    # Wine's server saves its registry as it exits, and the end of the namespace would kill it before that.
    return run("wine", "winecfg", "-v", "win10") or run("wineserver", "--wait") or run(*pytest, *arguments)


def main():
    parser = argparse.ArgumentParser(prog="make windows", description=__doc__)
    parser.add_argument("--folder", type=lambda path: Path(path).resolve(), required=True, help="for Python and Wine")
    parser.add_argument("--in-namespace", action="store_true", help=argparse.SUPPRESS)
    options, arguments = parser.parse_known_args()
    if options.in_namespace:
        return run_tests(options.folder, arguments or TESTS)
    if lacking := [package for program, package in PROGRAMS.items() if not shutil.which(program)]:
        return f"Install {' and '.join(lacking)} first."
    if reason := namespaces.why_unavailable():
        return f"Wine is run only in a network namespace, which this machine does not give: {reason}"
    install(options.folder / "python")
    again = [sys.executable, "-m", "tests.windows", "--in-namespace", "--folder", options.folder, *arguments]
    return subprocess.run([*namespaces.UNSHARE, *again], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())

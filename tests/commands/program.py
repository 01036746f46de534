"""The program that the tests run as a command: `program.py FOLDER [DEED...]`.

It notes its start in FOLDER/starts, does its deeds, and waits until FOLDER/gate exists. It exits with the number there.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

folder, deeds = Path(sys.argv[1]), sys.argv[2:]


def note(name, pid):
    with (folder / name).open("a") as file:
        file.write(f"{pid}\n")


def parent():
    if sys.platform != "win32":
        return os.getppid()
    import ctypes  # Wine lacks what `os.getppid` calls

    facts = (ctypes.c_size_t * 6)()
    ctypes.windll.ntdll.NtQueryInformationProcess(ctypes.c_void_p(-1), 0, facts, ctypes.sizeof(facts), None)
    return facts[5]


def start_children():
    """One for each way in which a process can leave its parent."""
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(170)"]
    if sys.platform == "win32":
        ways = [{}, {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.DETACHED_PROCESS}]
    else:
        ways = [{}, {"process_group": 0}, {"start_new_session": True}]
    for way in ways:
        note("pids", subprocess.Popen(sleep, **way).pid)
    if sys.platform != "win32":
        # Only Linux finds a daemon that has also dropped its environment.
        env = {} if sys.platform == "linux" and "marked" not in deeds else None
        if not (fork := os.fork()):
            note("pids", subprocess.Popen(sleep, start_new_session=True, env=env).pid)
            os._exit(0)
        os.waitpid(fork, 0)


if "stubborn" in deeds:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
if "polite" in deeds:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(note("farewells", os.getpid())))
if "children" in deeds:
    start_children()
note("pids", os.getpid())
note("parents", parent())
note("starts", os.getpid())
print("waiting", flush=True)
give_up_at = time.monotonic() + 170
while not (folder / "gate").exists() and time.monotonic() < give_up_at:
    time.sleep(0.01)
print("through")
sys.exit(int((folder / "gate").read_text() or 0))

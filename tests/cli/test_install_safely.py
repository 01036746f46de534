"""Whatever goes wrong while `install` writes, the user's settings lose nothing."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mcp_jobs.cli.install import saving
from tests.cli.test_install import PROGRAM, SHOP, USUAL, WRAPPED, run, servers, write
from tests.support import namespaces

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These need Linux's links, modes and mounts.")


def test_a_link_stays_a_link_and_the_file_keeps_its_mode_and_owner(home):
    target = write(home / "dotfiles/claude.json", USUAL)
    target.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(target, 1234, 1234)
    before = target.stat()
    (link := home / ".claude.json").symlink_to("dotfiles/claude.json")
    run("install", "shop")
    assert link.is_symlink() and servers(target) == {"shop": WRAPPED}
    after = target.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)
    assert list(target.parent.iterdir()) == [target] and set(home.iterdir()) == {link, target.parent}


@pytest.mark.parametrize("reason", ["read-only", "hard link"])
def test_a_file_that_must_not_be_replaced_is_left_alone(home, reason):
    path, other = write(home / ".claude.json", USUAL), write(home / ".cursor/mcp.json", USUAL)
    path.chmod(0o444) if reason == "read-only" else os.link(path, home / "twin.json")
    assert reason in run("install", "shop", exits=1)
    assert path.read_text() == USUAL and servers(other) == {"shop": WRAPPED}


@pytest.mark.slow
@pytest.mark.parametrize("full", ["home", "data"])
def test_a_full_disk_leaves_the_file_whole(home, full):
    if reason := namespaces.why_unavailable():
        pytest.skip(reason)
    (disk := home.parent / full).mkdir(exist_ok=True)
    script = """
        mount -t tmpfs -o size=64k tmpfs "$1" && printf %s "$2" > ~/.claude.json || exit 9
        cat /dev/zero > "$1/filler"
        "$3" install shop >&2; echo $?; ls -A ~ | grep -v filler; cat ~/.claude.json"""
    command = [*namespaces.UNSHARE, "sh", "-c", script, "sh", disk, USUAL, PROGRAM]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == f"1\n.claude.json\n{USUAL}" and "cannot be written (No space left" in done.stderr


def test_a_hosts_lock_is_waited_for_and_its_write_is_kept(home):
    path = write(home / ".claude.json", USUAL)
    (lock := Path(f"{path}.lock")).mkdir()
    with ThreadPoolExecutor() as pool:
        installing = pool.submit(run, "install", "shop")
        with pytest.raises(TimeoutError):
            installing.result(0.5)
        path.write_text(json.dumps({"mcpServers": {"shop": SHOP, "new": SHOP}}))
        lock.rmdir()
        installing.result()
    assert servers(path) == {"shop": WRAPPED, "new": SHOP}
    lock.mkdir()
    os.utime(lock, (0, 0))  # as a host that crashed leaves it
    run("uninstall", "shop")
    assert not lock.exists()


@pytest.mark.parametrize("way", ["through the file that it had open", "over ours"])
def test_a_host_that_writes_just_after_us_loses_nothing_and_nor_do_we(home, way, monkeypatch):
    monkeypatch.setattr(saving, "SETTLING_TIME", 1)
    path, theirs = (
        write(home / ".claude.json", USUAL),
        json.dumps({"mcpServers": {"shop": SHOP, "new": SHOP}}, indent=2),
    )

    def host(opened):
        while "wrap" not in path.read_text():
            pass
        with opened if "open" in way else path.open("w") as file:
            file.write(theirs)

    with path.open("r+") as opened:
        (thread := threading.Thread(target=host, args=[opened], daemon=True)).start()
        run("install", "shop")
        thread.join()
    assert servers(path) == {"shop": WRAPPED, "new": SHOP}


def test_the_first_backup_and_the_latest_are_kept(home, monkeypatch):
    monkeypatch.setattr(saving, "BACKUPS_KEPT", 2)
    path = write(home / ".claude.json", USUAL)
    for number, command in enumerate(["install", "uninstall"] * 2):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"number": number}))
        run(command, "shop")
    backups = sorted((home.parent / "data").rglob("*claude.json"))
    assert [json.loads(backup.read_text())["number"] for backup in backups] == [0, 2, 3]

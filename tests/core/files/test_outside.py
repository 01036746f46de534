"""Files as real hosts and stores serve them: packed, named in any script, large, or over SFTP."""

import asyncio
import gzip
import threading
import tracemalloc
import zlib

import asyncssh
import pytest

from mcp_jobs import BlockingJob, InputFile, Snooze, fetch_public
from tests.core.files.app import build
from tests.core.files.support import files_under, finished, result, sha256
from tests.server.events.receiver import always
from tests.support.driving import refusal
from tests.support.waiting import until

TABLE = b"item,count\npen,3\n"
LOOPBACK = {"allow": ["127.0.0.1"]}
PACKED = {
    "gzip": gzip.compress(TABLE),
    "X-GZIP": gzip.compress(TABLE[:5]) + gzip.compress(TABLE[5:]),
    "deflate": zlib.compress(TABLE),
    "deflate, gzip": gzip.compress(zlib.compress(TABLE)),
    "gzip,aws-chunked": gzip.compress(TABLE),
    "utf-8": TABLE,
}


async def test_a_packed_link_gives_the_file_and_the_limit_counts_that(tmp_path, receiver):
    async with build(ledger=tmp_path / "db", webhooks=LOOPBACK, limits={"files": len(TABLE)}).jobs as jobs:
        for coding, body in PACKED.items():
            receiver.respond = always((200, {"Content-Encoding": coding}, body))
            assert (await result(jobs, "look", {"file": receiver.url}))["sha256"] == sha256(TABLE), coding
            assert await fetch_public(receiver.url, max_bytes=len(TABLE), **LOOPBACK) == TABLE


async def test_a_link_that_cannot_be_unpacked_is_refused(tmp_path, receiver):
    async with build(ledger=tmp_path / "db", webhooks=LOOPBACK).jobs as jobs:
        for coding, body in [("gzip", TABLE), ("gzip", PACKED["gzip"][:-9]), ("br", b"\x0b\x01")]:
            receiver.respond = always((200, {"Content-Encoding": coding}, body))
            in_job = (await finished(jobs, "look", {"file": receiver.url})).error
            for error in (in_job, await refusal(fetch_public(receiver.url, max_bytes=99, **LOOPBACK))):
                assert error.code == "download_failed" and f"packed with {coding}" in error.message


async def test_a_small_body_that_unpacks_to_much_is_refused_in_little_memory(tmp_path, receiver):
    receiver.respond = always((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(50 * 2**20))))
    async with build(ledger=tmp_path / "db", webhooks=LOOPBACK, limits={"files": 100}).jobs as jobs:
        assert (await finished(jobs, "look", {"file": receiver.url})).error.code == "limit_exceeded"
    tracemalloc.start()
    try:
        assert (await refusal(fetch_public(receiver.url, max_bytes=100, **LOOPBACK))).code == "limit_exceeded"
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


async def test_a_links_real_name_is_preferred_to_its_stand_in(tmp_path, receiver):
    names = {
        "filename=\"??.csv\"; filename*=UTF-8''%D0%BE%D1%82.csv": "от.csv",
        "FILENAME*=iso-8859-1'de'%FCber.csv; filename=uber.csv": "über.csv",
        "filename=plain.csv; filename*=UTF-8''": "plain.csv",
        "filename=plain.csv; filename*=UTF-8''..%2F..%2Fup.csv": "up.csv",
        'filename="a; b.csv"': "a; b.csv",
    }
    async with build(ledger=tmp_path / "db", webhooks=LOOPBACK).jobs as jobs:
        for parameters, name in names.items():
            receiver.respond = always((200, {"Content-Disposition": f"attachment; {parameters}"}, TABLE))
            assert (await result(jobs, "look", {"file": receiver.url}))["name"] == name


async def test_a_local_file_over_the_limit_is_refused_before_any_of_it_is_copied(tmp_path, store):
    (given := tmp_path / "video.bin").write_bytes(bytes(101))
    async with build(ledger=tmp_path / "db", files=store, limits={"files": 100}).jobs as jobs:
        assert (await refusal(result(jobs, "look", {"file": given}))).code == "limit_exceeded"
    assert not store.exists()


async def test_each_attempt_gets_a_large_file_as_it_was_given(tmp_path):
    server, sizes = build(ledger=tmp_path / "db"), []

    @server.job()
    def stamp(file: InputFile, job: BlockingJob) -> None:
        sizes.append(file.path.stat().st_size)
        with file.path.open("ab") as opened:
            opened.write(b"!")
        if len(sizes) == 1:
            raise Snooze(0)

    (given := tmp_path / "scan.bin").write_bytes(bytes(33 * 2**20))
    async with server.jobs as jobs:
        await result(jobs, "stamp", {"file": given})
    assert sizes == [33 * 2**20] * 2


class Doorman(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, username, password):
        return (username, password) == ("ada", "made-up")


@pytest.mark.slow
async def test_a_store_on_sftp_serves_several_jobs_at_once_and_keeps_no_connection(tmp_path, store, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    store.mkdir()
    async with asyncssh.listen(
        "127.0.0.1",
        server_factory=Doorman,
        server_host_keys=[asyncssh.generate_private_key("ssh-ed25519")],
        sftp_factory=lambda channel: asyncssh.SFTPServer(channel, chroot=bytes(store)),
    ) as sftp:
        url = f"sftp://ada:made-up@127.0.0.1:{sftp.get_port()}/jobs"
        async with build(ledger=tmp_path / "db", files=url).jobs as jobs:
            await finished(jobs, "make", {"names": ["a.txt", "a.txt"]})
            assert [path.read_bytes() for path in files_under(store)] == [b"made"]
            looks = [result(jobs, "look", {"file": f"data:,{'x' * size}"}) for size in (1, 2, 3)]
            assert [seen["size"] for seen in await asyncio.gather(*looks)] == [1, 2, 3]
            await until(lambda: not any("paramiko" in type(each).__module__ for each in threading.enumerate()))

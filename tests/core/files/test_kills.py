"""Large files, killed servers, and replicas that share a bucket."""

import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import httpx2
import pytest

from mcp_jobs import JobsClient
from tests.core.files.app import build
from tests.core.files.support import APP, files_under, finished, path_of, sha256
from tests.fleet.test_celery import Fleet
from tests.support import needs
from tests.support.driving import skip_ahead
from tests.support.services import S3
from tests.support.waiting import snapshot_where, until

MIB = 1024 * 1024
PIECE = os.urandom(MIB)
OPTIONS = {"module": APP, "webhooks": {"allow": ["127.0.0.1"]}}


@pytest.fixture
def host():
    """Serves `/N` as so many mebibytes, and stops half way for as long as `goes_on` is not set."""
    goes_on = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            pieces = int(self.path[1:])
            self.send_response(200)
            self.send_header("Content-Length", str(pieces * MIB))
            self.end_headers()
            for number in range(pieces):
                if number == pieces // 2:
                    goes_on.wait()
                self.wfile.write(PIECE)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.goes_on = f"http://127.0.0.1:{server.server_port}", goes_on
        server.handle_error = lambda *_: None  # a reader was killed
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        goes_on.set()
        server.shutdown()


@pytest.fixture
def bucket(monkeypatch, tmp_path):
    with S3() as service:
        for name, value in {**service.environment, "XDG_CACHE_HOME": str(tmp_path / "cache")}.items():
            monkeypatch.setenv(name, value)
        fsspec.get_filesystem_class("s3").clear_instance_cache()
        (s3 := fsspec.filesystem("s3", use_listings_cache=False)).mkdir("jobs")
        yield s3


def peak_mebibytes(process):
    return int(Path(f"/proc/{process.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


async def copied(client, link):
    job = await client.start("copy", {"file": link})
    await client.result(job.job_id)
    return (await client.get(job.job_id)).files[0]


async def pieces_at(uri):
    async with httpx2.AsyncClient(timeout=60) as http, http.stream("GET", uri) as response:
        return [piece == PIECE async for piece in response.aiter_bytes(MIB)]


@pytest.mark.slow
async def test_a_gigabyte_goes_in_and_out_in_little_memory_and_outlives_a_kill(processes, tmp_path, host):
    if sys.platform != "linux":
        needs.missing("memory is read from /proc")
    host.goes_on.set()
    server = processes(tmp_path / "jobs.db", **OPTIONS)
    async with JobsClient(server.url) as client:
        await copied(client, "data:,warm")
        before = peak_mebibytes(server)
        file = await copied(client, f"{host.url}/1000")
    assert await pieces_at(file.uri) == [True] * 1000
    print(f"extra memory: {(extra := peak_mebibytes(server) - before):.0f} MiB")
    assert extra < 60
    server.kill()
    server.start()
    assert await pieces_at(file.uri) == [True] * 1000
    for path in files_under(tmp_path / "jobs.db.files"):  # pytest keeps the folders of its last runs
        path.unlink()


@pytest.mark.slow
async def test_a_kill_in_mid_copy_shows_no_half_file_and_the_next_process_begins_again(ledger, store, processes, host):
    server = processes(ledger, files=str(store), lease=1, **OPTIONS)
    async with JobsClient(server.url) as client:
        job = await client.start("copy", {"file": f"{host.url}/8"})
        await until(lambda: any(path.stat().st_size for path in files_under(store)))
        server.kill()
        assert files_under(store) == files_under(store / ".scratch")
        host.goes_on.set()
        server.start()
        await client.result(job.job_id)
        [file] = (await client.get(job.job_id)).files
    assert await pieces_at(file.uri) == [True] * 8
    await until(lambda: [path.stat().st_size for path in files_under(store) if path.exists()] == [8 * MIB] * 2)


async def test_a_kill_while_a_file_is_replaced_leaves_the_whole_earlier_one(tmp_path, store, processes):
    server = processes(tmp_path / "jobs.db", files=str(store), **OPTIONS)
    async with JobsClient(server.url) as client:
        job = await client.start("replace_forever", {"mebibytes": 16})
        [file] = (await snapshot_where(client, job.job_id, lambda job: job.files)).files

    def is_frozen_in_mid_copy():
        server.freeze()
        if any(0 < path.stat().st_size < 16 * MIB for path in files_under(store / ".scratch")):
            return True
        server.thaw()
        return False

    await until(is_frozen_in_mid_copy)
    server.kill()
    async with build(ledger=tmp_path / "jobs.db", files=store, concurrency=0).jobs as jobs:
        assert (await jobs.get(job.job_id)).files == [file]
        await until(lambda: not files_under(store / ".scratch"))
    assert [path.stat().st_size for path in files_under(store)] == [16 * MIB]


@pytest.mark.slow
async def test_a_celery_worker_takes_and_makes_files(postgres, redis, tmp_path, store):
    (given := tmp_path / "a.txt").write_text("text")
    with Fleet(postgres.new_ledger(), redis, tmp_path, files=str(store)) as fleet:
        fleet.worker("prefork", 1)
        async with fleet.jobs as jobs:
            [file] = (await finished(jobs, "copy", {"file": given})).files
    assert path_of(file.uri).read_text() == "text"


@pytest.mark.slow
async def test_one_replicas_file_is_served_by_another(postgres, bucket, processes, host):
    host.goes_on.set()
    ledger, options = postgres.new_ledger(), {"files": "s3://jobs/files", **OPTIONS}
    front, worker = processes(ledger, concurrency=0, **options), processes(ledger, **options)
    async with JobsClient(front.url) as client:
        file = await copied(client, f"{host.url}/20")
    worker.kill()
    assert f":{front.port}/" in file.uri and await pieces_at(file.uri) == [True] * 20
    async with httpx2.AsyncClient(timeout=60) as http:
        assert (await http.get(file.uri, headers={"Range": "bytes=-10"})).content == PIECE[-10:]


@pytest.mark.slow
async def test_a_bucket_keeps_one_version_of_a_file_and_none_after_expiry(tmp_path, bucket):
    server = build(ledger=tmp_path / "jobs.db", files="s3://jobs/files")
    async with server.jobs as jobs:
        [file] = (await finished(jobs, "make", {"names": ["a.txt"] * 3})).files
        assert len(bucket.find("jobs")) == 1
        job = await finished(jobs, "look", {"file": file.uri})
        assert (await jobs.result(job.job_id))["sha256"] == sha256(b"made")
        skip_ahead(server, 8 * 24 * 3600)
        await until(lambda: not bucket.find("jobs"))
    assert not files_under(tmp_path / "cache")

import base64
import gzip
import subprocess
import sys

import httpx2

from tests.core.files.support import files_under
from tests.examples.remote import connected, restart, signed_in
from tests.support import needs
from tests.support.waiting import snapshot_where, until

ENCODE_AND_WAIT_AT_THE_GATE = """
import os, sys, time
from examples.stand_ins import encode
gate, source, target = sys.argv[1:]
server = os.getppid()
encode(source, target)
while not os.path.exists(gate) and os.getppid() == server:
    time.sleep(0.01)
"""


CONTENT = bytes(range(256)) * 10_000
FILE = "data:;name=film.raw;base64," + base64.b64encode(CONTENT).decode()


def encoders_of(job_id):
    listing = subprocess.run([needs.program("ps"), "-eww", "-o", "args="], capture_output=True, text=True, check=True)
    return [line for line in listing.stdout.splitlines() if job_id in line]


async def test_killed_while_it_encodes_it_links_to_a_whole_file(example, dice, tmp_path, gate):
    server = example("convert.py", encoder=[sys.executable, "-c", ENCODE_AND_WAIT_AT_THE_GATE, str(gate)])
    percentage = dice.randrange(1, 60)
    async with connected(server, signed_in("ada")) as client:
        job = await client.start("convert", {"file": FILE})
        await snapshot_where(client, job.job_id, lambda job: job.percentage >= percentage)
    server.kill()
    gate.touch()
    await restart(server)

    async with connected(server, signed_in("ada")) as client, httpx2.AsyncClient() as http:
        [link] = await client.result(job.job_id)
        assert (await client.get(job.job_id)).attempt == 2
        packed = await http.get(link["uri"])

    assert (link["name"], link["mimeType"], link["size"]) == ("film.raw.gz", "application/gzip", len(packed.content))
    assert (gzip.decompress(packed.content) == CONTENT) is True  # spares a diff
    await until(lambda: sorted(file.name for file in files_under(tmp_path / "files")) == ["film.raw", "film.raw.gz"])
    await until(lambda: encoders_of(job.job_id) == [])


async def test_a_cancel_ends_the_encoder_and_removes_what_it_wrote(example, tmp_path, gate):
    server = example("convert.py", encoder=[sys.executable, "-c", ENCODE_AND_WAIT_AT_THE_GATE, str(gate)])
    async with connected(server, signed_in("ada")) as client:
        job = await client.start("convert", {"file": FILE})
        await snapshot_where(client, job.job_id, lambda job: job.stage == "Encoding")
        assert len(encoders_of(job.job_id)) == 1
        await client.cancel(job.job_id)
        await snapshot_where(client, job.job_id, lambda job: job.status == "canceled")
    assert encoders_of(job.job_id) == []
    await until(lambda: [file.name for file in files_under(tmp_path / "files")] == ["film.raw"])


async def test_it_works_as_its_first_lines_say(example, tmp_path):
    async with connected(example("convert.py", as_it_is=True), signed_in("ada")) as client:
        job = await client.start("convert", {"file": "data:text/plain;name=hello.txt,Hello"})
        await client.result(job.job_id)
        saved = await client.download((await client.get(job.job_id)).files[0], tmp_path)
    assert (saved.name, gzip.decompress(saved.read_bytes())) == ("hello.txt.gz", b"Hello")

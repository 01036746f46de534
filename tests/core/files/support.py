import hashlib
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

APP = "tests.core.files.app"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def path_of(uri):
    assert uri.startswith("file:///")
    return Path(url2pathname(urlsplit(uri).path))


def files_under(folder):
    """Also while the server removes them."""
    try:
        return sorted(path for path in folder.rglob("*") if path.is_file())
    except FileNotFoundError:
        return files_under(folder)


async def finished(jobs, tool, arguments=None, **options):
    return await jobs.wait((await jobs.submit(tool, arguments, **options)).job_id)


async def result(jobs, tool, arguments=None, **options):
    return await jobs.result((await jobs.submit(tool, arguments, **options)).job_id)

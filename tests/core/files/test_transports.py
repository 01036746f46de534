"""What a caller on stdio or HTTP may give and gets, from real processes of both frameworks."""

import httpx2
import pytest
from mcp import Client, MCPError

from mcp_jobs import JobsClient
from tests.core.files.support import APP, path_of
from tests.support.app import token_of
from tests.support.clients import Bearer, data
from tests.support.processes import ServerProcess, stdio
from tests.support.waiting import until

FRAMEWORKS = [pytest.param(False, id="JobServer"), pytest.param(True, id="FastMCP", marks=pytest.mark.slow)]
ADA, BOB = Bearer(token_of("ada")), Bearer(token_of("bob"))


@pytest.fixture(scope="module", params=FRAMEWORKS)
def guarded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    options = {"fastmcp": True} if request.param else {"log_level": "INFO"}
    process = ServerProcess(folder / "jobs.db", folder / "log", APP, auth=True, **options).start()
    yield process
    process.kill()


@pytest.fixture
async def http():
    async with httpx2.AsyncClient() as client:
        yield client


async def made(url, name="a.txt", headers=None, **arguments):
    async with JobsClient(url, auth=ADA) as client:
        job = await client.start("make", {"names": [name], **arguments})
        await client.result(job.job_id)
        return (await client.get(job.job_id)).files[0]


async def test_a_link_opens_with_no_token_as_a_download(guarded, http, tmp_path):
    file = await made(guarded.url, 'ü "x"; 100%.html', text="<script>1</script>")
    response, head = await http.get(file.uri), await http.head(file.uri)
    assert file.uri.startswith(f"http://127.0.0.1:{guarded.port}/") and response.text == "<script>1</script>"
    assert response.headers["Content-Disposition"] == (
        "attachment; filename=\"_ _x__ 100_.html\"; filename*=UTF-8''%C3%BC%20%22x%22%3B%20100%25.html"
    )
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert (head.headers["Content-Length"], head.content) == ("18", b"")
    async with JobsClient(guarded.url, auth=ADA) as client:
        assert (await client.download(file, tmp_path)).read_text() == response.text


async def test_the_access_log_has_no_link_of_a_file_or_a_callback(guarded, http):
    file, token = await made(guarded.url), "c0ffee" * 16
    assert (await http.get(file.uri)).status_code == 200
    await http.post(f"http://127.0.0.1:{guarded.port}/jobs/callbacks/{token}", json={})
    await until(lambda: "POST /jobs/callbacks/*****" in guarded.log.read_text())
    log = guarded.log.read_text()
    assert "GET /jobs/files/*****" in log and file.uri.split("/")[-2] not in log and token not in log


async def test_a_link_honours_range(guarded, http):
    file = await made(guarded.url, text="0123456789")
    for headers, status, part, text in [
        ({"Range": "bytes=2-4"}, 206, "bytes 2-4/10", "234"),
        ({"Range": "bytes=-3"}, 206, "bytes 7-9/10", "789"),
        ({"Range": "bytes=8-"}, 206, "bytes 8-9/10", "89"),
        ({"Range": "bytes=10-"}, 416, "bytes */10", ""),
        ({"Range": "bytes=2-4", "If-Range": '"older"'}, 200, None, "0123456789"),
    ]:
        response = await http.get(file.uri, headers=headers)
        assert (response.status_code, response.headers.get("Content-Range"), response.text) == (status, part, text)


async def test_a_forged_link_gets_nothing(guarded, http):
    (base, folder, slot, name), other = (await made(guarded.url)).uri.rsplit("/", 3), await made(guarded.url)
    for parts in [
        (folder, "file_" + "a" * 26, name),
        (folder, other.uri.split("/")[-2], name),
        (folder, slot, "b.txt"),
        (folder, slot, "..%2F..%2F..%2Fjobs.db"),
        ("%2E%2E", "%2E", "jobs.db"),
    ]:
        assert (await http.get("/".join([base, *parts]))).status_code == 404


async def test_only_the_owner_reads_a_file_as_a_resource_and_only_up_to_10_mb(guarded):
    small, large = await made(guarded.url), await made(guarded.url, times=3_000_000)
    async with Client(guarded.url, auth=ADA) as ada, Client(guarded.url, auth=BOB) as bob:
        assert (await ada.read_resource(small.uri)).contents[0].text == "made"
        with pytest.raises(MCPError, match="Open its link"):
            await ada.read_resource(large.uri)
        for file in (small, large):
            with pytest.raises(MCPError, match="no such file"):
                await bob.read_resource(file.uri)


async def test_a_remote_caller_who_names_a_local_path_gets_nothing(guarded):
    path = guarded.ledger
    async with Client(guarded.url, auth=ADA) as client:
        for form in (str(path), path.as_uri(), {"download_url": str(path), "file_id": "", "path": str(path)}):
            assert "cannot name a file" in (await data(client, "look", {"file": form}))["error"]["message"]


async def link_for_host(http, process, host):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    params = {"name": "make", "arguments": {"names": ["a"], "fail": True}, "_meta": meta}
    headers = {"Host": host, "Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2026-07-28"}
    headers |= {"Mcp-Method": "tools/call", "Mcp-Name": "make"}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    response = await http.post(process.url, json=call, headers=headers)
    return response.json()["result"]["structuredContent"]["files"][0]["uri"]


async def test_a_link_is_under_the_public_url_or_else_a_host_that_is_known_to_be_ours(processes, tmp_path, http):
    security = {"enable_dns_rebinding_protection": False, "allowed_hosts": ["jobs.example:*"]}
    options = {"module": APP, "http": {"json_response": True, "transport_security": security}}
    plain = processes(tmp_path / "plain.db", **options)
    public = processes(tmp_path / "public.db", public_url="https://shop.example/tools", **options)
    assert (await link_for_host(http, plain, "jobs.example:8")).startswith("http://jobs.example:8/jobs/files/")
    assert (await link_for_host(http, plain, "other.example")).startswith("job://files/")
    assert (await link_for_host(http, public, "localhost")).startswith("https://shop.example/tools/jobs/files/")


@pytest.mark.parametrize(
    "options",
    [{}, *(pytest.param({name: True}, marks=pytest.mark.slow) for name in ("fastmcp", "detach"))],
    ids=["JobServer", "FastMCP", "detached"],
)
async def test_on_stdio_paths_go_in_and_come_out(tmp_path, options):
    (given := tmp_path / "my scan.bin").write_bytes(b"\xff\x00")
    server = stdio(tmp_path / "jobs.db", APP, cwd=tmp_path, **options)
    async with Client(server) as client:
        for tool, form in [("copy", str(given)), ("copy", given.name), ("copy_apart", given.as_uri())]:
            reply = await client.call_tool(tool, {"file": form})
            [link] = [block for block in reply.content if block.type == "resource_link"]
            assert (path_of(link.uri).name, path_of(link.uri).read_bytes()) == ("copy of my scan.bin", b"\xff\x00")
        assert (await client.read_resource(link.uri)).contents[0].blob == "/wA="
        with pytest.raises(MCPError):
            await client.read_resource(given.as_uri())


async def test_a_client_from_before_links_gets_a_files_address_as_text(guarded, http):
    headers = {"Accept": "application/json, text/event-stream"}

    async def post(method, params, **id):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **id}
        return await http.post(guarded.url, json=message, headers=headers, auth=ADA, timeout=60)

    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    headers["Mcp-Session-Id"] = (await post("initialize", hello, id=1)).headers["Mcp-Session-Id"]
    await post("notifications/initialized", {})
    reply = await post("tools/call", {"name": "make", "arguments": {"names": ["old.txt"]}}, id=2)
    assert "File old.txt: http://" in reply.text and "resource_link" not in reply.text


async def test_the_owners_retry_has_the_input_that_is_gone_and_the_files_of_its_steps(tmp_path, gate):
    (given := tmp_path / "cover").write_text("cover, ")
    async with Client(stdio(tmp_path / "jobs.db", APP)) as client:
        failed = await data(client, "bind", {"file": str(given), "gate": str(gate)})
        given.unlink()
        gate.touch()
        retry = await client.call_tool("job_retry", {"jobId": failed["jobId"]})
        job = await data(client, "job_wait", {"jobId": retry.meta["mcp-jobs/jobId"]})
    assert (job["result"], job["files"]) == ("cover, page", failed["files"])


async def test_a_call_whose_local_file_has_changed_joins_no_job(tmp_path, gate):
    (given := tmp_path / "a.txt").write_text("one")
    async with Client(stdio(tmp_path / "jobs.db", APP)) as client:

        async def start():
            return (await data(client, "look", {"file": str(given), "gate": str(gate)}, wait=0))["jobId"]

        first, again = await start(), await start()
        given.write_text("another")
        assert first == again != await start()


async def test_our_client_gets_all_files_and_saves_one_from_a_path(tmp_path):
    async with JobsClient(stdio(tmp_path / "jobs.db", APP)) as client:
        job = await client.start("make", {"names": [f"{number}.txt" for number in range(31)]})
        await client.result(job.job_id)
        files = (await client.get(job.job_id)).files
        assert len(files) == 31 and (await client.download(files[30], tmp_path / "last")).read_text() == "made"

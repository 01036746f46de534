"""Any job's result is read as its tool's own content blocks, and a failure is read whole."""

import json

import pytest
from mcp import Client
from mcp.types import CallToolResult
from pydantic import SecretStr

from mcp_jobs import JobError, JobsClient
from tests.support.app import new_server
from tests.support.clients import data

IMAGE = {"type": "image", "data": "c2NyZWVu" * 20, "mimeType": "image/png"}
TEXT = {"type": "text", "text": "Ada owes 70. Two shards did not answer."}


@pytest.fixture
def server(tmp_path):
    server = new_server(ledger=tmp_path / "ledger.db", secret_key="made-up-key-" * 4)

    @server.job(wait=20)
    async def give(result: dict, key: SecretStr | None = None) -> CallToolResult:
        return CallToolResult.model_validate(result)

    @server.job(wait=20)
    async def fail(lines: int) -> str:
        raise JobError("tests_failed", "PASSED\n" * lines + "FAILED test_checkout", "Fix it.")

    return server


async def followed(client, tool, arguments):
    """The wire forms of all the replies that a model gets after the first."""
    call, replies = (await data(client, tool, arguments, wait=0))["next"], []
    while call:
        reply = await client.call_tool(call["tool"], call["arguments"])
        replies.append(reply.model_dump(mode="json", by_alias=True, exclude_none=True))
        call = reply.structured_content.get("next")
    return replies


@pytest.mark.parametrize("is_error", [False, True])
@pytest.mark.parametrize("structured", [None, {"rows": 2}])
async def test_blocks_come_in_order_with_the_structured_data_and_media_only_once(server, structured, is_error):
    result = {"content": [TEXT, IMAGE], "structuredContent": structured, "isError": is_error}
    async with Client(server) as client:
        last = (await followed(client, "give", {"result": result}))[-1]
        job_id = last["structuredContent"]["jobId"]
        page = (await client.call_tool("job_result", {"jobId": job_id})).model_dump(by_alias=True, exclude_none=True)
    for reply in (last, page):
        assert reply["content"][:2] == [TEXT, IMAGE] and reply["isError"] == is_error
        assert json.dumps(reply).count(IMAGE["data"]) == 1
        assert TEXT["text"] in json.dumps(reply["structuredContent"])
        assert not structured or '{"rows":2}' in reply["content"][2]["text"]
    assert last["structuredContent"].get("result") == structured
    async with JobsClient(server) as jobs:
        assert (await jobs.get(job_id)).status == ("failed" if is_error else "completed")
        if is_error:
            with pytest.raises(JobError, match="Ada owes 70"):
                await jobs.result(job_id)
        else:
            assert await jobs.result(job_id) == (structured or [TEXT, IMAGE])


@pytest.mark.parametrize("lines", [500, 50_000])  # more than a snapshot holds, and more than an event does
async def test_a_long_failure_is_read_to_its_last_line(server, lines):
    async with Client(server) as client:
        replies = await followed(client, "fail", {"lines": lines})
        at_once = await client.call_tool("fail", {"lines": lines})
    texts = [block["text"] for reply in replies for block in reply["content"]]
    own = "".join(text for text in texts if not text.startswith(("Job ", "Page ")))
    assert own == "PASSED\n" * lines + "FAILED test_checkout" and "Fix it." in " ".join(texts)
    assert at_once.is_error and at_once.structured_content["error"]["code"] == "tests_failed"
    assert (
        at_once.content[0].text == own if lines == 500 else at_once.structured_content["next"]["tool"] == "job_result"
    )


async def test_a_failure_that_holds_a_secret_is_read_masked(server):
    result = {"content": [{"type": "text", "text": "Bad key made-up-456"}, IMAGE], "isError": True}
    async with Client(server) as client:
        told = json.dumps(await followed(client, "give", {"result": result, "key": "made-up-456"}))
    assert "Bad key" in told and "made-up-456" not in told

"""No remote caller is the owner "local", whose jobs are the app's own."""

import pytest
from fastmcp import Client as FastMCPClient
from fastmcp import FastMCP
from fastmcp.server import create_proxy
from mcp import Client
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from starlette.requests import Request

from mcp_jobs.fastmcp import attach
from tests.server.test_hosting import serving
from tests.support.app import add, new_server
from tests.support.clients import data


@pytest.mark.parametrize("rule", [None, lambda ctx: ctx.request.user.access_token.subject])
def test_a_subject_is_never_local_and_no_two_subjects_become_one_owner(rule):
    def owner_of(subject):
        user = AuthenticatedUser(AccessToken(token="t", client_id="app", scopes=[], subject=subject))
        return new_server(owner=rule).owner_of(Request({"type": "http", "headers": [], "user": user}))

    assert [*map(owner_of, ["local", "#local", "locale"])] == ["#local", "##local", "locale"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("inner", ["sdk", "fastmcp", "one session"])
async def test_the_callers_of_a_proxy_in_this_process_are_not_local(tmp_path, inner, mode):
    if inner == "sdk":
        server = new_server(ledger=tmp_path / "ledger.db")
        jobs, job = server.jobs, server.job
    else:
        jobs = attach(server := FastMCP("inner"), ledger=tmp_path / "ledger.db")
        job = jobs.job
    job(wait=0)(add)
    async with jobs, FastMCPClient(server) as session:
        own = await jobs.submit("add", {"a": 1, "b": 1})
        proxy = create_proxy(session if inner == "one session" else server)
        async with serving(proxy.http_app()) as url, Client(f"{url}/mcp", mode=mode) as remote:
            started = await data(remote, "add", {"a": 1, "b": 2})
            assert (await data(remote, "job_wait", {"jobId": started["jobId"]}))["result"] == 3
            assert await data(remote, "job_list") == {"jobs": []}
            refused = await remote.call_tool("job_result", {"jobId": own.job_id})
            assert "not_found" in refused.content[0].text
        listed = (await session.call_tool("job_list")).structured_content["jobs"]
        assert [each["jobId"] for each in listed] == [own.job_id]

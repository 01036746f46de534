"""Arguments, steps, messages, children, partials, answers and results, over pydantic's features and undeclared."""

import itertools
import math
from typing import Annotated, Any

import anyio.from_thread
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mcp import Client
from mcp.server.mcpserver import Resolve
from pydantic import BaseModel, Field, SecretStr, field_serializer, field_validator
from pydantic_core import from_json, to_json

from mcp_jobs import Job, JobError, Snooze
from mcp_jobs.testing import harness
from tests.model.values.kinds import Area, Hidden, Page, exactly, nest, numbers, texts, typed_values
from tests.support.app import new_server
from tests.support.driving import events_of, of_type, payloads_of, refusal, result_of, run
from tests.support.waiting import snapshot_where

NUMBERS = itertools.count()
KEY = "a key of quite some length"


class Reply(BaseModel):
    next_page: str = Field("first", validation_alias="nextPage", serialization_alias="page")
    note: str = Field("", exclude=True)
    amount: float = 0
    cents: int = 0

    @field_serializer("amount")
    def rounded(self, amount):
        return round(amount) if math.isfinite(amount) else amount

    @field_validator("cents")
    @classmethod
    def from_euros(cls, euros):
        return euros * 100


answers = st.one_of(
    st.builds(Reply, nextPage=texts, note=texts, amount=st.floats(), cents=numbers),
    st.builds(Page, nextPage=texts),
    st.builds(Area, side=numbers),
    st.builds(Hidden, needed=numbers),
)


@pytest.fixture
def serving(tmp_path):
    """A running server and its client, for a test that hypothesis calls many times."""
    server = new_server(ledger=tmp_path / "ledger.db")
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield server, client, portal


async def answer_of(client, tool):
    """None where the tool does not work."""
    try:
        answer = await client.call_tool(tool)
    except RuntimeError:  # it does not fit its own schema
        return None
    data = answer.structured_content
    return None if answer.is_error else (answer.content, {"result": data} if isinstance(data, list) else data)


async def all_ways(server, client, annotation, value, answer):
    name, seen, has_argument = f"tool{next(NUMBERS)}", [], True

    def gives() -> annotation:
        return value

    async def handler(argument: annotation, job: Job) -> None:
        argument = argument if has_argument else value
        seen.append([argument, await job.step("value", gives), await job.step("undeclared", lambda: value)])
        seen[-1] += [await job.receive("message", annotation)]
        if has_child:
            seen[-1] += [await job.call("child", f"{name}_job"), *await job.map("children", f"{name}_job", [{}])]
        try:
            job.partial("value", value)
        except JobError as error:
            assert "not JSON" in error.message
        seen.append(await job.ask("reply", "Well?", type(answer)))

    server.job(name)(handler)
    server.job(f"{name}_job", wait=20)(gives)
    has_child = (await server.jobs.wait((await server.jobs.submit(f"{name}_job")).job_id)).status == "completed"
    try:
        job_id = (await server.jobs.submit(name, {"argument": value})).job_id
    except JobError as error:  # an argument needs a JSON form, which a range, for one, does not have
        assert annotation is Any and "is not JSON" in error.message
        has_argument = False
        job_id = (await server.jobs.submit(name, {"argument": "none"})).job_id
    await server.jobs.send(job_id, "message", value)
    asking = await snapshot_where(server.jobs, job_id, lambda job: job.status in ("waiting", "failed"))
    assert asking.status == "waiting", asking
    await server.jobs.answer(job_id, {"reply": answer})
    partials = [event.data for event in of_type(await events_of(server.jobs, job_id), "job.partial")]
    *attempts, answered = seen
    assert len(attempts) >= 2 and exactly(answered) == exactly(answer)
    for each in attempts:
        assert exactly(each) == exactly([value] * len(each))
    assert len(attempts[-1]) == (6 if has_child else 4)
    assert not partials or partials[-1] == from_json(to_json(value, inf_nan_mode="null"))

    server.tool(f"{name}_plain")(gives)
    if plain := await answer_of(client, f"{name}_plain"):
        assert await answer_of(client, f"{name}_job") == plain
    for suffix in ("", "_plain", "_job"):  # the client lists them all for each new one
        server.remove_tool(name + suffix)


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize("examples", [15, pytest.param(100, marks=pytest.mark.slow)])
def test_no_value_changes_on_any_of_its_ways(serving, examples):
    server, client, portal = serving

    @settings(max_examples=examples, suppress_health_check=[HealthCheck.too_slow])
    @given(typed_values, answers)
    def check(typed, answer):
        portal.call(all_ways, server, client, *typed, answer)

    check()


class Login(BaseModel):
    user_name: str = Field("nobody", validation_alias="userName")
    password: SecretStr


async def test_an_object_with_a_secret_or_from_a_resolver_comes_back_equal_and_stays_sealed(ledger):
    server, seen = new_server(ledger=ledger, secret_key=KEY), []
    login, page = Login(userName="ann", password="hunter2"), Page(nextPage="p2")

    def find_page() -> Page:
        return page

    @server.job()
    async def visit(login: Login, page: Annotated[Page, Resolve(find_page)], job: Job) -> None:
        seen.append((login, page))
        assert b"hunter2" not in b"".join((await payloads_of(server, job.id)).values())

    await result_of(server, "visit", {"login": login, "page": page})
    async with Client(server) as client:
        await client.call_tool(
            "visit", {"login": {"userName": "ann", "password": "hunter2"}}, meta={"mcp-jobs/wait": 20}
        )
    assert seen == [(login, page)] * 2


async def test_text_from_code_stays_text_unless_only_its_json_fits(server):
    @server.job()
    async def echo(anything: Any, numbers: list[int]) -> str:
        return repr((anything, numbers))

    assert await result_of(server, "echo", {"anything": "[1]", "numbers": [2]}) == "('[1]', [2])"
    assert await result_of(server, "echo", {"anything": 1, "numbers": "[2]"}) == "(1, [2])"


async def test_code_gets_numbers_that_json_lacks_and_a_client_gets_null(server):
    class Size(BaseModel):
        litres: float | None = None
        notes: dict[str, Any] = {}

    @server.job(wait=20)
    async def measure() -> Size:
        return Size(litres=-math.inf, notes={"peaks": (None, math.inf)})

    wanted = {"litres": -math.inf, "notes": {"peaks": [None, math.inf]}}
    async with harness(server) as test:
        assert (await test.run("measure")).result == wanted
    async with Client(server) as client:
        answer = await client.call_tool("measure")
        assert answer.structured_content == {"litres": None, "notes": {"peaks": [None, None]}}
        assert await server.jobs.result(answer.meta["mcp-jobs/jobId"]) == wanted


async def test_a_partial_result_is_json_and_a_warning_names_what_that_changes(server, caplog):
    @server.job()
    async def measure(job: Job) -> None:
        for litres in (math.nan, math.inf):
            job.partial("so far", {"mean": litres})

    await result_of(server, "measure")
    warnings = {record.getMessage().partition(". ")[0] for record in caplog.records if record.levelname == "WARNING"}
    assert warnings == {"The partial result 'so far' does not come back as it was given, at: mean"}


async def test_what_the_app_gives_is_refused_if_it_would_not_come_back_equal(server):
    class Local(BaseModel):
        size: int = 1

    @server.job()
    async def takes(anything: Any) -> None:
        raise Snooze(600)

    async with server.jobs as jobs:
        job_id = (await jobs.submit("takes", {"anything": 1})).job_id
        assert "type Local" in (await refusal(jobs.submit("takes", {"anything": [Local()]}))).message
        assert "type object" in (await refusal(jobs.send(job_id, "go", {"with": object()}))).message
        assert "infinity at litres" in (await refusal(jobs.answer(job_id, {"go": {"litres": math.inf}}))).message


UNREADABLE = pytest.mark.parametrize(
    ("value", "cause"), [(10**5000, "4,300 digits"), (nest(200), "levels deep")], ids=["huge", "deep"]
)


@UNREADABLE
@pytest.mark.parametrize("way", ["partial", "result"])
async def test_a_handlers_value_that_could_never_be_read_fails_its_job(server, value, cause, way):
    @server.job()
    async def makes(job: Job) -> dict[str, Any]:
        if way == "partial":
            job.partial("tree", value)
        return {"tree": value}

    *_, failed = events = await run(server, "makes")
    assert (len(events), failed.code) == (3, "invalid_result") and cause in failed.message


@UNREADABLE
async def test_the_apps_value_that_could_never_be_read_is_refused(server, value, cause):
    @server.event("tree.grown")
    class Tree(BaseModel):
        tree: Any

    @server.job()
    async def takes(tree: Any) -> None:
        raise Snooze(600)

    async with server.jobs as jobs:
        job_id = (await jobs.submit("takes", {"tree": 1})).job_id
        assert cause in (await refusal(jobs.submit("takes", {"tree": value}))).message
        assert cause in (await refusal(jobs.answer(job_id, {"go": {"tree": value}}))).message
        for tree in (value, nest(195)):
            assert (await refusal(jobs.publish(Tree(tree=tree), to="ann"))).code == "invalid_arguments"

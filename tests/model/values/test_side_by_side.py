"""A function that works as a plain tool gives the same answer as a job, on both frameworks."""

import datetime
import enum
import functools
import math
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

import fastmcp
import pytest
from fastmcp.tools import Tool, ToolResult
from fastmcp.utilities import types as fast
from mcp import Client
from mcp.server.mcpserver import Audio, Image
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import CallToolResult, EmbeddedResource, ResourceLink, TextContent, TextResourceContents
from pydantic import AnyUrl, BaseModel, Field, Json
from typing_extensions import TypedDict

from mcp_jobs import Job, Limits
from mcp_jobs.fastmcp import attach
from tests.model.values.kinds import Animal, Area, Camel, Dog, Hidden, Page
from tests.support.app import new_server

pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")

UNSAID = object()
DAY = datetime.date(2026, 1, 2)
WORDS = TextContent(type="text", text="words")
LINK = ResourceLink(type="resource_link", uri="file:///a.txt", name="a")
EMBEDDED = EmbeddedResource(type="resource", resource=TextResourceContents(uri="note://a", text="a"))


class Size(enum.Enum):
    SMALL = 1


@dataclass
class Spot:
    x: int
    day: datetime.date = DAY


class Named(TypedDict):
    name: str


class Stats(BaseModel):
    mean: float | None


class Hinted:
    name: str = "a"

    def __str__(self):
        return "hinted"


class Opaque:
    def __str__(self):
        return "opaque"


PARAMETERS = [
    (int, "7"),
    (float, 1),
    (bool, "true"),
    (str, '{"a": 1}'),
    (bytes, "abc"),
    (Any, "[1]"),
    (UNSAID, "null"),
    (str | list[str], '["a"]'),
    (str | None, "null"),
    (datetime.datetime, "2026-01-02T03:04:05+02:00"),
    (datetime.date, "2026-01-02"),
    (datetime.timedelta, "PT90S"),
    (Decimal, "1.10"),
    (Path, "a/b"),
    (uuid.UUID, str(uuid.UUID(int=5))),
    (AnyUrl, "https://example.com"),
    (Size, 1),
    (Literal["a", 1], 1),
    (tuple[int, str], [1, "a"]),
    (set[int], [1, 1]),
    (dict[int, float], {"1": 2}),
    (int, 10**30),
    (Annotated[int, Field(ge=1), "A count"], 2),
    (Json[int], "1"),
    (Page, {"nextPage": "p2"}),
    (Camel, {"firstName": "Bo", "other": 1}),
    (Spot, {"x": 1}),
    (list[Named], [{"name": "a"}]),
]

RETURNS = [
    *[(type(value), value) for value in ("héllo", "", "[not JSON", 1, 1.5, True, b"abc", DAY, Decimal("1.10"))],
    *[(type(value), value) for value in ({1: DAY}, [1, ["a", None]], (), {1}, Size.SMALL, Path("a"), Spot(1))],
    *[(type(value), value) for value in (Page(nextPage="a"), Camel(), Hinted(), Opaque(), WORDS, LINK)],
    *[(UNSAID, value) for value in (None, "a", 1, b"a", DAY, [], [1, "a"], {"a": Opaque()}, [Opaque()], Spot(1))],
    (None, None),
    (int | None, None),
    (Any, {"a": 1}),
    (list[int], []),
    (list[Animal], [Dog(name="Rex", tricks=("sit",))]),
    (Animal, Dog(name="Rex")),
    (Named, {"name": "a"}),
    (dict[str, int | None], {"a": None}),
    (dict[int, str], {1: "a"}),
    (tuple[int, str], (1, "a")),
    (Literal["a"], "a"),
    (Stats, Stats(mean=math.nan)),
    (list[EmbeddedResource | TextContent], [EMBEDDED, WORDS]),
    (CallToolResult, CallToolResult(content=[WORDS], structured_content={"a": None}, _meta={"own": 1})),
    (list[int], [*range(1500)]),
    (list[list[str | None]], [["a", None, '"']] * 500),
    (list[Camel], [Camel()] * 1500),
    (list, [{"a": DAY}, "b", Opaque()] * 500),
    (list, [*range(1500), WORDS]),
    (list[None], [None] * 1500),
]
ON_SDK = [
    (Image, Image(data=b"\xff", format="png")),
    (list[str | Audio], ["a", Audio(data=b"\xff", format="wav")]),
    (Annotated[CallToolResult, Animal], CallToolResult(content=[], structured_content={"name": "Rex"})),
    (list[float | None], [math.inf]),
    (list[float | None], [math.nan] * 1500),
    (dict, {"mean": math.nan}),
    (UNSAID, math.inf),
    (UNSAID, Hidden(needed=1)),
]
ON_FASTMCP = [
    (bytes, b"\xff"),
    (Area, Area(side=2)),
    (UNSAID, {"a": b"\xff"}),
    (fast.Image, fast.Image(data=b"\xff", format="png")),
    (list, ["a", fast.Audio(data=b"\xff", format="wav"), fast.File(data=b"\xff", format="pdf")]),
    (ToolResult, ToolResult(content="a", structured_content={"b": 1}, meta={"own": 1})),
    (ToolResult, ToolResult(structured_content={"b": 1})),
    (int, ToolResult(content="a", structured_content={"result": 1, "more": 2})),
]


def taking(annotation):
    def takes(value) -> str:
        return repr(value)

    takes.__annotations__ |= {} if annotation is UNSAID else {"value": annotation}
    return takes


def giving(annotation, value):
    async def gives():
        return value

    gives.__annotations__ = {} if annotation is UNSAID else {"return": annotation}
    return gives


def returns_a_generator():
    return (n for n in range(3))


def yields(count: int) -> Iterator[int]:
    yield from range(count)


async def yields_slowly(count: int) -> AsyncIterator[int]:
    for n in range(count):
        yield n


async def double(count: int) -> int:
    return 2 * count


@functools.wraps(double)
def wrapped(**arguments):
    return double(**arguments)


def odd_names(_hidden: int, model_config: str = "", schema: str = "", copy: int = Field(3)) -> str:
    return repr((_hidden, model_config, schema, copy))


class Doubler:
    def __call__(self, count: int) -> int:
        return 2 * count


def cases(framework):
    """Each is a label, a function and its arguments."""
    returns = RETURNS + (ON_SDK if framework == "sdk" else ON_FASTMCP)
    yield from ((f"takes {hint}", taking(hint), {"value": value}) for hint, value in PARAMETERS)
    yield from ((f"gives {hint} {value!r:.50}", giving(hint, value), {}) for hint, value in returns)
    yield "returns a generator", returns_a_generator, {}
    if framework == "fastmcp":
        yield "odd names", odd_names, {"_hidden": 1, "model_config": "a", "schema": "b"}
        yield "partial", functools.partial(double, count=2), {}
        yield from ((repr(fn), fn, {"count": 2}) for fn in (yields, yields_slowly, wrapped, Doubler()))


@asynccontextmanager
async def serving(framework, tmp_path, register):
    options = {"ledger": tmp_path / "ledger.db", "limits": {"inline": 10**6}}
    if framework == "sdk":
        server = jobs = new_server(**options)
    else:
        jobs = attach(server := fastmcp.FastMCP("test"), **options | {"limits": Limits(**options["limits"])})
    register(server, jobs)
    async with (Client if framework == "sdk" else fastmcp.Client)(server) as client:
        yield client.call_tool if framework == "sdk" else client.call_tool_mcp


def essence(answer):
    own = {name: value for name, value in (answer.meta or {}).items() if not name.startswith("mcp-jobs/")}
    return answer.is_error, answer.content, answer.structured_content, own


both = pytest.mark.parametrize("framework", ["sdk", "fastmcp"])


@both
async def test_each_documented_type_gives_the_plain_tools_answer(framework, tmp_path):
    listed = [*cases(framework)]

    def register(server, jobs):
        for number, (_, fn, _) in enumerate(listed):
            if framework == "sdk":
                server.add_tool(fn, f"plain{number}")
            else:
                server.add_tool(Tool.from_function(fn, name=f"plain{number}"))
            jobs.job(f"job{number}", wait=20)(fn)

    differing, failing = {}, []
    async with serving(framework, tmp_path, register) as call:
        for number, (label, _, arguments) in enumerate(listed):
            plain, job = [essence(await call(f"{kind}{number}", arguments)) for kind in ("plain", "job")]
            failing += [label] if plain[0] else []
            differing |= {} if plain[0] or plain == job else {label: f"{plain!r:.300} != {job!r:.300}"}
    assert differing == {}
    assert len(failing) < 4, failing


@both
@pytest.mark.parametrize("kind", ["tool", "resource"])
async def test_a_deliberate_errors_words_reach_the_caller(framework, tmp_path, kind):
    errors = {
        "sdk": (ToolError, ResourceError),
        "fastmcp": (fastmcp.exceptions.ToolError, fastmcp.exceptions.ResourceError),
    }

    async def refuses() -> None:
        raise errors[framework][kind == "resource"]("No such page.")

    async with serving(framework, tmp_path, lambda _, jobs: jobs.job(wait=20)(refuses)) as call:
        error = (await call("refuses", {})).structured_content["error"]
    assert error == {"code": "tool_error", "message": "No such page."}


async def test_a_generator_on_fastmcp_may_take_its_job(tmp_path):
    async def counts(job: Job) -> AsyncIterator[int]:
        yield await job.step("one", lambda: 1)

    async with attach(fastmcp.FastMCP("test"), ledger=tmp_path / "ledger.db") as jobs:
        jobs.job()(counts)
        assert await jobs.result((await jobs.submit("counts")).job_id) == [1]


@both
@pytest.mark.parametrize(
    "uris", [("report://{jobId}", "report://{jobId}/summary"), ("a:{jobId}", "a:{jobId}:b", "a:{jobId}b")]
)
async def test_result_uris_do_not_shadow_each_other(framework, tmp_path, uris):
    options = {"ledger": tmp_path / "ledger.db"}
    server = new_server(**options) if framework == "sdk" else fastmcp.FastMCP("test")
    jobs = server if framework == "sdk" else attach(server, **options)
    for number, uri in enumerate(uris):
        jobs.job(f"tool{number}", result_uri=uri, wait=20)(giving(int, number))
    async with (Client if framework == "sdk" else fastmcp.Client)(server) as client:
        for number, uri in enumerate(uris):
            job_id = (await client.call_tool(f"tool{number}", {})).meta["mcp-jobs/jobId"]
            read = await client.read_resource(uri.format(jobId=job_id))
            assert [contents.text for contents in getattr(read, "contents", read)] == [str(number)]

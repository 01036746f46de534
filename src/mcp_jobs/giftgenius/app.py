"""GiftGenius's MCP server: one job tool, and the catalogue as a resource."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import anyio
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from mcp_jobs import EVERYONE, BlockingJob, InputFile, JobError, JobServer, fetch_public, widget_meta
from mcp_jobs.giftgenius.analysis import PARSING, analyse
from mcp_jobs.giftgenius.catalog import SAMPLE_CATALOG
from mcp_jobs.giftgenius.columns import employee_layout
from mcp_jobs.giftgenius.feed import ProductFeed
from mcp_jobs.giftgenius.money import Amount
from mcp_jobs.giftgenius.report import GiftReport, to_csv
from mcp_jobs.giftgenius.roster import Roster, read_roster
from mcp_jobs.giftgenius.table import Layout, as_csv
from mcp_jobs.giftgenius.view import VIEW_URI, view_html

PRODUCT_FEED = "resource:product-feed"
MAX_DOWNLOAD_BYTES = 20_000_000
PRIVATE_FILE_HOSTS: list[str] = []  # hosts of your own network that a `file` link may point to
WIDGET_DOMAIN = os.environ.get("GIFTGENIUS_WIDGET_DOMAIN") or None

feed = ProductFeed(SAMPLE_CATALOG)


async def announce_new_catalogs() -> None:
    async for _ in feed.changes():
        await server.jobs.resource_updated(PRODUCT_FEED, change="snapshot_ready", to=EVERYONE)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    async with anyio.create_task_group() as group:
        group.start_soon(announce_new_catalogs)
        yield
        group.cancel_scope.cancel()


server = JobServer(
    "giftgenius",
    instructions="Finds gifts for a whole company, from a table of its employees and their interests.",
    lifespan=lifespan,
    lease=float(os.environ.get("GIFTGENIUS_LEASE", 15)),
)


class UploadedFile(BaseModel):
    """An upload to ChatGPT. It is fetched under this app's own size limit and hosts, and needs no store."""

    download_url: str
    file_id: str


GivenFile = Annotated[
    SkipJsonSchema[UploadedFile] | InputFile | SkipJsonSchema[None], Field(union_mode="left_to_right")
]


async def download_roster(file: UploadedFile, budget: float, layout: Layout) -> Roster:
    data = await fetch_public(file.download_url, max_bytes=MAX_DOWNLOAD_BYTES, allow=PRIVATE_FILE_HOSTS)
    return await anyio.to_thread.run_sync(lambda: read_roster(as_csv(data, layout), budget, layout))


def read(file: InputFile, layout: Layout) -> str:
    if file.path.stat().st_size > MAX_DOWNLOAD_BYTES:
        raise JobError("limit_exceeded", f"The file has over {MAX_DOWNLOAD_BYTES:,} bytes.", "Give a smaller file.")
    return as_csv(file.path.read_bytes(), layout)


@server.job(
    title="Find gifts for employees",
    annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False),
    meta={"openai/fileParams": ["file"]},
    wait=0,
    result_uri="resource:gifts:{jobId}",
    reads=[PRODUCT_FEED],
    widget=VIEW_URI,
)
def start_bulk_gift_analysis(
    job: BlockingJob,
    csv: Annotated[str, Field(description="The table as CSV text, with its header row.")] = "",
    budget: Annotated[Amount, Field(description="The most that a gift may cost, unless a row has its own.")] = 50,
    file: GivenFile = None,
    name_column: Annotated[str, Field(description="The header of the names, if it is not found.")] = "",
    interests_column: Annotated[str, Field(description="The header of the interests, if it is not found.")] = "",
    dislikes_column: Annotated[str, Field(description="The header of a column of unwanted things.")] = "",
) -> GiftReport:
    """Choose up to three gifts for each employee in a table.

    The table has the columns Name and Interests, and optionally Dislikes, Department and Budget. Give it either as
    text in `csv` or as a CSV or .xlsx `file`. The list of gifts also comes as a CSV file. The result says which columns
    were ignored, and whose answers need a look.
    """
    if file and csv.strip():
        raise JobError("invalid_arguments", "Both `csv` and `file` were given.", "Give only one of them.")
    layout = employee_layout(name_column, interests_column, dislikes_column)
    job.progress(0, stage=PARSING)
    # Reading the table is the first step. A job that fails before any step has finished is offered no retry, and none
    # could help with a table that cannot be read.
    if isinstance(file, UploadedFile):
        roster = job.step("parse", download_roster, file, budget, layout)
    else:
        roster = job.step("parse", read_roster, read(file, layout) if file else csv, budget, layout)
    # As a step, the catalogue stays the same for the whole job, even if its file changes before a re-run.
    catalog = job.step("catalog", feed.current)
    report = analyse(job, roster, budget, catalog)
    try:
        job.attach(to_csv(report).encode("utf-8-sig"), "gifts.csv", "text/csv")  # the mark is for Excel
    except JobError as error:  # the report is worth having without it
        job.warn(f"The list could not be attached as a file. {error.message}", code=error.code)
    return report


@server.resource(VIEW_URI, mime_type="text/html;profile=mcp-app", meta=widget_meta(WIDGET_DOMAIN))
def gift_view() -> str:
    """The widget that shows the gifts in a chat."""
    return view_html()


@server.resource(PRODUCT_FEED, title="Gift catalogue", mime_type="application/json")
def product_feed() -> str:
    """The products that gifts are chosen from."""
    return feed.current().model_dump_json(exclude_none=True)

"""`JobsClient`: start, follow and read jobs from a program."""

import os
import ssl
from collections.abc import AsyncIterator, Awaitable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.types import TextContent, TextResourceContents
from pydantic_core import from_json, to_jsonable_python

from mcp_jobs.client.connection import ServerLink
from mcp_jobs.client.downloads import Contents, pieces_of_link, pieces_of_path, pieces_of_resource, save
from mcp_jobs.model.errors import Duration, JobError, to_seconds
from mcp_jobs.model.events import AnyJobEvent, method_of
from mcp_jobs.model.files import is_link, tamed_name
from mcp_jobs.model.secret_values import revealed, secrets_in
from mcp_jobs.model.snapshot import FileInfo, Snapshot, error_of
from mcp_jobs.model.states import Status
from mcp_jobs.model.tracker import JobTracker
from mcp_jobs.model.values.answers import as_sent
from mcp_jobs.model.wire import META_IDEMPOTENCY_KEY, META_KIND, META_WAIT, Json, new_id

POLL_SECONDS = 20  # below the 30 s after which proxies close a silent request
SHORTEST_FAILED_POLL = 0.5  # so that long polls which fail at once do not become a busy loop
ANSWER_MARGIN = 10  # past the poll's end, silence means a dead connection


class JobsClient:
    """Starts, follows and reads a server's jobs over MCP.

        async with JobsClient("http://127.0.0.1:8000/mcp") as client:
            job = await client.start("report", {"month": "May"})
            print(await client.result(job.job_id))

    Any method raises `JobError` if the server refuses the request.

    Args:
        target: A URL, a server, or whatever else the SDK's `Client` takes.
        patience: For how long a request that fails is repeated on a new connection (60 s). Reconnecting to a stdio
            server starts it again. The first connection is tried only once.
        options: Further arguments for the SDK's `Client`, or `auth` to add a token to each HTTP request.
    """

    def __init__(self, target: Any, *, patience: Duration = 60, **options: Any) -> None:
        self._connection = ServerLink(target, to_seconds(patience), options)
        self._is_local = isinstance(target, StdioServerParameters)  # no other server may name this machine's files

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._connection.close()

    async def start(self, tool: str, arguments: Mapping[str, Any] | None = None, *, key: str | None = None) -> Snapshot:
        """Start a job of `tool`, and return its snapshot without waiting for the result.

        The same idempotency `key` gives the same job. Without one, each call starts a new job. If `tool` is a plain
        tool, it runs, and this raises `JobError` with the code `not_a_job`.
        """
        meta = {META_WAIT: 0, META_IDEMPOTENCY_KEY: new_id("key") if key is None else key}
        sent = {name: revealed(v) if any(secrets_in(v)) else v for name, v in (arguments or {}).items()}
        return Snapshot.model_validate(await self._call(tool, to_jsonable_python(sent), meta))

    async def get(self, job_id: str) -> Snapshot:
        """Return the job as it stands now."""
        answer = await self._poll("job_wait", job_id, seconds=0)
        return Snapshot.model_validate(await self._read(f"job://{job_id}") if "moreFiles" in answer else answer)

    async def watch(self, job_id: str, after: int = 0) -> AsyncIterator[AnyJobEvent]:
        """Yield each of the job's events once and in order, from the one after sequence number `after` to its end.

            async for event in client.watch(job.job_id):
                if event.type == "job.progress":
                    print(event.percentage)

        It uses long polls, which work through every transport and proxy.
        """
        tracker = JobTracker()
        while True:
            page = await self._poll("job_events", job_id, after=after, seconds=POLL_SECONDS)
            for wire in page["events"]:
                after = wire["sequence"]
                params = {"level": wire["level"], "data": wire} if wire["type"] == "system.log" else wire
                if isinstance(event := tracker.apply(method_of(wire["type"]), params), AnyJobEvent):
                    yield event
            if not page["hasMore"] and Snapshot.model_validate(page["snapshot"]).ended:
                return

    async def result(self, job_id: str) -> Any:
        """Wait for the job's end, and return its whole value as JSON data. A failure or a cancel raises `JobError`."""
        while True:
            answer = await self._poll("job_wait", job_id, seconds=POLL_SECONDS)
            job = Snapshot.model_validate(answer)
            if "result" in answer and job.status == "completed":
                return answer["result"]
            if job.result_resource_id:
                return await self._read(job.result_resource_id)
            if job.ended:
                raise error_of(job)
            if job.status == "waiting":  # job_wait would answer at once
                await self._poll("job_events", job_id, after=job.sequence, seconds=POLL_SECONDS)

    async def download(self, file: FileInfo, to: str | os.PathLike[str]) -> Path:
        """Save one of a snapshot's `files`, and return its path. If `to` is a folder, the file keeps its name."""
        path = Path(to, tamed_name(file.name) or "file") if Path(to).is_dir() else Path(to)
        if is_link(file.uri):
            await save(pieces_of_link(file.uri, self._tls), path)
        elif file.uri.startswith("file:") and self._is_local:
            await save(pieces_of_path(file.uri), path)
        else:
            await save(pieces_of_resource(await self._contents(file.uri)), path)
        return path

    async def cancel(self, job_id: str) -> Snapshot:
        """Cancel the job, and return its snapshot. A job that has ended stays as it is."""
        return Snapshot.model_validate(await self._call("job_cancel", {"jobId": job_id}))

    async def answer(self, job_id: str, answers: Mapping[str, Any]) -> Snapshot:
        """Answer open questions, as in `{"deploy": {"ok": True}}`, and return the snapshot. None declines one."""
        arguments = {"jobId": job_id, "answers": {key: as_sent(key, answer) for key, answer in answers.items()}}
        return Snapshot.model_validate(await self._call("job_answer", arguments))

    async def retry(self, job_id: str) -> Snapshot:
        """Start a new job that goes on from a failed or canceled one's finished steps, and return its snapshot.

        A repeat of the call returns the same new job.
        """
        return Snapshot.model_validate(await self._call("job_retry", {"jobId": job_id}))

    async def steer(self, job_id: str, message: str) -> Snapshot:
        """Send a text to a running job whose tool is `steerable`, and return its snapshot.

        If the connection is lost meanwhile, the job may get the text twice.
        """
        return Snapshot.model_validate(await self._call("job_steer", {"jobId": job_id, "message": message}))

    async def partials(self, job_id: str) -> Json:
        """Return the job's partial results as they stand now, by key."""
        pages = [await self._call("job_result", {"jobId": job_id, "partials": True})]
        while "next" in pages[-1]:
            pages.append(await self._call("job_result", pages[-1]["next"]["arguments"]))
        return dict(from_json("".join(page["text"] for page in pages)))

    async def list(self, *, status: Status | None = None) -> list[Snapshot]:
        """Return the snapshots of all the caller's jobs, or of those with this `status`, newest first."""
        jobs: list[Snapshot] = []
        arguments: Json = {"status": status} if status else {}
        while True:
            page = await self._call("job_list", arguments)
            jobs += map(Snapshot.model_validate, page["jobs"])
            if "nextCursor" not in page:
                return jobs
            arguments["cursor"] = page["nextCursor"]

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """For all downloads, as loading the certificates takes far longer than fetching a small file."""
        return httpx2.create_ssl_context()

    async def _poll(self, tool: str, job_id: str, **arguments: float) -> Json:
        """A repeat does not wait. Behind a proxy that cuts every long poll, that shows that the server is there."""
        tries = 0

        def poll(client: Client) -> Awaitable[Json]:
            nonlocal tries
            seconds, tries = 0 if tries else arguments["seconds"], tries + 1
            sent = {"jobId": job_id, **arguments, "seconds": seconds}
            return _call_tool(client, tool, sent, timeout=seconds + ANSWER_MARGIN)

        earliest_repeat = anyio.current_time() + SHORTEST_FAILED_POLL
        answer = await self._connection.request(poll)
        if tries > 1:
            await anyio.sleep_until(earliest_repeat)
        return answer

    async def _call(self, tool: str, arguments: Json, meta: Any = None) -> Json:
        return await self._connection.request(lambda client: _call_tool(client, tool, arguments, meta))

    async def _read(self, uri: str) -> Any:
        return from_json(cast("TextResourceContents", await self._contents(uri)).text)

    async def _contents(self, uri: str) -> Contents:
        async def read(client: Client) -> Contents:
            try:
                [contents] = (await client.read_resource(uri)).contents
            except MCPError as error:
                if isinstance(error.data, dict) and error.data.keys() >= {"code", "message"}:
                    raise JobError(error.data["code"], error.data["message"], error.data.get("hint")) from error
                raise
            return contents

        return await self._connection.request(read)


async def _call_tool(
    client: Client, tool: str, arguments: Json, meta: Any = None, timeout: float | None = None
) -> Json:
    result = await client.call_tool(tool, arguments, read_timeout_seconds=timeout, meta=meta)
    data = result.structured_content or {}
    if result.is_error and (result.meta or {}).get(META_KIND) != "snapshot":  # else it tells of a tool's own error
        text = " ".join(block.text for block in result.content if isinstance(block, TextContent))
        raise JobError(**data["error"]) if "error" in data else JobError("tool_error", text)
    if meta and META_KIND not in (result.meta or {}):
        raise JobError("not_a_job", f"{tool} ran as a plain tool.", "Call it with the SDK's own client.")
    return cast("Json", data)

"""The official Python client in either era, with its results and notifications as plain JSON."""

import asyncio
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError, Method
from mcp.client import NotificationFilter, advertise
from mcp.types import ElicitResult, RequestParams, Result
from pydantic import ConfigDict

from tests.support.app import token_of
from tests.support.waiting import until

APP = "tests.server.tasks.app"
MODERN, LEGACY = "2026", "2025"
TASKS_ID = "io.modelcontextprotocol/tasks"
RELATED = "io.modelcontextprotocol/related-task"
ENDS = ("completed", "failed", "cancelled")


class AnyParams(RequestParams):
    model_config = ConfigDict(extra="allow")


class AnyResult(Result):
    model_config = ConfigDict(extra="allow")


def accept(**content):
    return {"action": "accept", "content": content}


async def refused(request):
    with pytest.raises(MCPError) as raised:
        await request
    return raised.value


class Host:
    def __init__(self, era):
        self.era = era
        self.heard = []
        self.forms = asyncio.Queue()
        self.replies = asyncio.Queue()

    def hear(self, message):
        self.heard.append((message.method, dict(message.params or {})))
        return message

    def told(self, method):
        return [params for heard, params in self.heard if heard == f"notifications/{method}"]

    async def show_form(self, context, params):
        self.forms.put_nowait(params)
        return ElicitResult(**await self.replies.get())

    async def request(self, method, **params):
        named = Method(method, AnyParams, AnyResult, name_param="taskId" if "taskId" in params else None)
        result = await self.client.request(named, AnyParams(**params))
        return result.model_dump(by_alias=True, exclude_unset=True)

    async def call(self, tool, meta=None, **arguments):
        return await self.request("tools/call", name=tool, arguments=arguments, _meta=meta)

    async def start(self, tool, meta=None, **arguments):
        """The id of a new task."""
        if self.era == MODERN:
            return (await self.call(tool, meta, **arguments))["taskId"]
        return (await self.request("tools/call", name=tool, arguments=arguments, task={}, _meta=meta))["task"]["taskId"]

    async def get(self, task_id):
        return await self.request("tasks/get", taskId=task_id)

    async def once(self, task_id, *statuses, saying=""):
        async def check():
            task = await self.get(task_id)
            return task["status"] in statuses and saying in task["statusMessage"] and task

        return await until(check)

    async def result(self, task_id):
        if self.era == LEGACY:
            return await self.request("tasks/result", taskId=task_id)
        return (await self.once(task_id, *ENDS))["result"]

    async def update(self, task_id, replies):
        return await self.request("tasks/update", taskId=task_id, inputResponses=replies)

    @asynccontextmanager
    async def listening(self, **wanted):
        """Yields what the server accepted, and the open request."""
        before = len(self.told("subscriptions/acknowledged"))
        request = asyncio.create_task(self.request("subscriptions/listen", notifications=wanted))
        try:
            await until(
                lambda: self.told("subscriptions/acknowledged")[before:] or (request.done() and request.result())
            )
            yield self.told("subscriptions/acknowledged")[before]["notifications"], request
        finally:
            request.cancel()
            await asyncio.wait([request])

    @asynccontextmanager
    async def subscribed(self, *uris):
        if self.era == MODERN:
            async with self.listening(resourceSubscriptions=uris, resourcesListChanged=True) as (accepted, _):
                assert accepted["resourceSubscriptions"] == list(uris)
                yield
        else:
            await self.client.list_resources()
            for uri in uris:
                await self.request("resources/subscribe", uri=uri)
            yield


class Bearer(httpx2.Auth):
    def __init__(self, subject):
        self.subject = subject

    def auth_flow(self, request):
        request.headers["Authorization"] = f"Bearer {token_of(self.subject)}"
        yield request


@asynccontextmanager
async def connected(target, era, subject=None, *, tasks=True, forms=True, apps=False, **options):
    host = Host(era)
    extensions = [advertise(TASKS_ID)] if tasks else []
    if apps:
        extensions.append(advertise("io.modelcontextprotocol/ui", {"mimeTypes": ["text/html;profile=mcp-app"]}))
    async with Client(
        target,
        mode="legacy" if era == LEGACY else "auto",
        extensions=extensions,
        middleware=[NotificationFilter(host.hear)],
        elicitation_callback=host.show_form if forms else None,
        auth=None if subject is None else Bearer(subject),
        **options,
    ) as host.client:
        yield host

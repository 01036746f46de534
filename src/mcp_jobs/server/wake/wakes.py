"""Remembers which chat is to hear of which job, and tells it each piece of news once.

A job's news is its end, or a question. News that a reply has given the model starts no turn. This is kept in memory,
since a chat that is closed takes its stdio server with it.
"""

import asyncio
import logging
import re
import subprocess
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import anyio

from mcp_jobs.core.api.job_api import JobApi
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.server.callers.owners import RequestContext, is_remote
from mcp_jobs.server.wake.codex import Chat, chat_behind, thread_in

logger = logging.getLogger("mcp_jobs")

TRIES, PAUSE, LONGEST_COMMAND, LONGEST_LOOK = 3, 1.0, 60.0, 3600.0  # the last three are seconds

_PLAIN_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class _Key(NamedTuple):
    thread: str
    job_id: str


@dataclass
class _Promise:
    chat: Chat
    told: set[Hashable] = field(default_factory=set)
    watching: asyncio.Task[None] = field(init=False)

    def is_due(self, job: JobView) -> bool:
        return not _news_of(job) <= self.told


def _news_of(job: JobView) -> set[Hashable]:
    if job.ended:
        return {job.status}
    return {(key, job.times_asked(key)) for key in job.questions} if job.settled else set()


def message_about(job: JobView) -> str:
    """The message that wakes a chat. The model takes it for the user's, so no text from the job may be in it."""
    tool = f" of the tool {job.tool}" if _PLAIN_NAME.fullmatch(job.tool) else ""
    return f"Automatic notice: the job {job.id}{tool} now has the status {job.status}. Call job_wait with that jobId."


class Wakes:
    def __init__(self, api: JobApi, *, is_on: bool) -> None:
        if not isinstance(is_on, bool):
            raise TypeError(f"`wake` must be True or False; got {is_on!r}.")
        self.is_on, self._api = is_on, api
        self._promises: dict[_Key, _Promise] = {}
        self._calls: dict[_Key, set[asyncio.Future[None]]] = {}
        self._unreachable: set[str] = set()
        self._sending = asyncio.Lock()  # each message takes a process, and many jobs may end together

    @contextmanager
    def during_call(self, ctx: RequestContext | None, job_id: str) -> Iterator[None]:
        """News is held back while the chat has a call open about that job, as the reply may bring it."""
        if (key := self._key(ctx, job_id)) is None:
            yield
            return
        ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        (calls := self._calls.setdefault(key, set())).add(ended)
        try:
            yield
        finally:
            ended.set_result(None)
            calls.remove(ended)
            if not calls:
                del self._calls[key]

    def note_told(self, ctx: RequestContext | None, job: JobView) -> bool:
        """A reply is about to show the model this job. Returns whether the model may end its turn and be woken."""
        if ctx is None or (key := self._key(ctx, job.id)) is None:
            return False
        if job.ended or job.cancel_requested:
            if promise := self._promises.pop(key, None):
                promise.watching.cancel()
            return False
        chat = self._chat(ctx)
        if chat and key not in self._promises:
            self._promises[key] = promise = _Promise(chat)
            promise.watching = self._api.spawn(self._keep(key, promise, job))
        if key in self._promises:
            self._promises[key].told |= _news_of(job)
        return chat is not None and not job.settled

    def forget(self) -> None:
        """For a process that outlives its host."""
        for promise in self._promises.values():
            promise.watching.cancel()
        self._promises.clear()

    def _key(self, ctx: RequestContext | None, job_id: str) -> _Key | None:
        """The chat and the job, or None. Only the app that launched this server may have it run a program."""
        if not self.is_on or ctx is None or is_remote(ctx) or not self._api.ends_with_its_app:
            return None
        thread = thread_in(ctx.meta or {})
        return _Key(thread, job_id) if thread else None

    def _chat(self, ctx: RequestContext) -> Chat | None:
        if (handshake := ctx.session.client_params) is None or self._api.stopping.is_set():
            return None
        chat = chat_behind(handshake.client_info.name, handshake.client_info.version, ctx.meta or {})
        return None if chat is None or chat.thread in self._unreachable else chat

    async def _keep(self, key: _Key, promise: _Promise, job: JobView) -> None:
        while not (job.ended and not promise.is_due(job)):
            try:
                job = await self._api.wait(job.id, job.viewer, LONGEST_LOOK, promise.is_due)
            except LedgerError:
                await asyncio.sleep(PAUSE)
                continue
            except JobError:  # someone has deleted it
                break
            if self._api.stopping.is_set():
                break
            async with self._sending:
                if promise.is_due(job) and key not in self._calls:
                    promise.told |= _news_of(job)
                    await self._send(promise.chat, message_about(job))
            if calls := self._calls.get(key):
                await asyncio.wait(calls)
        del self._promises[key]

    async def _send(self, chat: Chat, message: str) -> None:
        for _ in range(TRIES):
            try:
                with anyio.fail_after(LONGEST_COMMAND):
                    await anyio.run_process(
                        chat.command(message), stdin=subprocess.DEVNULL, env=chat.environment, creationflags=_NO_WINDOW
                    )
                return
            except subprocess.CalledProcessError as error:
                reason = error.stderr.decode(errors="replace").strip()[-500:] or f"exit code {error.returncode}"
                await asyncio.sleep(PAUSE)
            except OSError as error:  # after a timeout the message may have been queued, so it is not sent again
                reason = str(error) or "it did not end"
                break
        self._unreachable.add(chat.thread)
        logger.warning("`codex queue` failed, so this chat must wait for its jobs from now on: %s", reason)

"""What a fork of this process, such as a worker of a handler's `multiprocessing.Pool`, must not inherit.

A server's signal handlers ask its event loop to stop. A fork runs no such loop, so it would ignore `terminate()`, and
its pool would never end. And a fork that kept a lock or a pipe would make this process look alive.

The hooks are registered when they are first needed. Python cannot remove them, so afterwards they do nothing.
"""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mcp_jobs.handler.runner import job_owner

_STOPS: dict[int, Any] = {signal.SIGTERM: signal.SIG_DFL, signal.SIGINT: signal.default_int_handler}
_SERVER_PACKAGES = {"asyncio", "billiard", "celery", "mcp_jobs", "sse_starlette", "uvicorn", "uvloop"}

_duties: dict[object, Callable[[], object]] = {}
_workers: dict[object, Callable[[], bool]] = {}
_forking = threading.local()


@contextmanager
def in_forks(duty: Callable[[], object]) -> Iterator[None]:
    """Meanwhile each fork begins by calling `duty`, which must take no lock: its holder may not have been copied."""
    _register_hooks()
    _duties[token := object()] = duty
    try:
        yield
    finally:
        _duties.pop(token, None)


@contextmanager
def default_signals_in_forks(runs_a_job: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Meanwhile a handler's forks get the default signal handlers, and the app's own forks keep the app's."""
    _register_hooks()
    _workers[token := object()] = runs_a_job
    try:
        yield
    finally:
        _workers.pop(token, None)


def _reset_signals() -> None:
    """A pool replaces its workers from a thread that lacks the handler's context, so such a fork may be a handler's.

    It loses only the signal handlers of servers, which could not work in it.
    """
    is_handlers = job_owner.get() is not None
    may_be_handlers = not _forking.from_main_thread and any(runs_a_job() for runs_a_job in _workers.values())
    for number, default in _STOPS.items():
        found = signal.getsignal(number)
        is_servers = str(getattr(found, "__module__", "")).partition(".")[0] in _SERVER_PACKAGES
        if callable(found) and (is_handlers or (may_be_handlers and is_servers)):
            signal.set_wakeup_fd(-1)  # or the parent's loop would take the fork's signals for its own
            signal.signal(number, default)


@functools.cache
def _register_hooks() -> None:
    if sys.platform != "win32":
        os.register_at_fork(before=_hold_signals, after_in_parent=_release_signals, after_in_child=_begin_fork)


if sys.platform != "win32":

    def _hold_signals() -> None:
        """Python would drop a signal that came between the fork and the reset of its handler."""
        _forking.from_main_thread = threading.current_thread() is threading.main_thread()
        _forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS) if _duties or _workers else None

    def _release_signals() -> None:
        if (mask := vars(_forking).pop("mask", None)) is not None:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _begin_fork() -> None:
        while _duties:
            with suppress(OSError):  # another thread was closing the duty's descriptor just then
                _duties.popitem()[1]()
        if _workers:
            _reset_signals()
            _workers.clear()
        _release_signals()

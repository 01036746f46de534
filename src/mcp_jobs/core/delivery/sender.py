"""Finds the subscriptions that are owed something, and gives each a turn in a task of its own.

Every process that serves the ledger runs one sender. They need not know of each other: a turn begins with a lease.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any

from mcp_jobs.core.delivery.turn import SenderSettings, Turn
from mcp_jobs.ledger.batch import Batch
from mcp_jobs.ledger.events import webhooks
from mcp_jobs.ledger.ledger import Ledger
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.worker.waiter import Waiter, until_tick

logger = logging.getLogger("mcp_jobs")

TURNS_AT_ONCE = 500  # each holds a socket, and a process often has 1,024 files in all
TICK = 1.0  # a poll, in case a wake-up is lost
LONGEST_REST = 10.0
SHORTEST_PAUSE = 0.01
PAUSE_PER_SECOND_OF_SEARCH = 10  # so that searching takes a tenth of the time at most
SWEEP_INTERVAL = 60.0


Spawn = Callable[[Coroutine[Any, Any, None]], object]


class Sender:
    def __init__(self, ledger: Ledger, settings: SenderSettings, spawn: Spawn) -> None:
        self.duties = self._send, self._sweep
        self._ledger = ledger
        self._settings = settings
        self._spawn = spawn
        self._waiter = Waiter()
        self._turns: set[str] = set()
        self._has_subscriptions = False

    def wake(self) -> None:
        self._waiter.wake()

    def committed(self, batch: Batch) -> None:
        if self._has_subscriptions and batch.has_events:
            self.wake()

    def changed_elsewhere(self) -> None:
        if self._has_subscriptions:
            self.wake()

    async def _send(self) -> None:
        while True:
            began = time.monotonic()
            self._has_subscriptions = await webhooks.any_open(self._ledger)
            if not self._has_subscriptions:
                await self._waiter.wait(until_tick(TICK))
                continue
            wait = await self._begin_turns()
            pause = min(TICK, SHORTEST_PAUSE + (time.monotonic() - began) * PAUSE_PER_SECOND_OF_SEARCH)
            await asyncio.sleep(pause)
            await self._waiter.wait(max(0, wait - pause))

    async def _begin_turns(self) -> float:
        """Returns how long it is until the next is due."""
        ledger = self._ledger
        rest = min(LONGEST_REST, self._settings.retention / 4)
        due = await webhooks.due(ledger, within=TICK, rest=rest, limit=TURNS_AT_ONCE)
        for subscription_id, due_at in due.items():
            if due_at > ledger.now():
                return due_at - ledger.now()
            if subscription_id not in self._turns and len(self._turns) < TURNS_AT_ONCE:
                self._turns.add(subscription_id)
                self._spawn(self._take_turn(subscription_id))
        return TICK

    async def _take_turn(self, subscription_id: str) -> None:
        try:
            await Turn(self._ledger, self._settings).run(subscription_id)
        except Exception as error:
            if not isinstance(error, LedgerError):
                logger.exception("Sending the webhooks of %s failed, and will be tried again", subscription_id)
            await asyncio.sleep(TICK)
        finally:
            self._turns.discard(subscription_id)
            self.wake()

    async def _sweep(self) -> None:
        retention = self._settings.retention
        while True:
            if not await webhooks.sweep(self._ledger, retention):
                await asyncio.sleep(min(SWEEP_INTERVAL, retention))

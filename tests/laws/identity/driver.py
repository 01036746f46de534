"""Sends sequences to real stdio servers that share a default ledger, and notes what comes of them."""

import asyncio
import itertools
import os
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager

from tests.laws.identity import oracle, shop
from tests.laws.identity.generator import CONNECTIONS, sequence_of
from tests.support.bare_host import BareHost, data_folder

RULES = ["parallel", "other-arguments", "same-key", "unanswered", "environment", "owner", "connection", "saying-so"]
AT_ONCE = 8
PATIENCE = 600  # seconds
LOCK_TIMEOUT = 2.5  # seconds; a call that took longer may have been turned away by a locked ledger
TOGETHER = 0.5  # seconds for which calls that are made at once stay open


class Driver:
    def __init__(self, hosts, folder):
        self._hosts, self._folder, self._numbers = hosts, folder, itertools.count()
        self._late = set()
        self.sequences = self.repeated = self.calls = self.joined = 0

    async def survey(self, seeds, stop_at_first=False):
        """The seed, the sequence and the violation of each sequence that breaks the law."""
        seeds, failures = iter(seeds), []

        async def work():
            while not (failures and stop_at_first) and (seed := next(seeds, None)) is not None:
                sequence = sequence_of(seed, [*self._hosts])
                if violation := await self.violation_of(sequence):
                    failures.append((seed, sequence, violation))

        await asyncio.gather(*(work() for _ in range(AT_ONCE)))
        return sorted(failures, key=lambda failure: sum(map(len, failure[1])))

    async def violation_of(self, sequence):
        """On a busy machine, calls that are sent at once may arrive apart. A fault of a late run is tried again."""
        while True:
            name = f"shop{next(self._numbers)}"
            async with asyncio.timeout(PATIENCE):
                answers = [await self._round(name, round_) for round_ in sequence]
            changes = {whose: shop.changes(self._folder, *whose, name) for whose in oracle.SHOPS}
            violation = await oracle.violation(sequence, oracle.Outcome(answers, changes))
            if not (violation and name in self._late):
                break
            self.repeated += 1
        self.sequences += 1
        self.calls += sum(calls.times for round_ in sequence for calls in round_)
        self.joined += sum(each.says_joined for round_ in answers for calls in round_ for each in calls)
        return violation

    async def _round(self, name, round_):
        shop.gate(self._folder, name).touch()
        try:
            replies = [await self._make(name, calls) for calls in round_]
        finally:
            shop.gate(self._folder, name).unlink()
        host = self._hosts[round_[0].connection]
        for key in {dict(calls.arguments).get("cents", "live") for calls in round_}:
            while "ledger_unavailable" in str(
                await host.follow(await host.call("take_turn", {"key": f"{name}-{key}"}))
            ):
                self._late.add(name)
        return [
            [await self._answer(name, calls, reply) for reply in each]
            for calls, each in zip(round_, replies, strict=True)
        ]

    async def _make(self, name, calls):
        host, began = self._hosts[calls.connection], time.monotonic()
        wait = PATIENCE if calls.is_abandoned else TOGETHER if calls.times > 1 else 0.01
        meta = {"mcp-jobs/wait": wait} | _signed(name, calls)
        sent = [host.call(calls.tool, {"shop": name, **dict(calls.arguments)}, meta) for _ in range(calls.times)]
        if calls.times > 1:
            await host.caught_up()
            if time.monotonic() - began > TOGETHER:
                self._late.add(name)
        if calls.is_abandoned:  # once a later call has its job, these have theirs
            await host.call("mark", meta={"mcp-jobs/wait": 0})
            await host.abandon(*sent)
        replies = [] if calls.is_abandoned else await asyncio.gather(*sent)
        if time.monotonic() - began > LOCK_TIMEOUT:
            self._late.add(name)
        return replies

    async def _answer(self, name, calls, reply):
        last = await self._hosts[calls.connection].follow(reply, _signed(name, calls))
        return oracle.Answer(
            last["structuredContent"].get("result", str(last)), "joined" in reply["content"][0]["text"]
        )


def _signed(name, calls):
    """Each sequence has users of its own, as any call of a user may keep their next one from joining."""
    return {"user": f"{calls.user}@{name}"} if calls.user else {}


@asynccontextmanager
async def driving(folder, framework="sdk", without=None, ledger=None):
    """A `ledger` that is named is one deployment, so then all connections have one target."""
    command = [sys.executable, "-m", "tests.laws.identity.app", str(folder), framework, *filter(None, [without])]
    shared = data_folder(folder) | ({"MCP_JOBS_URL": ledger} if ledger else {})
    async with AsyncExitStack() as stack:
        hosts = {}
        for each in [each for each in CONNECTIONS if not ledger or each.target == "staging"]:
            variables = {"TARGET": each.target, "WINDOWID": str(each.window), "TMUX_PANE": f"%{each.window}"}
            host = BareHost(command, os.environ | shared | variables, is_modern=each.is_modern)
            hosts[each] = await stack.enter_async_context(host)
        await asyncio.gather(*(host.greet() for host in hosts.values()))
        yield Driver(hosts, folder)


def describe(failure):
    seed, sequence, violation = failure
    rounds = ["\n".join(f"  {calls}" for calls in round_) for round_ in sequence]
    return f"With seed {seed}, {violation}:\n" + "\n  all jobs finish\n".join(rounds)

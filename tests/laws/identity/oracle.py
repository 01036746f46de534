"""Judges a sequence by what the plain tools make of it. It shares no code with the library.

A call that says that it joined is taken for a retry, and the others are made of the plain tools. Then all answers and
all changes must be the same. A retry needs an identical earlier call whose job is unfinished, and that was not made at
the same time. Leaving retries out must not change what is live in the end, unless they repeat an unanswered call, and
those must be retries.
"""

import itertools
import tempfile
from collections import Counter, defaultdict
from typing import NamedTuple

from mcp.server.mcpserver import Context, MCPServer

from tests.laws.identity import shop
from tests.laws.identity.generator import CONNECTIONS, USERS

ANOTHERS_ANSWER = "a call got the answer of a call that it cannot be a retry of"
RAN_AGAIN = "the repeat of an unanswered call ran its job again"
OTHER_ANSWER = "an answer is not the plain tool's"
OTHER_CHANGES = "the shop was not changed as the plain tools change it"
OTHER_END = "what is live in the end is not what the plain tools leave"

SHOPS = [*itertools.product(sorted({each.target for each in CONNECTIONS}), USERS)]


class Answer(NamedTuple):
    text: str
    says_joined: bool


class Outcome(NamedTuple):
    answers: list
    """For each round, and for each of its calls, their answers. Abandoned calls have none."""
    changes: dict
    """By target and user."""


class PlainShop:
    """The tools on the SDK's own server."""

    def __init__(self, folder):
        self._folder, self._server, self._numbers = folder, MCPServer("plain", log_level="ERROR"), itertools.count()
        shop.add_tools(lambda key: self._register, self._apply)

    def _register(self, tool):
        tool.__annotations__["ctx"] = Context
        self._server.tool()(tool)

    async def _apply(self, ctx, name, what, value):
        return shop.change(self._folder, *self._caller, name, what, value)

    async def run(self, made):
        """`made` has calls, each with how often to make it. Returns the answers to each, and the changes."""
        name, answers = f"shop{next(self._numbers)}", []
        for calls, times in made:
            self._caller, arguments = (calls.connection.target, calls.user), {"shop": name, **dict(calls.arguments)}
            replies = [await self._server.call_tool(calls.tool, arguments) for _ in range(times)]
            answers.append([reply.content[0].text for reply in replies])
        return answers, {whose: shop.changes(self._folder, *whose, name) for whose in SHOPS}


def _identity(calls):
    """Calls that share this are twins. Nobody can tell anonymous callers apart, except by a lasting connection."""
    caller = calls.user or (object() if calls.connection.is_modern else calls.connection)
    return calls.connection.target, caller, calls.tool, calls.arguments


async def violation(sequence, outcome):
    """None if the law holds. An abandoned call does not say whether it joined, so each possibility is tried."""
    steps = [
        (number, calls, answers)
        for number, (round_, answered) in enumerate(zip(sequence, outcome.answers, strict=True))
        for calls, answers in zip(round_, answered, strict=True)
    ]
    possible = [
        range(calls.times + 1) if calls.is_abandoned else [sum(answer.says_joined for answer in answers)]
        for _, calls, answers in steps
    ]
    faults = []
    with tempfile.TemporaryDirectory(prefix="plain-") as folder:
        plain = PlainShop(folder)
        for retries in itertools.product(*possible):
            if not (fault := await _fault(plain, steps, retries, outcome.changes)):
                return None
            faults.append(fault)
    # The possibility that passed the most checks is the likeliest.
    return max(faults, key=[ANOTHERS_ANSWER, RAN_AGAIN, OTHER_CHANGES, OTHER_ANSWER, OTHER_END].index)


async def _fault(plain, steps, retries, changes):
    unfinished, unanswered, meant = Counter(), Counter(), []
    twins = [(number, _identity(calls)) for number, calls, _ in steps]
    for (_, calls, _), twin, joined in zip(steps, twins, retries, strict=True):
        repeats = min(calls.times, unanswered[twin])
        if joined > unfinished[twin]:
            return ANOTHERS_ANSWER
        if joined < repeats:
            return RAN_AGAIN
        unfinished[twin] += calls.times - joined
        unanswered[twin] += calls.times - joined if calls.is_abandoned else -repeats
        meant.append((calls, calls.times - repeats))

    made = [(calls, calls.times - joined) for (_, calls, _), joined in zip(steps, retries, strict=True)]
    expected, expected_changes = await plain.run(made)
    if any(_by_kind(changes[whose]) != _by_kind(expected_changes[whose]) for whose in SHOPS):
        return OTHER_CHANGES
    earlier = defaultdict(list)
    for (_, calls, answers), twin, own in zip(steps, twins, expected, strict=True):
        taken = [answer.text for answer in answers if answer.says_joined]
        if len(set(taken)) < len(taken) or set(taken) - set(earlier[twin]):
            return OTHER_ANSWER
        if not calls.is_abandoned and sorted(own) != sorted(each.text for each in answers if not each.says_joined):
            return OTHER_ANSWER
        earlier[twin] += own
    _, if_all_ran = await plain.run(meant)
    is_same = all(_by_kind(changes[whose])["live"][-1:] == _by_kind(if_all_ran[whose])["live"][-1:] for whose in SHOPS)
    return None if is_same else OTHER_END


def _by_kind(changes):
    """Changes of different kinds do not wait for each other, so only the order within a kind is fixed."""
    kinds = defaultdict(list, live=[])
    for line in changes:
        kinds[line.partition("=")[0]].append(line)
    return kinds

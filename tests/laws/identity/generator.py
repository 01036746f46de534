"""Seeded sequences of calls. A sequence uses few callers and few arguments, so that most of its calls have a twin."""

import random
from typing import NamedTuple


class Connection(NamedTuple):
    """One launch of the stdio server."""

    target: str
    window: int
    is_modern: bool


CONNECTIONS = [Connection("staging", 1, False), Connection("staging", 2, True), Connection("production", 3, False)]
CONNECTIONS += [Connection("staging", 4, False)]
USERS = ["ada", "bob", None]
RELEASES = [("deploy", (("version", "v1"),)), ("deploy", (("version", "v2"),)), ("take_down", ())]
VOUCHERS = [("new_voucher", (("cents", cents),)) for cents in (500, 900)]


class Calls(NamedTuple):
    """`times` identical calls that are open at once. If they are abandoned, the client cancels them unanswered."""

    connection: Connection
    user: str | None
    tool: str
    arguments: tuple
    times: int = 1
    is_abandoned: bool = False

    def __str__(self):
        call = f"{self.tool}({', '.join(repr(value) for _, value in self.arguments)})"
        how = f"{f' {self.times} times at once' if self.times > 1 else ''}{', and gives up' * self.is_abandoned}"
        return f"{self.user or 'nobody'} calls {call} in {self.connection.target} {self.connection.window}{how}"


def sequence_of(seed, connections=CONNECTIONS):
    """Rounds of calls. No job of a round finishes until all its calls are made, and all do before the next round."""
    chance = random.Random(seed)
    connections = chance.sample(connections, chance.choice([1, 2, 2, 3]))
    users = chance.sample(USERS, chance.choice([1, 1, 2]))
    choices = chance.choice([RELEASES[:2], RELEASES[1:], RELEASES, VOUCHERS, RELEASES + VOUCHERS])

    def calls():
        who = chance.choice(connections), chance.choice(users)
        return Calls(*who, *chance.choice(choices), chance.choice([1, 1, 1, 1, 1, 2, 3]), chance.random() < 0.3)

    return [[calls() for _ in range(chance.randint(2, 7))] for _ in range(chance.choice([1, 1, 2]))]

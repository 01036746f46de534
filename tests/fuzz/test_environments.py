"""Two environments are told apart by exactly the variables that differ, whatever those hold."""

import random

from mcp_jobs.ledger.environments import Environments
from tests.fuzz.texts import ODD
from tests.ledger.conftest import book, connect  # noqa: F401

NAMES = ["STAGE", "stage", "A", "A B", "é", "100%", "A\nB", '"', "\udc80", "\udc81", "?", "L" * 5000]
VALUES = [*(text for text in ODD if "\0" not in text), "=", "B=1", "\udc80", "\udc81", "?", "a made-up token"]


async def test_only_the_variables_that_differ_are_named(book):  # noqa: F811
    async def id_of(variables):
        return await book.transact(lambda tx: Environments(tx.fetch, book.server).add(variables, tx))

    dice = random.Random(33)
    for _ in range(40):
        one = {name: dice.choice(VALUES) for name in dice.sample(NAMES, 9)}
        other = dict(dice.sample([*one.items()], dice.choice([8, 9]))) | {dice.choice(NAMES): dice.choice(VALUES)}
        ids = await id_of(one | {"PATH": "/bin"}), await id_of(other | {"SHLVL": "2"})
        differing = await book.environments().differing(*ids)
        assert len(differing) == sum(one.get(name) != other.get(name) for name in NAMES), ascii((one, other))
        assert (ids[0] == ids[1]) == (one == other)
    assert "made-up" not in str(await book.database.fetch("SELECT variables FROM environments"))

"""The law holds for the first seeds, and each of the oracle's checks can fail."""

import pytest

from tests.laws.identity import oracle
from tests.laws.identity.driver import describe, driving
from tests.laws.identity.generator import CONNECTIONS, RELEASES, Calls, sequence_of

V1, V2 = (Calls(CONNECTIONS[0], "ada", *release) for release in RELEASES[:2])
FIRST = oracle.Answer("staging, ada: live=v1 is change 1, after []", says_joined=False)
SECOND = oracle.Answer("staging, ada: live=v2 is change 2, after ['live=v1']", says_joined=False)
AGAIN = oracle.Answer("staging, ada: live=v1 is change 2, after ['live=v1']", says_joined=False)
JOINED, GIVEN_UP = FIRST._replace(says_joined=True), V1._replace(is_abandoned=True)


@pytest.mark.parametrize(
    ("calls", "answers", "versions", "expected"),
    [
        ([V1, V1], [[FIRST], [JOINED]], ["v1"], None),
        ([V1, V1], [[FIRST], [AGAIN]], ["v1", "v1"], None),
        ([GIVEN_UP, V2, V1], [[], [SECOND], [JOINED]], ["v1", "v2"], None),
        ([V1, V2, V1], [[FIRST], [SECOND], [JOINED]], ["v1", "v2"], oracle.OTHER_END),
        ([GIVEN_UP, V1], [[], [AGAIN]], ["v1", "v1"], oracle.RAN_AGAIN),
        ([V1._replace(times=2)], [[FIRST, JOINED]], ["v1"], oracle.ANOTHERS_ANSWER),
        ([V1, V1._replace(user="bob")], [[FIRST], [JOINED]], ["v1"], oracle.ANOTHERS_ANSWER),
        ([V1, V1], [[FIRST], [FIRST]], ["v1"], oracle.OTHER_CHANGES),
        ([V1, V2], [[FIRST], [FIRST]], ["v1", "v2"], oracle.OTHER_ANSWER),
    ],
)
async def test_the_oracle(calls, answers, versions, expected):
    changes = dict.fromkeys(oracle.SHOPS, ()) | {("staging", "ada"): [f"live={version}" for version in versions]}
    assert await oracle.violation([calls], oracle.Outcome([answers], changes)) == expected


def test_sequences_are_seeded():
    assert sequence_of(1) == sequence_of(1) != sequence_of(2)


@pytest.mark.slow
async def test_the_law_holds(tmp_path):
    async with driving(tmp_path) as driver:
        failures = await driver.survey(range(40))
    assert not failures, describe(failures[0])
    assert driver.joined > 10

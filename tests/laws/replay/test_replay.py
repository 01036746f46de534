"""A few generated handlers of each kind. `make replay` runs thousands."""

import pytest

from tests.laws.replay.driver import driving
from tests.laws.replay.survey import describe, survey

SLOW = pytest.mark.slow


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("ledger", "kind", "seeds"),
    [
        pytest.param("sqlite", "async", range(60), id="sqlite"),
        pytest.param("sqlite", "async", range(60, 160), id="sqlite-more", marks=SLOW),
        pytest.param("postgres", "async", range(40), id="postgres", marks=SLOW),
        pytest.param("sqlite", "blocking", range(40), id="blocking", marks=SLOW),
        pytest.param("sqlite", "isolated", range(2), id="isolated", marks=SLOW),
    ],
    indirect=["ledger"],
)
async def test_every_attempt_sees_what_the_earlier_ones_saw(ledger, tmp_path, kind, seeds):
    async with driving(ledger, tmp_path, kind) as driver:
        failures = await survey(driver, seeds)
        assert not failures, await describe(driver, failures, seconds=5)
    assert driver.attempts >= 2 * len(seeds)

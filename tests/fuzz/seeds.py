"""Runs a check on seeded dice. For a long run, `FUZZ_TIMES=100 pytest tests/fuzz` tries 100 times as many seeds."""

import os
import random
from collections import Counter


def outcomes_of(check, seeds):
    """Counts what `check(dice)` returns, so that a test can show that its inputs reach each branch."""
    outcomes = Counter()
    for seed in range(seeds * int(os.environ.get("FUZZ_TIMES", "1"))):
        try:
            outcomes[check(random.Random(seed))] += 1
        except BaseException as error:
            error.add_note(f"With the seed {seed}.")
            raise
    return outcomes

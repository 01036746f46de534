"""Runs the handlers of a range of seeds, and puts what fails into words."""

import asyncio
from collections import Counter

from tests.laws.replay.driver import AT_ONCE
from tests.laws.replay.generator import FEATURES, as_python, program_of
from tests.laws.replay.shrinking import shrink


async def survey(driver, seeds, features=FEATURES):
    """The program and the violations of each seed that breaks the law."""
    failures, unread = {}, iter(seeds)

    async def run_next():
        for seed in unread:
            program = program_of(seed, has_threads=driver.has_threads, features=features)
            if violations := await driver.violations(program):
                failures[seed] = program, violations

    await asyncio.gather(*(run_next() for _ in range(AT_ONCE[driver.kind])))
    return dict(sorted(failures.items()))


async def describe(driver, failures, seconds):
    """How many handlers fail in each way, with the shortest of each kind, which is shrunk for up to `seconds`."""
    counts = Counter(kind for _, violations in failures.values() for kind in {each.kind for each in violations})
    paragraphs = []
    for kind, count in counts.most_common():
        found = {
            seed: each for seed, (_, violations) in failures.items() for each in violations[::-1] if each.kind == kind
        }
        seed = min(found, key=lambda seed: len(repr(failures[seed][0])))
        program, violation = await shrink(driver, failures[seed][0], found[seed], seconds)
        heading = f"# {kind}: {count} handlers, such as the seeds {[*found][:8]}\n# Seed {seed}: {violation.detail}"
        paragraphs.append(f"{heading}\n{as_python(program, has_threads=driver.has_threads)}")
    return "\n\n".join(paragraphs)

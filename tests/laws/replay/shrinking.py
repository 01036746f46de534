"""Makes a failing program small, by trying smaller ones for as long as they fail in the same way."""

import asyncio
import time
from dataclasses import replace

from tests.laws.replay.branching import walk
from tests.laws.replay.driver import AT_ONCE
from tests.laws.replay.programs import Place, is_fair

TRIES = 2  # of each smaller program, as a failure may depend on timing


def smaller(block):
    """Each block that is one edit away: an operation is left out, replaced by a block of its own, or simplified."""
    for index, operation in enumerate(block):
        replacements = [(), *operation.blocks, *((variant,) for variant in operation.simpler())]
        for place, inner in enumerate(operation.blocks):
            before, after = operation.blocks[:place], operation.blocks[place + 1 :]
            replacements += [(replace(operation, blocks=(*before, each, *after)),) for each in smaller(inner)]
        for replacement in replacements:
            yield (*block[:index], *replacement, *block[index + 1 :])


async def shrink(driver, program, violation, seconds):
    """The smallest program that was found in about `seconds`, and its violation."""

    async def tried(candidate):
        return candidate, [found for found in await driver.violations(candidate) if found.kind == violation.kind]

    place, stop_at = Place(has_threads=driver.has_threads), time.monotonic() + seconds
    at_once, untried = max(AT_ONCE[driver.kind] // (2 * TRIES), 1), None
    while untried != [] and time.monotonic() < stop_at:
        if untried is None:
            fair = [each for each in dict.fromkeys(smaller(program)) if is_fair(each, place)]
            untried = sorted(fair, key=lambda each: len([*walk(each)]))
        batch, untried = untried[:at_once], untried[at_once:]
        for candidate, found in await asyncio.gather(*(tried(each) for each in batch for _ in range(TRIES))):
            if found:
                program, violation, untried = candidate, found[0], None
                break
    return program, violation

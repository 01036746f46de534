"""A filter of `mcp-jobs list` that is slightly wrong finds no job, or is refused in words."""

import asyncio
import random

import pytest
from typer.testing import CliRunner

from mcp_jobs.cli.main import app
from tests.cli.shop import ended, shop
from tests.fuzz.texts import damaged

NOT_UTF8 = "\udcff"  # as Python reads such a byte in an argument
PIECES = [*"0:.+-TZWe", "9" * 400, "0001", "9999", "+24:00", "-23:59", " ago", NOT_UTF8]
TIMES = ["30m", "1.5 h", "2027-01-31", "2027-01-31T14:00+01:00", "0001-01-01T00:00", "9999-12-31T23:59Z"]


@pytest.mark.slow
async def test_a_damaged_filter_is_applied_or_refused(ledger):
    server, dice = shop(ledger), random.Random(33)
    async with server.jobs:
        job_id = await ended(server, "refuse", owner="ada")
    right = {"--tool": "refuse", "--owner": "ada", "--code": "no_stock", "--parent": job_id, "--server": "test"}
    wrong = [(flag, damaged(dice, text, PIECES, 1)) for flag, text in right.items() for _ in range(6)]
    wrong += [(flag, text + odd) for flag, text in right.items() for odd in (NOT_UTF8, "%", "'")]
    times = [*TIMES, "9" * 400 + "w", *(damaged(dice, dice.choice(TIMES), PIECES, 1) for _ in range(30))]
    for flag, text in [*wrong, *(("--since", text) for text in times)]:
        if "\0" not in text:  # no system passes it to a program
            result = await asyncio.to_thread(CliRunner().invoke, app, ["list", f"{flag}={text}", "--ledger", ledger])
            assert isinstance(result.exception, SystemExit | None), ascii((flag, text))
            assert result.exit_code == 0 or f"Error: {flag} " in result.stderr or "no job" in result.stderr
            assert job_id not in result.stdout or flag == "--since" or text in ("", right[flag])

"""The server that every host is given. Its settings are the defaults, but for `--detach` and `--wake`."""

import asyncio
import os
import sys

from pydantic import BaseModel

from mcp_jobs import Job, JobError, JobServer

server = JobServer("shop", **{option: True for option in ("detach", "wake") if f"--{option}" in sys.argv})


class Seats(BaseModel):
    seats: int


@server.job()
async def bake(seconds: int, job: Job) -> str:
    """Bake a loaf."""
    job.progress(10, stage="Baking")
    await job.step("oven", asyncio.sleep, seconds)
    return f"A loaf, baked for {seconds} s in attempt {job.attempt}."


@server.job()
async def ship() -> str:
    """Ship the order."""
    await asyncio.sleep(3)  # past the call's own wait
    raise JobError("no_address", "The order has no address.", "Ask the user for a postcode.")


@server.job()
async def book(job: Job) -> str:
    """Book a table."""
    answer = await job.ask("party", "How many seats?", Seats)
    return f"Booked a table with {answer.seats} seats."


@server.job()
async def cater(job: Job) -> str:
    """Cater for a party."""
    await job.sleep("shopping", 8)
    answer = await job.ask("party", "How many seats?", Seats)
    await job.sleep("cooking", 8)
    return f"Cooked for {answer.seats}."


@server.job()
async def export() -> list[dict[str, str]]:
    """Export the orders."""
    note = "two loaves of rye and a dozen rolls, to be left at the side door by seven."
    return [{"id": f"row-{number:04}", "note": note} for number in range(1000)]


@server.job()
async def scan(job: Job) -> str:
    """Scan the ten invoices."""
    is_first_try = await job.step("first", lambda: job.id) == job.id
    scanned = []

    def read(number: int) -> str:
        if number == 10 and is_first_try:
            raise JobError("jammed", "The scanner jammed at invoice 10.", "It is free again.")
        scanned.append(number)
        return f"invoice {number} is for {number * 11} euros"

    for number in range(1, 11):
        job.partial(str(number), await job.step(str(number), read, number))
    return f"All are scanned. This job scanned only {scanned}."


class Window(BaseModel):
    is_open: bool


@server.job(wait=20)
async def migrate(job: Job) -> str:
    """Migrate the database, once its operator has opened the maintenance window."""
    began_in = await job.step("target", os.getenv, "TARGET")
    await job.ask("window", "Is the maintenance window open?", Window, by="app")
    return f"The migration began in {began_in}, and ended in {os.getenv('TARGET')}."


if __name__ == "__main__":
    server.run()

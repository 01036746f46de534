"""A server whose one job acts out the script that it is given. `["gate", path]` waits until that file exists."""

import asyncio
import itertools
import sys
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal

import anyio
from mcp.server.mcpserver import Image
from mcp.types import CallToolResult
from pydantic import AfterValidator, BaseModel, Field, field_validator, model_validator

from mcp_jobs import EVERYONE, InputFile, Job, JobError, JobServer, Snooze
from tests.support.forms import Deck, Trip

server = JobServer("puppet", owner="me", retention=float(sys.argv[2]) if __name__ == "__main__" else 60)


def known(code):
    if code == "XXX":
        raise ValueError("no such airport")
    return code


class Delivery(BaseModel):
    address: str = Field(description="Where the parcels go.")
    parcels: int = Field(2, ge=1, le=9)
    speed: Literal["standard", "express"]
    extras: list[Literal["card", "ribbon"]] = []
    day: date | None = None
    insured: bool = False


class Order(BaseModel):
    price: float
    account: int
    card: int = 2**53 + 1


class Guest(BaseModel):
    name: str
    age: int
    meal: Literal["fish", "beans"]
    late: bool = False

    @field_validator("name")
    @classmethod
    def has_two_words(cls, name):
        if len(name.split()) < 2:
            raise ValueError("must have two words")
        return name

    @model_validator(mode="after")
    def comes_in_time(self):
        if self.late and "Old" in self.name:
            raise ValueError("nobody old comes late")
        return self


class Meeting(BaseModel):
    remote: bool | None = None
    topic: str = "Plans"
    seats: int | None = 8
    rooms: int = 1
    alarm: time = time(9, 30)
    starts: datetime = datetime.fromisoformat("2030-01-31T09:30")
    ends: datetime = datetime.fromisoformat("2030-01-31T18:00Z")


TRIED = set()
FAILED = defaultdict(list)
MODELS = {model.__name__: model for model in (Delivery, Order, Guest, Meeting, Trip)}


@server.job(title="Build the yearly report", widget=True, reads=["resource:prices"], wait=0)
async def play(script: list[list[Any]], job: Job) -> Any:
    """Build the yearly report."""
    for action, *values in script:
        match action:
            case "gate":
                while not Path(values[0]).exists():
                    await anyio.sleep(0.02)
            case "linger":  # opens one gate, and outlasts a cancel until the other opens
                Path(values[0]).touch()
                with suppress(asyncio.CancelledError):
                    await anyio.sleep_forever()
                await play([["gate", values[1]]], job)
            case "progress":
                job.progress(values[0], stage=values[1], **(values[2] if values[2:] else {}))
            case "partial":
                job.partial(*values)
            case "write":
                job.write(*values)
            case "warn":
                job.warn(*values)
            case "summary":
                job.summary = values[0]
            case "snooze" if job.attempt == 1:
                raise Snooze(*values)
            case "ask":
                by = values[1] if values[1:] else "caller"
                model = MODELS[values[2]] if values[2:] else Delivery
                return (await job.ask("delivery", values[0], model, by=by)).model_dump(mode="json")
            case "ask_all":
                await job.ask_all({name: (f"Your {name}?", MODELS[name]) for name in values})
            case "map":
                options = values[1] if values[1:] else {"progress_to": 100}
                return await job.map("all", play, [{"script": each} for each in values[0]], **options)
            case "sleep":
                await job.sleep("rest", datetime.fromisoformat(values[0]))
            case "receive":
                await job.receive(values[0], bool)
            case "attach":
                link = await job.attach(b"x" * values[1], name=values[0])
            case "attach_text":
                await job.attach(values[1].encode(), name=values[0])
            case "blocks":
                return CallToolResult.model_validate({"content": values[0]})
            case "link":
                return link
            case "fail":
                raise JobError(*values)
            case "divide":
                await job.step(values[0], lambda by: 1 / by, values[1])
            case "image":
                return Image(path=values[0])
            case "return":
                return values[0]
    return None


@server.job(widget=True, wait=0, steerable=True)
async def draft(opening: str, job: Job) -> str:
    """Draft the letter."""
    await job.step("opening", job.write, "Letter", opening)
    for turn in itertools.count():
        for message in await job.messages(f"turn-{turn}"):
            if message == "fail" and job.step_key("tried") not in TRIED:
                TRIED.add(job.step_key("tried"))
                raise JobError("overloaded", "The model is overloaded.", "Try again in a minute.")
            if message == "fail twice" and len(FAILED[opening]) < 2:
                FAILED[opening].append(job.id)
                raise JobError("overloaded", f"Failure {len(FAILED[opening])}.")
            if message.startswith("wait for "):
                job.progress(90, stage="Signing")
                await play([["gate", message.removeprefix("wait for ")]], job)
                return "The letter is done."
            if message == "end":
                return "The letter is done."
            job.write("Letter", f"\n{message}")
        await anyio.sleep(0.05)
    return ""


@server.job(widget=True, wait=0)
async def make(code: str, job: Job) -> None:
    """Build the project."""
    await job.run("build", [sys.executable, "-S", "-u", "-c", code])


@server.job(widget=True, wait=20)
async def add(a: int, b: int = 2) -> int:
    """Add two numbers."""
    if a < 0:
        raise JobError("negative", "That number is negative.", "Use a positive one.")
    return a + b


@server.job(widget=True, wait=0)
async def no_docstring(
    code: Annotated[str, Field(pattern=r"^[A-Z]{3}$"), AfterValidator(known)] = "OSL", deck: Deck = Deck.LOWER
) -> str:
    return code


@server.job(widget=True, wait=20)
async def shout(source: InputFile, job: Job, more: list[InputFile] | None = None) -> list[str]:
    files = [source, *(more or ())]
    await job.attach(b"".join(file.path.read_bytes().upper() for file in files), name=f"loud {source.name}")
    return [file.name for file in files]


@server.tool()
async def change_prices() -> None:
    await server.jobs.resource_updated("resource:prices", change="snapshot_ready", to=EVERYONE)


if __name__ == "__main__":
    server.run("streamable-http", port=int(sys.argv[1]))

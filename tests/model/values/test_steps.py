import datetime
import math
import threading
from typing import Any

import pytest
from hypothesis import given, settings
from pydantic import BaseModel, Field, SecretStr
from pydantic_core import from_json
from typing_extensions import TypedDict

from mcp_jobs import Job, Snooze
from mcp_jobs.model.values.codec import Codec, codec_for, json_of
from tests.model.values.kinds import Animal, Dog, Page, exactly, nest, typed_values
from tests.support.driving import payloads_of, refusal, result_of


@settings(max_examples=300)
@given(typed_values)
def test_a_declared_value_comes_back_equal(typed):
    annotation, value = typed
    stored, changed = codec_for(annotation).encode(value)
    assert (exactly(codec_for(annotation).decode(stored)), changed) == (exactly(value), [])
    from_json(json_of(stored))


class Session(BaseModel):
    user: str
    lock: Any = Field(None, exclude=True)
    token: SecretStr | None = Field(None, exclude=True)
    notes: dict[str, Any] = {}
    since: datetime.date | None = None


class Needy(BaseModel):
    notes: dict[str, Any] = Field(validation_alias="Notes")


class Named(TypedDict):
    name: str


DAY = datetime.date(2026, 1, 2)


@pytest.mark.parametrize(
    ("annotation", "value", "read", "changed"),
    [
        (Any, {"pair": (1, 2), "mean": math.nan}, {"pair": [1, 2], "mean": math.nan}, [".pair"]),
        (Any, [{1: "a"}], [{"1": "a"}], ["[]"]),
        (Any, Animal(name="Rex"), {"name": "Rex"}, [""]),
        (Named, {"name": "Ann", "age": 3}, {"name": "Ann"}, [".age"]),
        (Session, Session(user="a", lock=threading.Lock()), Session(user="a", lock=None), [".lock"]),
        (Session, Session(user="a", token="hunter2"), Session(user="a", token=None), [".token"]),
        (Session, Session(user="a", notes={"on": DAY}), Session(user="a", notes={"on": str(DAY)}), [".notes.on"]),
        (Needy, Needy(Notes={"on": DAY}), Needy(Notes={"on": str(DAY)}), [".notes.on"]),
    ],
)
def test_what_cannot_come_back_equal_is_named_and_read_as_ever(annotation, value, read, changed):
    encoded = codec_for(annotation).encode(value)
    assert (exactly(codec_for(annotation).decode(encoded.stored)), encoded.changed) == (exactly(read), changed)
    assert b"hunter2" not in encoded.stored


def test_a_repair_makes_no_class_that_the_type_does_not_declare(caplog):
    stored = codec_for(Animal).encode(Dog(name="Rex")).stored

    class Renamed(BaseModel):
        name: str
        age: int = 3

    assert Codec(Renamed).decode(stored) == Renamed(name="Rex")
    assert "no class tests.model.values.kinds.Dog" in caplog.text


def test_a_repair_that_finds_no_room_is_left_out():
    assert codec_for(Animal).encode(Dog(name="Rex"), room=10) == (b'{"name":"Rex"}', [""])


async def test_every_run_gets_what_the_step_returned_and_one_warning_names_what_it_cannot(server, caplog):
    seen = []

    def page() -> Page:
        return Page(nextPage="p2")

    @server.job()
    async def pages(job: Job) -> None:
        seen.append((await job.step("page", page), job.steps["page"]))
        for number in range(3):
            assert await job.step(f"day-{number}", lambda: {"day": DAY}) == {"day": "2026-01-02"}
        if job.attempt == 1:
            raise Snooze(0)

    await result_of(server, "pages")
    assert seen == [(page(), {"next_page": "p2"})] * 2
    [warning] = [record.getMessage() for record in caplog.records if record.levelname == "WARNING"]
    assert "the step 'day-0'" in warning and "at: day." in warning


@pytest.mark.parametrize(
    ("value", "cause"),
    [(10**5000, "4,300 digits"), (nest(210), "levels deep"), (b"\xff", "declared type")],
    ids=["huge", "deep", "binary"],
)
async def test_a_step_that_could_never_be_read_is_not_stored(server, value, cause):
    @server.job()
    async def stores(job: Job) -> list[str]:
        error = await refusal(job.step("odd", lambda: value))
        return [error.message, *await payloads_of(server, job.id)]

    message, *stored = await result_of(server, "stores")
    assert cause in message and "'odd'" in message and stored == ["arguments"]

import datetime
import importlib
import math
import re
import subprocess
import sys
import threading
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import pytest
from hypothesis import given, settings
from pydantic import BaseModel, Field, SecretStr
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from mcp_jobs import Job, Snooze
from mcp_jobs.model.values.codec import Codec, codec_for, encode_message, json_of
from tests.model.values.kinds import Animal, Dog, Page, exactly, nest, typed_values
from tests.support.driving import payloads_of, refusal, result_of


@settings(max_examples=400)
@given(typed_values)
def test_a_value_comes_back_equal_declared_or_not(typed):
    annotation, value = typed
    stored = stored_as(annotation, value)
    assert exactly(codec_for(annotation).decode(stored)) == exactly(value)
    assert exactly(codec_for(annotation).decode(encode_message(value))) == exactly(value)
    from_json(json_of(stored), allow_inf_nan=False)


def stored_as(annotation, value, **options):
    return codec_for(annotation).encode(value, **options)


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
    ("annotation", "value"),
    [
        (Named, {"name": "Ann", "age": 3}),
        (Session, Session(user="a", notes={"on": DAY})),
        (Needy, Needy(Notes={"on": DAY})),
        (dict, {"pet": Dog(name="Rex")}),
    ],
)
def test_a_part_that_its_type_leaves_open_comes_back_equal(annotation, value):
    assert exactly(codec_for(annotation).decode(stored_as(annotation, value))) == exactly(value)


def local_model():
    class Local(BaseModel):
        size: int = 1

    return Local


@pytest.mark.parametrize(
    ("annotation", "value", "words"),
    [
        (Session, Session(user="a", lock=threading.Lock()), "lock is of the type lock, which is no model"),
        (Session, Session(user="a", token="hunter2"), "secret"),
        (Any, {"rows": [object()]}, "rows[] is of the type object"),
        (Any, (n for n in range(3)), "it is of the type generator"),
        (Any, [local_model()()], "Local, which is not defined at the top level"),
    ],
)
def test_what_cannot_come_back_equal_is_refused_by_its_place(annotation, value, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        stored_as(annotation, value)


def test_what_the_last_release_stored_reads_as_it_did():
    dog = b'[true,["record","tests.model.values.kinds.Dog",[{"tricks":["collection","tuple",[["sit"]]]},[]]]]'
    day = b'[true,["leaf","datetime.date","\\"2026-01-02\\""]]'
    for annotation, stored, value in [
        (Any, b'{"price":"25","41":[1,2]}', {"price": "25", "41": [1, 2]}),
        (Any, b'[null]\n[true,["collection","list",[[Infinity]]]]', [math.inf]),
        (Animal, b'{"name":"Rex"}\n' + dog, Dog(name="Rex", tricks=("sit",))),
        (str | datetime.date, b'"2026-01-02"\n' + day, DAY),
        (bytes, b'"_w=="\n[true,["bytes","bytes","/w=="]]', b"\xff"),
    ]:
        assert exactly(codec_for(annotation).decode(stored)) == exactly(value)


RAN = []


@dataclass
class Watched:
    size: int = 0

    def __post_init__(self):
        RAN.append("constructor")

    alarm = property(lambda self: None, lambda self, value: RAN.append("setter"))


class Plain:
    def __init__(self, *_):
        RAN.append("constructor")


def test_stored_bytes_import_nothing_and_choose_no_code(monkeypatch, tmp_path):
    def read(kind, name, content):
        return codec_for(Any).decode(b"null\n" + to_json([True, [kind, name, content]]))

    (tmp_path / "unloaded.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    lazy = ModuleType("lazy")
    lazy.__getattr__ = RAN.append
    monkeypatch.setitem(sys.modules, "lazy", lazy)
    RAN.clear()
    for name in ("unloaded:Thing", "lazy:Thing", f"{__name__}:Plain", f"{__name__}.Plain", f"{__name__}:stored_as"):
        for kind, content in [("record", [{}, []]), ("collection", []), ("mapping", []), ("bytes", ""), ("leaf", "1")]:
            with pytest.raises(ValueError, match="class"):
                read(kind, name, content)
    with pytest.raises(ValueError, match="class"):
        read("leaf", f"{__name__}:Watched", "{}")
    assert read("record", f"{__name__}:Watched", [{"size": [2], "alarm": [1]}, []]).size == 2
    assert RAN == [] and "unloaded" not in sys.modules


async def test_a_class_whose_module_the_attempt_itself_imported_is_refused(server, monkeypatch, tmp_path):
    (tmp_path / "late_shapes.py").write_text("import enum\nShape = enum.Enum('Shape', 'ROUND')")
    monkeypatch.syspath_prepend(tmp_path)

    @server.job()
    async def draws(job: Job) -> None:
        await job.step("shape", lambda: importlib.import_module("late_shapes").Shape.ROUND)

    error = await refusal(result_of(server, "draws"))
    del sys.modules["late_shapes"]
    assert error.code == "invalid_result" and "`import late_shapes` at the top" in error.message


SCRIPT = """
import dataclasses, pathlib
from mcp_jobs.model.values.codec import encode_message

@dataclasses.dataclass
class Order:
    number: int

if __name__ == "__main__":
    pathlib.Path("stored").write_bytes(encode_message(Order(7)))
"""


def test_a_scripts_class_is_found_by_a_worker_that_imports_the_script(monkeypatch, tmp_path):
    (tmp_path / "shop_script.py").write_text(SCRIPT)
    subprocess.run([sys.executable, "shop_script.py"], cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="Order is not loaded"):
        codec_for(Any).decode((tmp_path / "stored").read_bytes())
    module = importlib.import_module("shop_script")
    assert codec_for(Any).decode((tmp_path / "stored").read_bytes()) == module.Order(7)
    del sys.modules["shop_script"]


def test_a_message_that_is_not_of_its_readers_type_is_read_by_its_json():
    local = local_model()
    assert codec_for(local).decode(encode_message(local(size=2))) == local(size=2)
    assert codec_for(dict).decode(encode_message(local(size=2))) == {"size": 2}
    assert codec_for(Named).decode(encode_message(Dog(name="Rex"))) == {"name": "Rex"}
    assert codec_for(tuple[str, float | None]).decode(encode_message([DAY, math.inf])) == (str(DAY), math.inf)


def test_a_repair_makes_no_class_that_the_type_does_not_declare(caplog):
    stored = stored_as(Animal, Dog(name="Rex"))

    class Renamed(BaseModel):
        name: str
        age: int = 3

    assert Codec(Renamed).decode(stored) == Renamed(name="Rex")
    assert "no class tests.model.values.kinds.Dog" in caplog.text


def test_a_value_whose_repair_finds_no_room_is_refused():
    with pytest.raises(ValueError, match="more than the job has left"):
        stored_as(Animal, Dog(name="Rex"), room=10)


async def test_every_attempt_gets_what_the_step_returned(server, caplog):
    seen = []

    def page() -> Page:
        return Page(nextPage="p2")

    @server.job()
    async def pages(job: Job) -> None:
        seen.append((await job.step("page", page), job.steps["page"]))
        assert await job.step("days", lambda: {41: DAY}) == {41: DAY}
        if job.attempt == 1:
            raise Snooze(0)

    await result_of(server, "pages")
    assert seen == [(page(), {"next_page": "p2"})] * 2
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [(10**5000, "4,300 digits"), (nest(210), "levels deep"), ("\ud800", "surrogates")],
    ids=["huge", "deep", "half a character"],
)
async def test_a_step_that_could_never_be_read_is_not_stored(server, value, cause):
    @server.job()
    async def stores(job: Job) -> list[str]:
        error = await refusal(job.step("odd", lambda: value))
        return [error.message, *await payloads_of(server, job.id)]

    message, *stored = await result_of(server, "stores")
    assert cause in message and "'odd'" in message and stored == ["arguments"]

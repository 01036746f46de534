"""An exception that a handler caught is raised again as the same class, with the same words and fields."""

import builtins
import configparser
import decimal
import json
import sqlite3
import ssl
import subprocess
import threading
import urllib.error
from dataclasses import dataclass
from xml.etree import ElementTree

import httpx2
import pytest
from pydantic import BaseModel, Field, TypeAdapter, ValidationError, field_validator
from pydantic_core import PydanticCustomError

from mcp_jobs import JobError
from mcp_jobs.handler.replay.failures import from_stored, to_stored
from tests.fuzz.seeds import outcomes_of
from tests.fuzz.test_stored_values import value_of
from tests.model.values.kinds import exactly

BUILT_IN = [kind for kind in vars(builtins).values() if isinstance(kind, type) and issubclass(kind, Exception)]
FIELDS = ["errno", "filename", "name", "path", "code", "lineno", "returncode", "status", "reason", "sqlite_errorname"]


@dataclass(slots=True)
class Slotted(Exception):
    status: int


@dataclass(frozen=True)
class Frozen(Exception):
    status: int


class Unprintable:
    def __init__(self):
        self.__dict__ |= {"": 1, 2: 3, "lock": threading.Lock()}

    def __str__(self):
        raise RuntimeError


class Order(BaseModel, hide_input_in_errors=True):
    count: int = Field(gt=0)
    name: str
    code: str
    missing: int

    @field_validator("name", "code")
    @classmethod
    def refuse(cls, text):
        raise ValueError("Taken.") if text else PydanticCustomError("empty", "It needs {least}.", {"least": 1})


def raised_by(function, *arguments):
    with pytest.raises(Exception) as caught:
        function(*arguments)
    return caught.value


def select_nothing():
    connection = sqlite3.connect(":memory:")
    try:
        connection.execute("SELECT nothing_at_all")
    finally:
        connection.close()


REAL = [
    raised_by(json.loads, "{"),
    raised_by(b"\xff".decode),
    raised_by("\ud800".encode),
    raised_by(open, "/no such/fil\udce9"),
    raised_by(__import__, "no_such_module"),
    raised_by(getattr, 1, "nothing"),
    raised_by(compile, "1 +", "file.py", "exec"),
    raised_by(decimal.Decimal, "x"),
    raised_by(ElementTree.fromstring, "<"),
    raised_by(configparser.ConfigParser().get, "a", "b"),
    raised_by(TypeAdapter(list[int]).validate_python, [1, "x"]),
    raised_by(Order.model_validate, {"count": 0, "name": "a", "code": ""}),
    raised_by(select_nothing),
    subprocess.CalledProcessError(2, ["make"], b"\xff", "err"),
    subprocess.TimeoutExpired(["make"], 1.5),
    urllib.error.HTTPError("https://example.com", 404, "Not Found", {}, None),
    urllib.error.URLError(ConnectionRefusedError(111, "Connection refused")),
    ssl.SSLError(1, "Wrong version"),
    httpx2.ConnectError("No route"),
    RuntimeError("It failed", KeyError("inner")),
    JobError("code", "Words.", "Hint."),
    Slotted(status=404),
    Frozen(status=404),
]


def fields_of(error):
    problems = error.errors() if isinstance(error, ValidationError) else None
    return repr([problems, *(getattr(error, name, None) for name in FIELDS)])


def again(error):
    return from_stored("key", to_stored(error))


@pytest.mark.parametrize("error", REAL, ids=lambda error: type(error).__name__)
def test_a_real_exception_keeps_its_class_words_and_fields(error):
    for rebuilt in (again(error), again(ExceptionGroup("Both", [error])).exceptions[0]):
        assert (type(rebuilt), str(rebuilt)) == (type(error), str(error))
        assert fields_of(rebuilt) == fields_of(error)


def check_exception(dice):
    arguments = [value_of(dice, 1) for _ in range(dice.randint(0, 3))]
    try:
        error = dice.choice(BUILT_IN)(*arguments)
    except (TypeError, ValueError, OverflowError):
        return "not made"
    error.detail = value_of(dice, 2)
    rebuilt = again(error)
    assert exactly([type(rebuilt), rebuilt.args, rebuilt.detail]) == exactly([type(error), error.args, error.detail])
    return "same"


def test_any_built_in_exception_keeps_its_arguments_and_attributes():
    assert outcomes_of(check_exception, 500)["same"] > 400


@pytest.mark.parametrize("odd", [Unprintable(), "x" * 10**6, "\ud800", 10**5000, (n for n in "ab")], ids=type)
def test_a_part_that_cannot_be_stored_does_not_cost_the_class(odd):
    error = ValueError(odd, "kept")
    error.odd = odd
    error.itself = error
    rebuilt = again(error)
    assert (type(rebuilt), rebuilt.args[1]) == (ValueError, "kept")

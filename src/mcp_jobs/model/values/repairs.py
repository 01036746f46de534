"""What it takes to turn a value as JSON gave it back (the base) into the value that was written.

JSON loses types, excluded fields, the arm of a union and NaN, and validators change what they read. A repair names
only the places that differ. It fills in the classes that `classes.py` allows, and calls none of their constructors
unless the annotation declares them. So stored text never chooses code to run.

A repair is `[]` for "as in the base", `[scalar]`, or `[kind, class, content, *options]`.
"""

import base64
import copy
import functools
import json
import marshal
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum, Flag
from typing import Any

from pydantic import TypeAdapter

from mcp_jobs.model.secret_values import SECRET_TYPES
from mcp_jobs.model.values.classes import (
    COLLECTIONS,
    declared_name,
    find,
    global_name,
    is_global,
    kind_of,
    why_not_global,
)
from mcp_jobs.model.values.declared import Classes, classes_in, hints_of, is_record
from mcp_jobs.model.values.records import assembled, parts_of, unset_in
from mcp_jobs.model.values.standard import FORMS, FORMS_BY_NAME

Repair = list[Any]

NOTHING: Any = object()
"""The base where JSON gave nothing back."""

_SCALARS = (str, int, float, bool, type(None))
_FACTORIES = {cls.__name__: cls for cls in (*COLLECTIONS, dict, str, int, float, bool)}  # of a `defaultdict`


class Unstorable(ValueError):
    """The value would not come back equal. The message names the place and the type, and never the value."""


class MissingClass(LookupError):
    """No annotation declares the class, and this process has not loaded it."""


def identical(one: Any, other: Any) -> bool:
    """Whether both are the same built-in data, down to types and NaNs. Much quicker than a walk."""
    try:
        return marshal.dumps(one, 2) == marshal.dumps(other, 2)  # later versions also record what is shared
    except ValueError:
        return False


class Repairer:
    """For one value.

    With `secrets`, the repair may hold their text. With `reader_declares`, it may name classes that only an
    annotation could find, as the writer of a message does not know its reader's.
    """

    def __init__(self, *, secrets: bool = False, reader_declares: bool = False) -> None:
        self._secrets, self._reader_declares = secrets, reader_declares
        self._find = functools.cache(find)  # not for longer: classes come and go
        self._why_not_global = functools.cache(why_not_global)

    def describe(self, value: Any, base: Any, declared: Classes, path: str = "") -> Repair:
        """Raises `Unstorable`."""
        if type(value) is type(base) and identical(value, base):
            return []
        try:
            if type(value) in _SCALARS:
                return [value]
            if isinstance(value, Enum):
                return self._member(value, base, declared, path)
            if type(value) in FORMS:
                return _standard(value, base, path)
            if is_record(value):
                return self._record(value, base, declared, path)
            if isinstance(value, dict):
                return self._mapping(value, base, declared, path)
            if isinstance(value, COLLECTIONS):
                return self._collection(value, base, declared, path)
            return self._leaf(value, base, declared, path)
        except Unstorable:
            if _equal(value, base):
                return []
            if isinstance(value, str | int | float):  # a subclass, such as NumPy's float
                return [json.loads(json.dumps(value))]
            raise

    def apply(self, repair: Repair, base: Any, declared: Classes) -> Any:
        """Raises `LookupError` or `ValueError` if the types have changed too much since `describe`."""
        if not repair and base is NOTHING:
            raise LookupError("a part of it is missing")
        if len(repair) < 2:
            return repair[0] if repair else base
        kind, name, content, *options = repair
        if kind == "standard":
            return FORMS_BY_NAME[name].from_data(content)
        cls = self._class(name, declared)
        if is_global(name) and kind != kind_of(cls):
            raise MissingClass(f"its class {name} is no longer of the same kind")
        match kind:
            case "record":
                changed, unset = content
                parts = _parts_for(cls, base)
                for part, inner in changed.items():
                    parts[part] = self.apply(inner, parts.get(part, NOTHING), _declared_for(cls, part, declared))
                return assembled(cls, parts, unset)
            case "member":
                return cls(content) if issubclass(cls, Flag) else cls.__members__[content]
            case "mapping":
                made = copy.copy(base) if type(base) is cls else cls(*map(_FACTORIES.__getitem__, options))
                made.clear()
                for key_repair, inner in content:
                    key = self.apply(key_repair, NOTHING, declared)
                    made[key] = self.apply(inner, _under(base, key), declared)
                return made
            case "collection":
                pairs = zip(content, _items(base, len(content)), strict=True)
                items = [self.apply(inner, item, declared) for inner, item in pairs]
                return tuple.__new__(cls, items) if hasattr(cls, "_fields") else cls(items, *options)
            case "secret":
                return cls(self.apply(content, NOTHING, declared | {bytes}))
            case "bytes":
                return cls(base64.b64decode(content))
        return _adapter(cls).validate_json(content)

    def _class(self, name: str, declared: Classes) -> Any:
        if (cls := self._find(name, declared)) is not None:
            return cls
        if is_global(name):
            raise MissingClass(f"its class {name} is not loaded. Import it at the top of the handler's module")
        raise LookupError(f"its type has no class {name}")

    def _member(self, value: Enum, base: Any, declared: Classes, path: str) -> Repair:
        if value is base:
            return []
        return ["member", self._name(value, declared, path), value.value if isinstance(value, Flag) else value.name]

    def _record(self, value: Any, base: Any, declared: Classes, path: str) -> Repair:
        cls: type = type(value)
        name = "" if type(base) is cls else self._name(value, declared, path)
        parts, had, changed = parts_of(value), _parts_for(cls, base), {}
        for part, inner in () if identical(parts, had) else parts.items():
            inside = f"{path}.{part}"
            if repair := self.describe(inner, had.get(part, NOTHING), _declared_for(cls, part, declared), inside):
                changed[part] = repair
        if not (name or changed) and unset_in(value) == unset_in(base):
            return []
        return ["record", name or self._name(value, declared, path), [changed, unset_in(value)]]

    def _mapping(self, value: dict[Any, Any], base: Any, declared: Classes, path: str) -> Repair:
        inner = [self.describe(item, _under(base, key), declared, f"{path}.{key}") for key, item in value.items()]
        if type(base) is type(value) and not any(inner) and [*map(type, value)] == [*map(type, base)]:
            return []
        keys = [self.describe(key, NOTHING, declared, path) for key in value]
        factory = value.default_factory if type(value) is defaultdict else None
        options = [name for name, known in _FACTORIES.items() if known is factory]
        return ["mapping", self._name(value, declared, path), [*zip(keys, inner, strict=True)], *options]

    def _collection(self, value: Any, base: Any, declared: Classes, path: str) -> Repair:
        options = [value.maxlen] if type(value) is deque and value.maxlen is not None else []
        is_alike = type(base) is type(value) and len(base) == len(value) and not options
        if isinstance(value, set | frozenset):
            if is_alike and {(type(item), item) for item in value} == {(type(item), item) for item in base}:
                return []
            base, is_alike = NOTHING, False  # its order is not the same in the next process
        name = "" if is_alike else self._name(value, declared, path)
        pairs = zip(value, _items(base, len(value)), strict=True)
        inner = [self.describe(item, had, declared, f"{path}[]") for item, had in pairs]
        if is_alike and not any(inner):
            return []
        return ["collection", name or self._name(value, declared, path), inner, *options]

    def _leaf(self, value: Any, base: Any, declared: Classes, path: str) -> Repair:
        """The repair for any other class. Only pydantic's JSON can bring it back, so the class must be declared."""
        cls: type = type(value)
        if type(base) is cls and (isinstance(value, Iterator) or _equal(value, base, if_unsure=True)):
            return []
        if isinstance(value, SECRET_TYPES) and not self._secrets:
            raise _unstorable(value, path, "is a secret")
        name = self._name(value, declared, path)
        if isinstance(value, bytes | bytearray):
            return ["bytes", name, base64.b64encode(value).decode()]
        if isinstance(value, SECRET_TYPES):
            return ["secret", name, self.describe(value.get_secret_value(), NOTHING, declared | {bytes}, path)]
        with suppress(Exception):  # pydantic knows no JSON form of it
            text = _adapter(cls).dump_json(value, warnings=False)
            if _equal(value, _adapter(cls).validate_json(text), if_unsure=True):
                return ["leaf", name, text.decode()]
        raise _unstorable(value, path, "its JSON does not bring back")

    def _name(self, value: object, declared: Classes, path: str) -> str:
        cls: type = type(value)
        if self._find(declared_name(cls), declared) is cls:
            return declared_name(cls)
        if (reason := self._why_not_global(cls)) is None:
            return global_name(cls)
        if self._reader_declares and (kind_of(cls) or hasattr(cls, "__get_pydantic_core_schema__")):
            return declared_name(cls)
        raise _unstorable(value, path, reason)


def _standard(value: Any, base: Any, path: str) -> Repair:
    form = FORMS[type(value)]
    data = form.to_data(value)
    if type(base) is type(value) and identical(data, form.to_data(base)):
        return []
    if isinstance(data, list) and any(type(part) not in _SCALARS for part in data):
        raise _unstorable(value, path, "holds more than text and numbers")
    return ["standard", form.name, data]


def _unstorable(value: object, path: str, reason: str) -> Unstorable:
    return Unstorable(f"{path.removeprefix('.')[:200] or 'it'} is of the type {type(value).__name__}, which {reason}")


@functools.lru_cache(maxsize=4096)
def _declared_for(cls: type, part: str, outer: Classes) -> Classes:
    return classes_in(hints_of(cls).get(part), outer)


@functools.lru_cache(maxsize=256)
def _adapter(cls: type) -> TypeAdapter[Any]:
    return TypeAdapter(cls)


def _parts_for(cls: type, base: Any) -> dict[str, Any]:
    return parts_of(base) if issubclass(cls, type(base)) else {}


def _under(base: Any, key: Any) -> Any:
    return base.get(key, NOTHING) if isinstance(base, Mapping) else NOTHING


def _items(base: Any, count: int) -> Any:
    return base if isinstance(base, list | tuple | deque) and len(base) == count else [NOTHING] * count


def _equal(one: Any, other: Any, *, if_unsure: bool = False) -> bool:
    if other is NOTHING:
        return False
    try:
        if type(one) is type(other) and one.__eq__(other) is NotImplemented and hasattr(one, "__dict__"):
            return bool(vars(one) == vars(other))
        return bool(one == other)
    except Exception:  # an array, whose comparison is no truth value
        return if_unsure

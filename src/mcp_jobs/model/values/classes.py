"""How a stored value names a class, and how that name is found again. Nothing here imports a module.

- `shop.Order` is a class that the value's annotation declares, or a subclass of one.
- `shop:Order` is one that nothing declares. It is looked up among the modules that are loaded, and must be a class
  that can be put together from data alone: a model, a dataclass, an enum, a named tuple or a standard container.
"""

import dataclasses
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from contextlib import suppress
from contextvars import ContextVar
from enum import Enum
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel

from mcp_jobs.model.values.declared import Classes

COLLECTIONS = (list, tuple, set, frozenset, deque)

_MAIN = "__main__"
_MAIN_WHEN_ISOLATED = "__mp_main__"

_modules_at_start: ContextVar[frozenset[str] | None] = ContextVar("modules_at_start", default=None)
_latest_modules = frozenset[str]()


def note_loaded_modules() -> None:
    """Call this as an attempt begins. A module that it imports later may be absent when the next attempt reads."""
    global _latest_modules
    is_same = False
    with suppress(RuntimeError):  # another thread is importing
        is_same = len(sys.modules) == len(_latest_modules) and next(reversed(sys.modules)) in _latest_modules
    if not is_same:
        _latest_modules = frozenset(sys.modules)
    _modules_at_start.set(_latest_modules)


def declared_name(cls: type) -> str:
    module = cls.__module__.replace(_MAIN_WHEN_ISOLATED, _MAIN)
    return cls.__qualname__ if module == "builtins" else f"{module}.{cls.__qualname__}"


def global_name(cls: type) -> str:
    """A script's class is named with its file too, as a worker imports the same file as a module."""
    is_in_script = cls.__module__ in (_MAIN, _MAIN_WHEN_ISOLATED)
    return f"{f'{_MAIN}/{_script_name()}' if is_in_script else cls.__module__}:{cls.__qualname__}"


def why_not_global(cls: type) -> str | None:
    """Why a later attempt could not find the class by its `global_name`, in words that follow "which"."""
    if not kind_of(cls):
        return "is no model, dataclass, enum or standard value"
    if find(global_name(cls), frozenset()) is not cls:
        return "is not defined at the top level of a module"
    loaded = _modules_at_start.get()
    if loaded is not None and cls.__module__ not in loaded:
        return f"needs `import {cls.__module__}` at the top of the handler's module"
    return None


def is_global(name: str) -> bool:
    return ":" in name.partition("[")[0]


def kind_of(cls: type) -> str | None:
    """The one kind of repair that may make the class where nothing declares it. None if no repair may."""
    if hasattr(cls, "__del__"):  # that would run on whatever was stored
        return None
    if issubclass(cls, Enum):
        return "member"
    if issubclass(cls, BaseModel) or dataclasses.is_dataclass(cls) or cls is SimpleNamespace:
        return "record"
    if cls in COLLECTIONS or (issubclass(cls, tuple) and hasattr(cls, "_fields")):
        return "collection"
    return "mapping" if cls in (dict, Counter, OrderedDict, defaultdict) else None


def find(name: str, declared: Classes) -> Any:
    """The class, or None."""
    if is_global(name):
        return _find_global(*name.split(":", 1))
    left = deque([list, dict, *declared, *(cls for cls in COLLECTIONS if _declares(declared, cls))])
    while left:
        if declared_name(cls := left.popleft()) == name:
            return cls
        if cls not in (list, dict):  # their subclasses are countless, and are equal to them
            left += reversed(type.__subclasses__(cls))
    return None


def _find_global(module: str, path: str) -> type | None:
    found = loaded_as(module, path)
    if not (issubclass(type(found), type) and kind_of(found)):
        return None
    # A generic model, such as `Page[Order]`, is equal to a `Page` with the same fields.
    variants = type.__subclasses__(found) if "[" in path else ()
    return next((each for each in variants if each.__qualname__ == path), found)


def loaded_as(module: str, path: str) -> Any:
    """Whatever the two parts of a `global_name` lead to, or None."""
    found = _module_named(module)
    for name in path.partition("[")[0].split("."):
        found = _namespace_of(found).get(name)
    return found


def _module_named(name: str) -> Any:
    was_script, _, name = name.rpartition("/")
    if was_script:
        return _script() if name == _script_name() else sys.modules.get(name) or _script()
    return sys.modules.get(name) or (_script() if name == _script_name() else None)


def _script() -> Any:
    return sys.modules.get(_MAIN_WHEN_ISOLATED) or sys.modules.get(_MAIN)


def _script_name() -> str:
    names = _namespace_of(_script())
    return spec.name if (spec := names.get("__spec__")) else PurePath(names.get("__file__") or "").stem


def _namespace_of(holder: Any) -> Any:
    """Not through `getattr`, with which a lazy module would import."""
    with suppress(AttributeError):
        return (type if issubclass(type(holder), type) else object).__getattribute__(holder, "__dict__")
    return {}


def _declares(declared: Classes, cls: type) -> bool:
    for each in declared:
        with suppress(TypeError):  # a TypedDict or a protocol
            if issubclass(cls, each):
                return True
    return False

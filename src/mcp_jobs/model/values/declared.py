"""What an annotation says that a value may be."""

import dataclasses
import functools
import inspect
import sys
import typing
from collections.abc import Awaitable, Callable, Coroutine
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import AliasChoices, BaseModel
from pydantic.fields import FieldInfo

Classes = frozenset[type]


def classes_in(annotation: Any, outer: Classes = frozenset()) -> Classes:
    """The classes that it names, short of those in the fields of a model or dataclass. A `TypeVar` means `outer`."""
    found: set[type] = set()
    left, seen = [annotation], {}
    while left:
        if id(each := left.pop()) in seen:
            continue
        seen[id(each)] = each  # kept, so that its id is not used again
        origin, arguments = get_origin(each), get_args(each)
        if origin is Literal:
            found.update(map(type, arguments))
        elif origin is not None:
            left += arguments[:1] if origin is Annotated else [origin, *arguments]
        elif isinstance(each, TypeVar):
            found |= outer
            left += [each.__bound__, *each.__constraints__]
        elif not isinstance(each, type):  # a `type` alias or a `NewType`
            left += [getattr(each, "__value__", None), getattr(each, "__supertype__", None)]
        elif each not in (Any, object, UnionType):
            found.add(each)
            if issubclass(each, dict | tuple):  # a TypedDict or a NamedTuple
                found.add(dict if issubclass(each, dict) else each)
                left += hints_of(each).values()
    return frozenset(found)


@functools.lru_cache(maxsize=1024)
def hints_of(cls: type) -> dict[str, Any]:
    """The annotations of a class's attributes."""
    try:
        hints = typing.get_type_hints(cls)
    except (NameError, TypeError):  # it names a class that is local, or known only to the checker
        hints = _annotations_of(cls)
    fields: dict[str, FieldInfo] = getattr(cls, "__pydantic_fields__", {})
    return hints | {name: field.annotation for name, field in fields.items()}


def keys_of(name: str, field: FieldInfo) -> list[str]:
    """The keys under which a field's value may be sent."""
    alias = field.validation_alias or name
    choices = alias.choices if isinstance(alias, AliasChoices) else [alias]
    return [choice if isinstance(choice, str) else str(choice.path[0]) for choice in choices]


def is_record(value: object) -> bool:
    return isinstance(value, BaseModel) or type(value) is SimpleNamespace or dataclasses.is_dataclass(type(value))


def return_type_of(fn: Callable[..., Any]) -> Any:
    """Only the return annotation is evaluated, as parameters may name types that exist just for the checker.

    Raises `NameError` if it cannot be.
    """
    while isinstance(fn, functools.partial):
        fn = fn.func
    if inspect.isclass(fn):
        return Any
    if not inspect.isroutine(fn) and not hasattr(fn, "__wrapped__"):
        fn = type(fn).__call__
    annotation = _annotations_of(fn).get("return", Any)
    if not isinstance(annotation, type):
        holder = SimpleNamespace(__annotations__={"return": annotation})
        names = getattr(inspect.unwrap(fn), "__globals__", {})
        annotation = typing.get_type_hints(holder, names, include_extras=True)["return"]
    if annotation is typing.Self and inspect.ismethod(fn):
        return fn.__self__ if inspect.isclass(fn.__self__) else type(fn.__self__)
    return get_args(annotation)[-1] if get_origin(annotation) in (Awaitable, Coroutine) else annotation


def _annotations_of(holder: Any) -> dict[str, Any]:
    if sys.version_info >= (3, 14):  # where `__annotations__` evaluates them all
        import annotationlib

        return annotationlib.get_annotations(holder, format=annotationlib.Format.FORWARDREF)
    return dict(getattr(holder, "__annotations__", {}))

"""What the annotations of a handler's parameters ask for: a job, a context, a resolved value, files or secrets."""

import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from mcp.server.mcpserver import Context, Resolve
from pydantic import BaseModel

from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.handler.definition.spec import runs_on_loop
from mcp_jobs.handler.job import BlockingJob, Job


def _classes_in(annotation: Any) -> Iterator[type]:
    """The class of an annotation, or those that a union or a container is made of."""
    origin = get_origin(annotation)
    if origin is None or (inspect.isclass(origin) and issubclass(origin, Context)):
        if inspect.isclass(origin or annotation):
            yield origin or annotation
    else:
        for argument in get_args(annotation):
            yield from _classes_in(argument)


def takes_context(parameter: inspect.Parameter) -> bool:
    classes = _classes_in(parameter.annotation)
    return any(cls.__name__ == "Context" and cls.__module__.startswith(("mcp.", "fastmcp.")) for cls in classes)


def context_parameter(parameters: dict[str, inspect.Parameter], fitting: type) -> str | None:
    for name, parameter in parameters.items():
        if takes_context(parameter):
            if not any(issubclass(cls, fitting) for cls in _classes_in(parameter.annotation)):
                raise TypeError(f"{name!r} is the other framework's Context. Import it from {fitting.__module__}.")
            return name
    return None


def job_parameter(fn: Callable[..., Any], parameters: dict[str, inspect.Parameter]) -> str | None:
    fitting, kind = (Job, "an `async def`") if runs_on_loop(fn) else (BlockingJob, "a plain `def`")
    found = None
    for name, parameter in parameters.items():
        for cls in _classes_in(parameter.annotation):
            if cls in (Job, BlockingJob):
                if cls is not fitting:
                    raise TypeError(f"{name!r} is a {cls.__name__}, but {kind} handler gets a {fitting.__name__}.")
                found = name
    return found


def is_resolved(annotation: Any) -> bool:
    return get_origin(annotation) is Annotated and any(isinstance(mark, Resolve) for mark in get_args(annotation))


def is_upload(annotation: Any) -> bool:
    """A file or a list of them, which may be optional."""
    return {*_classes_in(annotation)} - {type(None)} == {InputFile} and get_origin(annotation) is not dict


def holds(annotation: Any, kinds: tuple[type, ...], seen: frozenset[type] = frozenset()) -> bool:
    if hasattr(annotation, "__value__"):  # a `type` alias
        return annotation not in seen and holds(annotation.__value__, kinds, seen | {annotation})
    if hasattr(annotation, "__supertype__"):  # a `NewType`
        return holds(annotation.__supertype__, kinds, seen)
    if (origin := get_origin(annotation)) is not None:
        return any(holds(member, kinds, seen) for member in (origin, *get_args(annotation)))
    if not inspect.isclass(annotation) or annotation in seen:
        return False
    if issubclass(annotation, kinds):
        return True
    if issubclass(annotation, BaseModel):
        inner = [field.annotation for field in annotation.model_fields.values()]
    else:
        is_record = hasattr(annotation, "__dataclass_fields__") or issubclass(annotation, dict | tuple)
        inner = list(get_type_hints(annotation).values()) if is_record else []
    return any(holds(member, kinds, seen | {annotation}) for member in inner)

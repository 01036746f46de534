"""A job as a tool: the options of `@server.job`, checked, and how the tool is listed."""

import difflib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from mcp.types import CallToolResult, ToolAnnotations
from pydantic import PrivateAttr

from mcp_jobs.handler.definition.exclusive import KeyTemplate
from mcp_jobs.handler.definition.spec import Cron, Handler, checked_count, checked_seconds
from mcp_jobs.model.errors import Duration, JobError
from mcp_jobs.model.wire import Json
from mcp_jobs.server.signature.signature import ToolSignature
from mcp_jobs.server.widget.page import BUILT_IN_URI

DEFAULT_RESULT_URI = "job://{jobId}/result"

Exposed = type[Exception] | Sequence[type[Exception]]


class JobOptions(TypedDict, total=False):
    """What `@server.job` takes beside the arguments of `@server.tool`."""

    wait: Duration
    retries: int
    recover: int
    timeout: Duration | None
    deadline: Duration | None
    dedupe: bool
    concurrency: int | None
    isolated: bool
    cleanup: Callable[[Any], object] | None
    result_uri: str
    widget: bool | str
    reads: Sequence[str]
    task_required: bool
    expose: Exposed
    steerable: bool
    listed: bool
    exclusive: str | None
    cron: str | None
    tz: str


@dataclass(frozen=True)
class JobTool:
    handler: Handler
    signature: ToolSignature
    wait: float
    widget: str | None
    reads: tuple[str, ...]
    task_required: bool
    listed: bool = True

    @property
    def name(self) -> str:
        return self.handler.name

    @property
    def output_schema(self) -> Json | None:
        return self.signature.output_schema

    def meta(self, own: Json | None) -> Json | None:
        """The tool's `_meta`: its author's, its parameters for uploads, and the link to its widget in both dialects."""
        if uploads := self.signature.uploads:
            own = {"openai/fileParams": uploads, **(own or {})}
        if self.widget is None:
            return own
        own = own or {}
        ui = {"resourceUri": self.widget, **own.get("ui", {})}
        return {"openai/outputTemplate": self.widget, "openai/widgetAccessible": True, **own, "ui": ui}


def job_tool(
    fn: Callable[..., Any],
    name: str | None,
    title: str | None,
    description: str | None,
    structured_output: bool | None,
    rules: type[ToolSignature] = ToolSignature,
    annotations: ToolAnnotations | None = None,
    /,
    **options: Unpack[JobOptions],
) -> JobTool:
    refuse_unknown(options, JobOptions.__annotations__)
    signature = rules(fn, structured_output)
    signature.exposed = checked_exposed(options.get("expose", ()))
    is_repeatable = bool(annotations and (annotations.read_only_hint or annotations.idempotent_hint))
    may_run_again = signature.job_parameter or options.get("retries") or "recover" in options or is_repeatable
    name = name or signature.name
    timeout, deadline, concurrency = options.get("timeout"), options.get("deadline"), options.get("concurrency")
    handler = Handler(
        name=name,
        summary=title or inspect.cleandoc(description or fn.__doc__ or "").partition("\n")[0] or name,
        signature=signature,
        retries=checked_count("retries", options.get("retries", 0)),
        recover=checked_count("recover", options.get("recover", 3)),
        timeout=None if timeout is None else checked_seconds("timeout", timeout),
        deadline=None if deadline is None else checked_seconds("deadline", deadline),
        dedupe=options.get("dedupe", True),
        concurrency=None if concurrency is None else checked_count("concurrency", concurrency, 1),
        isolated=options.get("isolated", False),
        cleanup=options.get("cleanup"),
        result_uri=options.get("result_uri", DEFAULT_RESULT_URI),
        terms=signature.terms,
        steerable=options.get("steerable", False),
        lenient="recover" not in options,
        has_no_steps=not may_run_again,
        exclusive=_key_template(options.get("exclusive"), signature),
        cron=_cron(options, signature),
    )
    _check(handler, fn)
    widget, reads = options.get("widget", False), options.get("reads", ())
    if isinstance(widget, str) and not widget.startswith("ui://"):
        raise ValueError(f"`widget` is True or the ui:// URI of your own view; got {widget!r}.")
    return JobTool(
        handler,
        signature,
        wait=checked_seconds("wait", options.get("wait", 2), zero=True),
        widget=BUILT_IN_URI if widget is True else widget or None,
        reads=(reads,) if isinstance(reads, str) else tuple(reads),
        task_required=options.get("task_required", False),
        listed=options.get("listed", True),
    )


def checked_exposed(expose: Exposed) -> tuple[type[Exception], ...]:
    classes = (*expose,) if isinstance(expose, Sequence) else (expose,)
    if not all(isinstance(cls, type) and issubclass(cls, Exception) for cls in classes):
        raise TypeError(f"`expose` takes classes of exceptions, as in (FileNotFoundError, ValueError); got {expose!r}.")
    return classes


def _key_template(template: str | None, signature: ToolSignature) -> KeyTemplate | None:
    return None if template is None else KeyTemplate(template, signature.parameters, signature.secret_names)


def _cron(options: JobOptions, signature: ToolSignature) -> Cron | None:
    if (expression := options.get("cron")) is None:
        if "tz" in options:
            raise ValueError('`tz` is the time zone of a schedule. Give one too, as in cron="0 3 * * *".')
        return None
    try:
        signature.prepare({})
    except JobError as error:
        raise TypeError(
            f"A scheduled job gets no arguments, so give each parameter a default. {error.message}"
        ) from None
    return Cron(expression, options.get("tz", "UTC"))


def refuse_unknown(given: Any, known: Any) -> None:
    for name in given.keys() - known:
        nearest = difflib.get_close_matches(name, list(known), n=1)
        raise TypeError(f"There is no option {name!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else ""))


def _takes_one_argument(fn: Callable[..., Any]) -> bool:
    try:
        inspect.signature(fn, follow_wrapped=False).bind(None)
    except TypeError:
        return False
    except ValueError:  # a built-in that does not say
        return True
    return True


def _check(handler: Handler, fn: Callable[..., Any]) -> None:
    uri = handler.result_uri
    if uri.count("{") != 1 or "{jobId}" not in uri or ":" not in uri or uri == "job://{jobId}":
        raise ValueError(
            f"`result_uri` must be a URI of its own with one {{jobId}}, like {DEFAULT_RESULT_URI}; got {uri!r}."
        )
    if handler.cleanup is not None and not _takes_one_argument(handler.cleanup):
        raise TypeError(f"`cleanup` must be a function that takes the job; got {handler.cleanup!r}.")
    is_generator = inspect.isgeneratorfunction(fn) or inspect.isasyncgenfunction(fn)
    if is_generator and not handler.signature.collects_generators:
        raise TypeError(f"{handler.name} is a generator. Return the result, and send early pieces with `job.partial`.")
    if handler.isolated and not getattr(fn, "__qualname__", "").isidentifier():
        raise TypeError(f"An isolated job's process must import its handler, so define {handler.name} at module level.")


class Resolved(CallToolResult):
    """Carries the resolved values back out through the SDK. Never sent."""

    _values: dict[str, Any] = PrivateAttr()

    @property
    def values(self) -> dict[str, Any]:
        return self._values


def stand_in(tool: JobTool) -> Callable[..., Any]:
    signature = tool.signature

    async def entry(**arguments: Any) -> CallToolResult:
        resolved = Resolved(content=[])
        resolved._values = {name: arguments[name] for name in signature.resolved}
        return resolved

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in signature.parameters.values()]
    entry.__name__, entry.__doc__ = tool.name, signature.fn.__doc__
    entry.__signature__ = inspect.Signature(parameters, return_annotation=CallToolResult)  # type: ignore[attr-defined]
    # The SDK looks for Resolve here, not in the signature.
    entry.__annotations__ = {p.name: p.annotation for p in parameters if p.annotation is not p.empty}
    return entry

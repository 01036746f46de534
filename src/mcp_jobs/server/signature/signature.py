"""A handler's parameters, by the SDK's rules for tools.

Arguments are stored as they were sent, and validated afresh on each run: dumping validated values
would mask secrets and run validators on their own output.
"""

import difflib
import functools
import inspect
import logging
import traceback
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any

from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ResourceError, ToolError, UnexpectedResourceError, UnexpectedToolError
from mcp.server.mcpserver.utilities.func_metadata import FuncMetadata, func_metadata
from pydantic import BaseModel, ConfigDict, PydanticUserError, TypeAdapter, ValidationError, create_model
from pydantic.fields import FieldInfo
from pydantic_core import PydanticSerializationError, from_json, to_json

from mcp_jobs.handler.context import ContextServices
from mcp_jobs.handler.definition.file_arguments import named_files, with_files_as_json
from mcp_jobs.handler.definition.input_file import InputFile
from mcp_jobs.handler.definition.spec import Arguments
from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.secret_values import SECRET_TYPES, secrets_in, texts_in
from mcp_jobs.model.values.declared import keys_of
from mcp_jobs.model.values.exact import REPAIR
from mcp_jobs.model.values.repairs import identical
from mcp_jobs.model.values.terms import terms_of, terms_used
from mcp_jobs.model.wire import Json
from mcp_jobs.server.signature import rendering
from mcp_jobs.server.signature.annotations import context_parameter, holds, is_resolved, is_upload, job_parameter
from mcp_jobs.server.signature.arguments import Parameter, from_stored, pin_generated_defaults, to_stored
from mcp_jobs.server.signature.context import job_context
from mcp_jobs.server.signature.schemas import job_output_schema

logger = logging.getLogger("mcp_jobs")


class ToolSignature:
    collects_generators = False
    context_class: type = Context
    server: Any = None
    subscriptions: Any = None
    exposed: tuple[type[Exception], ...] = ()

    def __init__(self, fn: Callable[..., Any], structured_output: bool | None = None) -> None:
        self.fn = fn
        self.name = name_of(fn)
        self._structured_output = structured_output
        whole = inspect.signature(fn, eval_str=True)
        self.parameters = dict(whole.parameters)
        self.job_parameter = job_parameter(fn, self.parameters)
        self.parameters.pop(self.job_parameter or "", None)
        self.context_parameter = context_parameter(self.parameters, self.context_class)
        self.parameters.pop(self.context_parameter or "", None)
        self.resolved = {name: _adapter(p) for name, p in self.parameters.items() if is_resolved(p.annotation)}
        self.metadata = self._metadata()
        self._fields = self.metadata.arg_model.model_fields
        by_key = {key: field for name, field in self._fields.items() for key in keys_of(name, field)}
        self._defaults = {
            key: field.default for key, field in by_key.items() if isinstance(field.default, str | int | float | None)
        }
        self._may_generate_defaults = any(
            field.default_factory or field.annotation not in (str, int, float, bool) for field in self._fields.values()
        )
        # The SDK renames a parameter that would shadow a method of BaseModel.
        self._keywords = {
            name: name if name in self.parameters else name.removeprefix("field_") for name in self._fields
        }
        if _wants_aliases(fn):
            self._keywords |= {name: field.alias for name, field in self._fields.items() if field.alias}
        self.secret_names = {
            *(key for key, field in by_key.items() if holds(field.annotation, SECRET_TYPES)),
            *(name for name in self.resolved if holds(self.parameters[name].annotation, SECRET_TYPES)),
        }
        annotations = {name: self.parameters[name].annotation for name in self.resolved}
        annotations |= {key: field.annotation for key, field in by_key.items()}
        self.file_names = {key for key, annotation in annotations.items() if holds(annotation, (InputFile,))}
        self.uploads = [field.alias or name for name, field in self._fields.items() if is_upload(field.annotation)]
        """The parameters for which ChatGPT may send its users' files."""
        self._by_key = {
            key: Parameter(field.annotation, _validator(field), key in self.secret_names)
            for key, field in by_key.items()
        } | {
            name: Parameter(
                self.parameters[name].annotation, functools.partial(_resolved, adapter), name in self.secret_names
            )
            for name, adapter in self.resolved.items()
        }
        self.terms = terms_of({key: parameter.annotation for key, parameter in self._by_key.items()})

    def _metadata(self) -> FuncMetadata:
        skipped = [*self.resolved, self.job_parameter or "", self.context_parameter or ""]
        return func_metadata(self.fn, skip_names=skipped, structured_output=self._structured_output)

    def __reduce__(self) -> tuple[Any, ...]:
        """For an isolated process, which imports `fn`."""
        return type(self), (self.fn, self._structured_output), {"exposed": self.exposed}

    @property
    def output_schema(self) -> Json | None:
        """Of the tool, which may answer with a snapshot or an error too."""
        schema = self.metadata.output_schema
        return schema and job_output_schema(schema)

    def from_caller(self, arguments: Json) -> Json:
        """Only what a caller may set: not a `Resolve` parameter, and nothing unknown."""
        return self.metadata.pre_parse_json(self._settable(arguments))

    def prepare(self, arguments: Json) -> Arguments:
        self._refuse_unknown(arguments)
        try:
            return self._prepare(arguments)
        except JobError as error:
            # Some hosts send a list or an object as JSON in a string.
            parsed = self.metadata.pre_parse_json(self._settable(arguments))
            if error.code != "invalid_arguments" or all(value is arguments[name] for name, value in parsed.items()):
                raise
        return self._prepare(arguments | parsed)

    def _refuse_unknown(self, given: Json) -> None:
        """If a misspelt `dry_run` were dropped, the handler would run with its default."""
        if unknown := [str(name)[:80] for name in given if name not in self._by_key]:
            known = list(self._by_key)
            hint = f"Its parameters are {', '.join(known)}." if known else "It takes no arguments."
            if nearest := difflib.get_close_matches(unknown[0], known, n=1):
                hint = f"Did you mean {nearest[0]!r}?"
            names = ", ".join(map(repr, unknown[:10]))
            raise JobError("invalid_arguments", f"{self.name} has no parameter {names}.", hint)

    def _settable(self, arguments: Json) -> Json:
        return {name: value for name, value in arguments.items() if name in self._by_key and name not in self.resolved}

    def _prepare(self, given: Json) -> Arguments:
        paths: set[str] = set()
        if self.file_names:
            given = given | {
                name: with_files_as_json(given[name], self._by_key[name].validate, paths)
                for name in self.file_names & given.keys()
            }
        stored = to_stored(self.name, given, self._by_key)
        try:  # a copy, as a validator may change what it is given
            model, resolved = self._validate(from_json(to_json(stored)), "Correct them, and call the tool again.")
        except JobError:
            raise
        except Exception:  # the text of a validator's crash is not the caller's to see
            logger.error("A validator of arguments raised:\n%s", self._masked(traceback.format_exc(), stored))
            message = "The arguments could not be checked, and no job was started."
            raise JobError("internal_error", message, "The server's operator can see the details.") from None
        secret_keys = self._secret_keys(stored)
        meant = {
            key: value for key, value in stored.items() if key not in secret_keys and not self._is_default(key, value)
        }
        # An argument that holds a secret may hold much else, which tells calls apart.
        if mixed := {name: stored[name] for name in secret_keys if isinstance(stored[name], dict | list)}:
            redactor = Redactor(secrets_in([model, resolved]))
            meant |= {name: redactor.data(value) for name, value in mixed.items()}
        fingerprint, terms = digest(meant), terms_used(stored, self.terms)
        if self._may_generate_defaults:
            pin_generated_defaults(stored, model)
        secret = {key: stored.pop(key) for key in self._secret_keys(stored)}
        files = named_files([model, resolved], paths) if self.file_names else None
        return Arguments(stored, secret, fingerprint, terms, files)

    def _secret_keys(self, stored: Json) -> list[str]:
        return [key for key in stored if key.removeprefix(REPAIR) in self.secret_names] if self.secret_names else []

    def _is_default(self, key: str, value: object) -> bool:
        default = self._defaults.get(key, ...)
        return value == default and isinstance(value, bool) == isinstance(default, bool)

    def bind(self, stored: Json) -> dict[str, Any]:
        hint = "The tool has changed since the job was started. Start it again."
        model, resolved = self._validate(stored, hint)
        return {self._keywords[name]: value for name, value in vars(model).items()} | resolved

    def context(self, services: ContextServices) -> AbstractAsyncContextManager[object]:
        return nullcontext(job_context(services, self.server, self.subscriptions))

    def render(self, value: Any) -> dict[str, bytes]:
        return rendering.render(self.metadata, value)

    def explain(self, error: BaseException) -> JobError | None:
        if isinstance(error, self.exposed):
            return JobError("tool_error", str(error) or type(error).__name__)
        if isinstance(error, UnexpectedToolError | UnexpectedResourceError):
            return None
        return JobError("tool_error", str(error)) if isinstance(error, ToolError | ResourceError | MCPError) else None

    def _validate(self, stored: Json, hint: str) -> tuple[BaseModel, dict[str, Any]]:
        if missing := [name for name in self.resolved if name not in stored]:
            raise JobError(
                "invalid_arguments", f"The arguments lack {', '.join(missing)}, which a call would have resolved.", hint
            )
        arguments = from_stored(stored, self._by_key)
        try:
            resolved = {name: self._by_key[name].validate(arguments[name]) for name in self.resolved}
            return self.metadata.arg_model.model_validate(arguments), resolved
        except ValidationError as error:
            raise JobError("invalid_arguments", self.describe(error, stored), hint) from None

    def describe(self, error: ValidationError, arguments: Json) -> str:
        """What is wrong with the arguments. A validator's own message may quote a secret."""
        return self._masked(describe_invalid(error), arguments)

    def _masked(self, text: str, arguments: Json) -> str:
        return Redactor(texts_in([arguments.get(name) for name in self.secret_names])).text(text)


def describe_invalid(error: ValidationError) -> str:
    problems = [f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"[:300] for problem in error.errors()[:10]]
    return f"The arguments are not valid. {'; '.join(problems)}"


def _adapter(parameter: inspect.Parameter) -> TypeAdapter[Any]:
    try:
        return TypeAdapter(parameter.annotation)
    except PydanticUserError as error:
        raise TypeError(
            f"The Resolve parameter {parameter.name!r} is stored with the job, so its type must have a JSON form. "
            "Resolve an id or a name instead, and reach shared objects through `job.lifespan_context`."
        ) from error


def _resolved(adapter: TypeAdapter[Any], value: Any) -> Any:
    """JSON data is read as JSON, which a strict type takes where it would refuse the same Python."""
    if isinstance(value, str | int | float | list | dict | None):
        with suppress(PydanticSerializationError):
            if identical(value, from_json(text := to_json(value))):
                return adapter.validate_json(text)
    return adapter.validate_python(value)


def _validator(field: FieldInfo) -> Callable[[Any], Any]:
    """Of one parameter alone. Built on first use, as JSON data needs none."""

    @functools.cache
    def model() -> type[BaseModel]:
        config = ConfigDict(arbitrary_types_allowed=True)
        return create_model("Argument", __config__=config, value=field.rebuild_annotation())

    return lambda value: vars(model()(value=value))["value"]


def name_of(fn: Callable[..., Any]) -> str:
    while isinstance(fn, functools.partial) and not hasattr(fn, "__name__"):
        fn = fn.func
    return getattr(fn, "__name__", type(fn).__name__)


def _wants_aliases(fn: Callable[..., Any]) -> bool:
    """As in the SDK: `@validate_call`, and a generated function of `**kwargs`, get a parameter under its alias."""
    code = getattr(inspect.unwrap(fn), "__code__", None)
    return hasattr(fn, "raw_function") or bool(code and code.co_flags & inspect.CO_VARKEYWORDS)

"""What the importable `mcp_jobs` offers to programs, as JSON data: an entry for each thing that could be lost."""

import contextlib
import importlib
import io
import json
import re
import runpy
import sys
import typing
from enum import EnumType
from pathlib import Path

import fastmcp
import pytest
import typer
from mcp import Client
from pydantic import BaseModel

import mcp_jobs
from mcp_jobs import BlockingJob, Event, InputFile, Job, JobError, JobServer, JobTracker, Limits, Snapshot, Snooze
from mcp_jobs.cli.main import app as command_line
from mcp_jobs.cli.operating.dashboard.app import dashboard_app
from mcp_jobs.fastmcp import attach
from mcp_jobs.giftgenius.app import server as giftgenius
from mcp_jobs.testing import harness
from tests.released.python_names import arms, describe, members

SUBMODULES = ("testing", "fastmcp", "celery", "pydantic_ai", "openai_agents")
MODULES = ["mcp_jobs", *(f"mcp_jobs.{name}" for name in SUBMODULES)]
# Programs are handed these, and never construct them.
HANDED_OUT = {"Job", "BlockingJob", "Harness", "JobRecord", "AttachedJobs"}
JSON_TYPES = {int: "integer", float: "number", bool: "boolean"}


async def surface():
    server, fast = JobServer("surface", log_level="ERROR"), fastmcp.FastMCP("surface")
    attached, jobs_seen = attach(fast), {}

    async def add(a: int, job: Job, b: int = 0) -> int:
        jobs_seen["Job"] = job
        return a + b

    def blocking(job: BlockingJob) -> None:
        jobs_seen["BlockingJob"] = job

    async def take(file: InputFile) -> None: ...

    for jobs in (server, attached):
        jobs.job(widget=True)(add)
        jobs.job(steerable=True)(blocking)
        jobs.job()(take)
    found = dict(exported()) | dict(commands()) | dict(event_schemas()) | dict(words())
    async with harness(server) as driver, Client(server) as client:
        await driver.run("blocking")
        record = await driver.run("add", {"a": 1})
        objects = {"server": server, "server.jobs": server.jobs, "attach()": attached, **jobs_seen}
        objects |= {"Harness": driver, "JobRecord": record, **values_handed_out(record)}
        found |= {name: entry for role, value in objects.items() for name, entry in members(role, value)}
        found |= await listed("JobServer", client)
    async with harness(attached), fastmcp.Client(fast) as client:
        found |= await listed("FastMCP", client.session)
    async with harness(giftgenius), Client(giftgenius) as client:
        found |= await listed("GiftGenius", client)
    apps = {"JobServer": server.streamable_http_app(), "FastMCP": fast.http_app(), "dashboard": dashboard_app(None, "")}
    return found | dict(routes(apps))


def exported():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield f"python {path}", describe(value, constructed=name not in HANDED_OUT)
            if isinstance(value, type) and name not in HANDED_OUT:
                yield from members(path, value)


def words():
    """Names that exist only as text in the source: keys of `_meta`, environment variables and error codes."""
    source = "".join(path.read_text("utf-8") for path in Path(mcp_jobs.__file__).parent.rglob("*.py"))
    for pattern in (r'"(mcp-jobs/\w+)"', r'"(MCP_JOBS_\w+)"', r'JobError\(\s*"(\w+)"'):
        yield from ((f"word {word}", {}) for word in re.findall(pattern, source))


def values_handed_out(record):
    """By their role, since the names of their classes are not public."""
    tracker, created = JobTracker(), record.events[0]
    tracker.apply("notifications/job/created", created.to_wire())
    found = {"JobError()": JobError("code", "Words."), "Snooze()": Snooze(1), "Limits()": Limits()}
    found["JobTracker()[id]"] = tracker[created.job_id]
    models = [Event]
    for model in models:
        models += [subclass for subclass in model.__subclasses__() if subclass.__module__.startswith("mcp_jobs.")]
        found |= {f"Event({kind})": model for kind in arms(model.model_fields["type"].annotation) if "'" in kind}
    for name, field in Snapshot.model_fields.items():
        parts = [field.annotation]
        for part in parts:
            parts += getattr(part, "__args__", ())
            if isinstance(part, type) and issubclass(part, BaseModel):
                found[f"Snapshot.{name}"] = part
    return found


async def listed(name, client):
    found = {}
    for tool in (await client.list_tools()).tools:
        found[f"tool {name} {tool.name}"] = {"takes": tool.input_schema, "gives": tool.output_schema or {}}
    for template in (await client.list_resource_templates()).resource_templates:
        found[f"resource {name} {template.uri_template}"] = {}
    for resource in (await client.list_resources()).resources:
        found[f"resource {name} {resource.uri}"] = {}
    return found | {f"extension {name} {identifier}": {} for identifier in client.server_capabilities.extensions or ()}


def printed_by(module, *arguments):
    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.redirect_stdout(io.StringIO()) as output,
        contextlib.suppress(SystemExit),
    ):
        patch.setattr(sys, "argv", [module, *arguments])
        runpy.run_module(module, run_name="__main__")
    return output.getvalue()


def event_schemas():
    for kind, schema in json.loads(printed_by("mcp_jobs.cli", "schema")).items():
        yield f"event {kind}", {"gives": schema}
    yield "wire Snapshot", {"gives": Snapshot.model_json_schema(mode="serialization")}


def commands():
    """A command's flags and arguments are written as the JSON Schema of what it takes."""
    group = typer.main.get_command(command_line)
    context = typer.Context(group)
    for name in group.list_commands(context):
        properties, required, position = {}, [], 0
        for parameter in group.get_command(context, name).params:
            spellings = [*parameter.opts, *parameter.secondary_opts]
            if parameter.param_type_name == "argument":
                spellings = [f"argument {(position := position + 1)}"]
            properties |= dict.fromkeys(spellings, _parameter_schema(parameter))
            required += spellings[:1] * parameter.required
        yield f"command mcp-jobs {name}", {"takes": {"properties": properties, "required": required}}
    for flag in re.findall(r"\[(--[\w-]+)", printed_by("mcp_jobs.giftgenius", "--help")):
        yield f"command giftgenius {flag}", {}


def _parameter_schema(parameter):
    kind = parameter.type_descriptor.annotation
    kind = typing.get_args(kind)[0] if parameter.multiple else kind
    schema = {
        "type": JSON_TYPES.get(kind, "string"),
        "enum": [choice.value for choice in kind] if isinstance(kind, EnumType) else None,
        "minimum": parameter.min,
        "maximum": parameter.max,
        "default": parameter.default if isinstance(parameter.default, str | int | float) else None,
    }
    schema = {keyword: value for keyword, value in schema.items() if value is not None}
    return {"anyOf": [schema, {"type": "array", "items": schema}]} if parameter.multiple else schema


def routes(apps):
    for name, app in apps.items():
        for route in app.routes:
            if not route.path.endswith((".js", ".css", ".svg")):  # only the dashboard's own page asks for these
                for method in getattr(route, "methods", None) or ["ANY"]:
                    yield f"route {name} {method} {re.sub(r'{.*?}', '{}', route.path)}", {}

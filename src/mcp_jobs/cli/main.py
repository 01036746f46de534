"""The `mcp-jobs` command: only its list of subcommands."""

import io
import json
import sys

import typer

from mcp_jobs.cli import wrap
from mcp_jobs.cli.demo.command import demo
from mcp_jobs.cli.operating import commands
from mcp_jobs.cli.preview.command import preview
from mcp_jobs.cli.worker import worker
from mcp_jobs.model.events import event_schemas

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def describe() -> None:
    """Durable background jobs and job events for MCP servers."""


app.add_typer(wrap.app)
app.command()(demo)
app.command()(preview)
app.command()(worker)
for name, command in commands.COMMANDS.items():
    app.command(name, rich_help_panel="Look after jobs")(command)


@app.command()
def schema() -> None:
    """Print the JSON Schema of each event, keyed by its type."""
    print(json.dumps(event_schemas(), indent=2))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a letter still gets its table
    app(prog_name="mcp-jobs")

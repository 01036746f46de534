"""The `mcp-jobs` command: only its list of subcommands.

The MCP SDK takes most of a second to import, so a subcommand is imported only when it is asked for.
"""

import io
import json
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup


def _operating(app: typer.Typer) -> None:
    from mcp_jobs.cli.operating import adopting, answering, commands

    further: dict[str, Callable[..., None]] = {"answer": answering.answer, "adopt": adopting.adopt}
    for name, command in (commands.COMMANDS | further).items():
        app.command(name, rich_help_panel="Look after jobs")(command)


def _installing(app: typer.Typer) -> None:
    from mcp_jobs.cli.install.commands import install, uninstall

    for command in (install, uninstall):
        app.command(rich_help_panel="Give jobs to the servers that you use")(command)


def _serving(app: typer.Typer) -> None:
    from mcp_jobs.cli import wrap
    from mcp_jobs.cli.demo.command import demo
    from mcp_jobs.cli.preview.command import preview
    from mcp_jobs.cli.worker import worker

    app.add_typer(wrap.app)
    for command in (demo, preview, worker, schema):
        app.command()(command)


def schema() -> None:
    """Print the JSON Schema of each event, keyed by its type."""
    from mcp_jobs.model.events import event_schemas

    print(json.dumps(event_schemas(), indent=2))


_FAMILIES: list[Callable[[typer.Typer], None]] = [_operating, _installing, _serving]  # the SDK's users come last


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        self._load(until=None)
        return list(self.commands)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        self._load(until=cmd_name)
        return self.commands.get(cmd_name)

    def _load(self, until: str | None) -> None:
        for add_family in _FAMILIES:
            if until in self.commands:
                return
            family = typer.Typer()
            add_family(family)
            self.commands.update(typer.main.get_group(family).commands)


app = typer.Typer(cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"mcp-jobs {version('mcp-jobs')}")
        raise typer.Exit


@app.callback()
def describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Durable background jobs and job events for MCP servers."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a letter still gets its table
    app(prog_name="mcp-jobs")

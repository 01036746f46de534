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

from mcp_jobs.cli.helping import MEANT, Command, write_parameters

Commands = dict[str, Callable[..., None]]


def _installing() -> Commands:
    from mcp_jobs.cli.install.commands import install, uninstall
    from mcp_jobs.cli.wrap import wrap

    return {"install": install, "uninstall": uninstall, "wrap": wrap}


def _operating() -> Commands:
    from mcp_jobs.cli.operating import adopting, answering, commands

    return commands.COMMANDS | {"answer": answering.answer, "adopt": adopting.adopt}


def _serving() -> Commands:
    from mcp_jobs.cli.demo.command import demo
    from mcp_jobs.cli.preview.command import preview
    from mcp_jobs.cli.worker import worker

    return {"demo": demo, "preview": preview, "worker": worker, "schema": schema}


def schema() -> None:
    """Print the JSON Schema of each event, keyed by its type."""
    from mcp_jobs.model.events import event_schemas

    print(json.dumps(event_schemas(), indent=2))


_HEADINGS = {
    _installing: "Give jobs to the servers that you use",
    _operating: "Look after jobs",
    _serving: "Write and run your own server",
}
_ORDER_OF_LOADING = (_operating, _installing, _serving)  # the SDK's users come last
_SETTINGS = {"wrap": {"allow_interspersed_args": False}}  # the words after its command are that command's


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        self._load(until=None)
        return list(self.commands)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in MEANT:
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {MEANT[cmd_name]!r}?")
        self._load(until=cmd_name)
        return self.commands.get(cmd_name)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        self._load(until=None)
        for family, heading in _HEADINGS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in family()])
        write_parameters(self.get_params(ctx), formatter)

    def _load(self, until: str | None) -> None:
        for family in _ORDER_OF_LOADING:
            if until in self.commands:
                return
            group = typer.Typer(rich_markup_mode=None)
            for name, command in family().items():
                group.command(name, cls=Command, context_settings=_SETTINGS.get(name))(command)
            self.commands.update(typer.main.get_group(group).commands)


app = typer.Typer(
    cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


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

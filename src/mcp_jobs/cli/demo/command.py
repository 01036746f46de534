"""`mcp-jobs demo`: runs GiftGenius on a file, and shows the gifts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mcp_jobs import JobError
from mcp_jobs.model.wire import Json

if TYPE_CHECKING:
    from mcp_jobs.giftgenius.table import Layout

SAMPLE_EMPLOYEES = 2000


def demo(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Employees, as CSV or .xlsx. By default, 2,000 made-up ones."),
    ] = None,
    budget: Annotated[str, typer.Option(metavar="N", help="The most for a gift, unless a row has its own.")] = "50",
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write every gift to this file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result alone, as JSON.")] = False,
    crash: Annotated[bool, typer.Option("--crash", help="Kill the server in mid-job, and see the job go on.")] = False,
    web: Annotated[bool, typer.Option("--web", help="Open the job's widget in a browser instead.")] = False,
    name_column: Annotated[str, typer.Option(metavar="HEADER", help="The column that has the names.")] = "",
    interests_column: Annotated[str, typer.Option(metavar="HEADER", help="The column that has the interests.")] = "",
    dislikes_column: Annotated[str, typer.Option(metavar="HEADER", help="A column of unwanted things.")] = "",
) -> None:
    """Find gifts for a table of employees, as a job on a real MCP server."""
    # Imported here, so that the other commands start without them.
    import anyio

    from mcp_jobs.cli.demo import screen
    from mcp_jobs.cli.demo.run import run_job
    from mcp_jobs.giftgenius.columns import employee_layout
    from mcp_jobs.giftgenius.report import to_csv

    if web and (out or as_json or crash):
        raise typer.BadParameter("It does not go with --out, --json or --crash.", param_hint="--web")
    try:
        layout = employee_layout(name_column, interests_column, dislikes_column)
        named = {"name_column": name_column, "interests_column": interests_column, "dislikes_column": dislikes_column}
        arguments = {"csv": _employees(file, layout), "budget": _amount(budget), **named}
        if web:
            _open_in_browser(arguments, layout)
            return
        if out:
            _check_output(out, file)
        with screen.JobBar() as bar:
            report = anyio.run(run_job, arguments, bar, crash)
        if as_json:
            typer.echo(report.model_dump_json().encode())
        else:
            screen.show_report(report, suggest_out=not out)
        if out:
            _write(out, to_csv(report))
            screen.note(f"Wrote {out}.")
    except JobError as error:
        screen.show_error(error)
        raise typer.Exit(1) from None


def _open_in_browser(arguments: Json, layout: "Layout") -> None:
    from mcp_jobs.cli.preview.command import run_preview
    from mcp_jobs.cli.preview.forms import Presets, Upload
    from mcp_jobs.giftgenius.table import as_csv

    words = "Your own table, as CSV or .xlsx. It takes the place of the text above."
    upload = Upload("csv", lambda data: as_csv(data, layout), ".csv,.tsv,.txt,.xlsx", words)
    run_preview("mcp_jobs.giftgenius.app:server", Presets(arguments, {"file": upload}))


def _employees(file: Path | None, layout: "Layout") -> str:
    from mcp_jobs.giftgenius.sample import sample_employees
    from mcp_jobs.giftgenius.table import as_csv

    if file is None:
        return sample_employees(SAMPLE_EMPLOYEES)
    try:
        return as_csv(file.read_bytes(), layout)
    except OSError as error:
        raise JobError("unreadable_file", f"{file} cannot be read: {error.strerror}.", "Check the path.") from None


def _amount(budget: str) -> float:
    from mcp_jobs.giftgenius.money import parse_amount

    try:
        return parse_amount(budget)
    except ValueError as problem:
        raise JobError("invalid_arguments", f"The budget {problem}.") from None


def _check_output(out: Path, file: Path | None) -> None:
    if out.is_dir() or not out.parent.is_dir():
        raise JobError("unwritable_file", f"{out} is not a file in an existing folder.", "Give --out another path.")
    if file and out.exists() and out.samefile(file):
        raise JobError("unwritable_file", f"{out} is the file of employees itself.", "Give --out another path.")


def _write(out: Path, text: str) -> None:
    try:
        out.write_text(text, "utf-8-sig", newline="")  # without the mark, Excel misreads every accent
    except OSError as error:
        message = f"{out} cannot be written: {error.strerror}."
        raise JobError("unwritable_file", message, "Close it if it is open, or give --out another path.") from None

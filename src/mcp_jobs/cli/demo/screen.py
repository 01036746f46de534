"""What the demo shows. Progress and notes go to standard error, so that standard output is the result alone."""

from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn
from rich.table import Table
from rich.text import Text

from mcp_jobs import JobError
from mcp_jobs.giftgenius.report import GiftReport
from mcp_jobs.giftgenius.text import tidy
from mcp_jobs.model import events

SHOWN_EMPLOYEES = 10
SHOWN_SKIPPED = 10
SHOWN_UNCLEAR = 10

_stderr = Console(stderr=True)


class JobBar:
    """One progress bar for one job, moved by its events. Without a terminal, a line for each stage."""

    def __init__(self) -> None:
        self._progress = Progress(
            SpinnerColumn("line" if _stderr.options.ascii_only else "dots"),
            TextColumn("{task.description:<36}", markup=False),
            BarColumn(bar_width=None),
            TaskProgressColumn(),
            TextColumn("{task.fields[eta]:<9}", style="cyan"),
            console=_stderr,
            disable=not _stderr.is_terminal,
        )
        self._stage = "Starting the server"
        self._task = self._progress.add_task(self._stage, total=100, eta="")

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._progress.live.transient = error_type is not None
        if not self._progress.disable:
            self._progress.stop()

    def show(self, event: events.Event) -> None:
        match event:
            case events.Progress(percentage=percentage, stage=stage, eta_seconds=seconds):
                if self._progress.disable and stage != self._stage:
                    note(f"{percentage:3}% {stage}")
                self._stage = stage
                eta = f"ETA {seconds} s" if seconds else ""
                self._progress.update(self._task, completed=percentage, description=stage, eta=eta)
            case events.Retrying(attempt=attempt, code=code):
                note(f"The job goes on from its last finished step: attempt {attempt}, after {code}.", "yellow")
                self._progress.update(self._task, description=self._stage)
            case events.SystemWarning(message=message):
                note(f"Warning: {message}", "yellow")
            case events.Completed():
                self._progress.update(self._task, completed=100, description="Done", eta="")

    def server_killed(self, percentage: int) -> None:
        note(f"Killed the server at {percentage}%. Starting it again.", "red")
        self._progress.update(self._task, description="Waiting for the new server", eta="")


def note(text: str, style: str = "") -> None:
    _stderr.print(Text(tidy(text), style), soft_wrap=True)


def show_error(error: JobError) -> None:
    note(f"Error: {error.message}", "bold red")
    if error.hint:
        note(f"Hint: {error.hint}")


def show_report(report: GiftReport, *, suggest_out: bool) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("Employee", "Gift", "Price", "Because of"):
        table.add_column(title, justify="right" if title == "Price" else "left", overflow="fold")
    for person in report.employees[:SHOWN_EMPLOYEES]:
        who = [Text(person.name, "bold"), Text(person.department, "dim"), Text()]
        rows = [
            [Text(gift.name), Text(f"{gift.price:,.2f}"), Text(", ".join(gift.matched)) or Text("general", "dim")]
            for gift in person.gifts
        ] or [[Text("Wants no gift" if person.declined else "Nothing within budget", "yellow")]]
        for label, row in zip(who, rows, strict=False):
            table.add_row(label, *row)

    console = Console()
    console.print(table)
    if len(report.employees) > SHOWN_EMPLOYEES:
        rest = f"… and {len(report.employees) - SHOWN_EMPLOYEES:,} more."
        console.print(Text(rest + (" For all of them, add --out gifts.csv or --json." if suggest_out else ""), "dim"))
    for skipped in report.skipped[:SHOWN_SKIPPED]:
        console.print(Text(f"Skipped row {skipped.row}. {skipped.reason}", "yellow"), soft_wrap=True)
    for person in [person for person in report.employees if person.review][:SHOWN_UNCLEAR]:
        console.print(Text(f"{person.name} needs a look: {person.review}", "yellow"), soft_wrap=True)
    if report.columns:
        console.print(Text(report.columns.about_used(), "dim"), soft_wrap=True)
    console.print(Text(report.summary(), "bold green"), soft_wrap=True)

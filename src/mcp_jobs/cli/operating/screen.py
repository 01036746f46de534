"""What the operator's commands print for people. All text goes through `_text`, which keeps users' text inert."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from mcp_jobs.cli.operating import wording
from mcp_jobs.cli.operating.wording import clipped, duration, event_line, printable, status_line
from mcp_jobs.ledger.operator.owners import name_and_issuer
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.wire import Json

_COLOURS = {
    **dict.fromkeys(["completed", "delivered"], "green"),
    **dict.fromkeys(["failed", "abandoned", "expired", "silent"], "red"),
    **dict.fromkeys(["waiting", "retrying", "warning", "input_required", "skipped"], "yellow"),
    **dict.fromkeys(["canceled", "cancel_requested"], "magenta"),
    "running": "blue",
}
_LONGEST_TYPE = len("job.cancel_requested")
_ROOM_TO_WRAP = 24  # with fewer columns left, the terminal wraps the line itself

Cell = str | Text

_console = partial(Console, soft_wrap=True)


def note(message: str) -> None:
    _console(stderr=True).print(_text(message, "dim"))


def show_error(error: JobError) -> None:
    _console(stderr=True).print(_text("Error:", "bold red"), _text(in_words(error)))


def show_faults(faults: dict[str, JobError]) -> None:
    for line in fault_lines(faults):
        _console(stderr=True).print(_text("Warning:", "bold yellow"), _text(line))


def fault_lines(faults: dict[str, JobError]) -> list[str]:
    return [f"The jobs in {path} are left out. {in_words(fault)}" for path, fault in faults.items()]


def show_jobs(jobs: list[Json], now: float, *, with_server: bool = False) -> None:
    """A job a line. A column that says the same of every job is left out, so that the reason has room."""
    varied = [name for name in ("server", "owner") if len({job.get(name) for job in jobs}) > 1]
    varied = ["server", *varied] if with_server and "server" not in varied else varied
    rows = [
        [
            job["jobId"],
            clipped(job["tool"], 40),
            _status(job["status"]),
            *(
                clipped(job["server"] if name == "server" else name_and_issuer(job.get("owner"))[0], 40)
                for name in varied
            ),
            duration(now - _time(job["createdAt"]).timestamp()),
            ("(retried) " if "retriedAs" in job else "") + _detail(job, 200),
        ]
        for job in jobs
    ]
    _table(rows, ["id", "tool", "status", *varied, "age", "detail"], crop=True)


def show_event(event: Json) -> None:
    _table([_event_row(event)])


def show_story(job: Json, now: float, wrapped_log: str | None = None) -> None:
    """The reason for a failure comes last, where the terminal stops."""
    _console().print(_text(job["jobId"], "bold"), _status(job["status"]))
    _table([[_text(name, "dim"), value] for name, value in _facts(job, now).items() if value], indent=2)
    _section("Questions", [[line] for question in job["openQuestions"] for line in _question_lines(question)], 0)
    _section("Children", _tree_rows(job["jobId"], job["children"]) if "children" in job else [], 0)
    events = _with_texts_joined(job["events"])
    _section("Timeline", map(_event_row, events), job["sequence"] - len(job["events"]) + len(events))
    _section("Steps", map(_step_row, job["steps"]), job["stepCount"])
    _section("Files", ([file["name"], f"{file['size']:,} bytes", file["uri"]] for file in job.get("files", ())), 0)
    error = job.get("error", {})
    _section("Attempts", (_attempt_row(attempt, error) for attempt in job["attempts"]), job["attempt"])
    _section("Webhook deliveries", map(_delivery_row, job["deliveries"]), 0)
    for title, text in {
        **{f"Text: {printable(key)}": text for key, text in job.get("texts", {}).items()},
        "The cleanup was given up": job.get("cleanupFailure"),
        "Error": error and f"{error['code']}: {error['message']}\n{error.get('hint', '')}",
        wording.traceback_title(job): job.get("traceback"),
        "The server's own log": error and wrapped_log and wording.WHERE_ERRORS_GO.format(wrapped_log),
    }.items():
        _section(title, [[line] for line in (text or "").rstrip().split("\n") if text], 0)


def show_stats(stats: Json) -> None:
    several = len(stats["servers"]) > 1
    for notice in wording.notices(stats):
        _console().print(_text(notice, "red"), end="\n\n")

    def row(name: Cell, tally: Json) -> list[Cell]:
        counts = [_text(f"{n:,}", _COLOURS.get(status, "") if n else "dim") for status, n in tally["counts"].items()]
        times = [duration(tally[time]) if time in tally else "-" for time in ("meanSeconds", "longestSeconds")]
        return [name, *counts, *times, ""]

    rows = [row(f"{tool['server']}/{tool['tool']}" if several else tool["tool"], tool) for tool in stats["tools"]]
    headings = ["tool", *stats["counts"], "mean", "longest", ""]
    _table([*rows, row(_text("all", "bold"), stats)], headings, numbers=True)
    queue = stats["queue"]
    waiting = queue["length"] and f"{queue['length']:,} waiting, the oldest for {duration(queue['oldestSeconds'])}"
    slots = (
        [[f"{stats['slots']['inUse']:,} of {stats['slots']['total']:,} slots in use"]]
        if stats["slots"]["total"]
        else []
    )
    _section("Queue", [[waiting or "empty"], *slots], 0)
    workers: list[list[Cell]] = [
        [w["worker"], _status("silent" if w["silent"] else "running"), f"holds {w['jobs']:,}", ", ".join(w["tools"])]
        for w in stats["workers"]
    ]
    is_unserved = waiting and not any(process["slots"] for process in stats["processes"])
    _section("Busy workers", workers or [["none. Is the server running?" if is_unserved else "none"]], 0)
    _section("Processes", [_process_row(process, several) for process in stats["processes"]] or [["none"]], 0)
    keys = [
        [key["key"], f"held by {key['holder']}", key["tool"], f"{key['inLine']:,} in line"] for key in stats["keys"]
    ]
    _section(
        "Exclusive keys" + (f" ({len(keys)} of {stats['keyCount']:,})" if len(keys) < stats["keyCount"] else ""),
        keys,
        0,
    )
    _section("Schedules", [_schedule_row(schedule, several) for schedule in stats["schedules"]], 0)


def show_health(health: Json) -> None:
    console = _console()
    if health["healthy"]:
        console.print(_text("Healthy:", "green"), "no job waits for a process that is missing.")
    for each in health["problems"]:
        jobs = f"{wording.counted(each['jobs'], 'job')} of {each['server']}/{each['tool']}"
        reason = f"{wording.HOLDUPS[each['holdup']]} ({each['holdup']})"
        console.print(_text("Unhealthy:", "red"), _one_line(f"{jobs} cannot run. {reason}."))
    for each in health["pauses"]:
        console.print(_one_line(f"{each['server']}/{each['tool']} has been paused since {_moment(each['since'])}."))


def _schedule_row(schedule: Json, with_server: bool) -> list[Cell]:
    return [
        f"{schedule['server']}/{schedule['tool']}" if with_server else schedule["tool"],
        f"{schedule['cron']} {schedule['tz']}",
        "skipped until its last job ends" if schedule.get("skipping") else f"next at {_moment(schedule['nextAt'])}",
        f"last: {schedule['lastJob']} {schedule['lastStatus']}" if "lastJob" in schedule else "",
    ]


def _detail(job: Json, length: int = wording.LONGEST_TEXT) -> str:
    """A stall comes first, as a narrow terminal cuts the end."""
    line, holdup, words = (
        clipped(status_line(job), length),
        wording.holdup_words(job),
        wording.wake_words(job),
    )
    line += f" ({words} {_moment(job['wakesAt'])})" if words else ""
    return line if not holdup else f"{holdup}. {line}" if wording.is_stalled(job) else f"{line}. {holdup}."


def _question_lines(question: Json) -> list[str]:
    asker = f" Asked by {question['jobId']}." if "jobId" in question else ""
    terms = f"{wording.who_answers(question)} It lapses at {_moment(question['expiresAt'])}.{asker}"
    details = [*wording.field_lines(question), terms]
    return [f"{question['key']}: {clipped(question['message'])}", *(f"  {clipped(line)}" for line in details)]


def _tree_rows(parent_id: str, children: Json, margin: str = "") -> Iterator[list[Cell]]:
    for child in children["jobs"]:
        detail = f"{child['arguments']}  {_detail(child, 200)}"
        yield [margin + child["jobId"], clipped(child["tool"], 40), _status(child["status"]), detail]
        if "children" in child:
            yield from _tree_rows(child["jobId"], child["children"], margin + "  ")
    if left_out := sum(children["counts"].values()) - len(children["jobs"]):
        yield [_text(f"{margin}and {left_out:,} more", "dim"), "", "", _text(f"list --parent {parent_id}", "dim")]


def _process_row(process: Json, with_server: bool) -> list[Cell]:
    return [
        f"pid {process['pid']} on {process['host']}",
        f"{process['server']}/{process['kind']}" if with_server else process["kind"],
        _status("silent" if process["silent"] else "running"),
        f"{process['slotsInUse']:,} of {process['slots']:,} slots" if process["slots"] else "no slots",
        f"since {_moment(process['startedAt'])}",
        f"log: {process['log']}" if "log" in process else f"in {process['folder']}",
    ]


def _facts(job: Json, now: float) -> dict[str, str | None]:
    created, ended = _time(job["createdAt"]), "endedAt" in job and _time(job["endedAt"])
    reports = "worker" in job and any(event["type"] not in ("job.created", "job.started") for event in job["events"])
    return {
        "Tool": job["tool"],
        "Server": job["server"],
        "Owner": job.get("owner", "(anonymous)"),
        "Created": f"{created:%Y-%m-%d %H:%M:%S %Z}, {duration(now - created.timestamp())} ago",
        "Took": duration((ended - created).total_seconds()) if ended else None,
        "Summary" if ended else "Now": None if "error" in job else _detail(job),
        "Last report": f"{duration(now - _time(job['updatedAt']).timestamp())} ago" if reports else None,
        "Child of": " > ".join(f"{ancestor['tool']} {ancestor['jobId']}" for ancestor in job["ancestors"]),
        "Children": ", ".join(f"{n:,} {status}" for status, n in job.get("children", {}).get("counts", {}).items()),
        "Key": job.get("exclusive"),
        "Key held by": "this job" if job.get("keyHolder") == job["jobId"] else job.get("keyHolder"),
        "Worker": job.get("worker"),
        "Folder": job.get("folder"),
        "Cleanup": job.get("cleanup"),
        "Retry of": job.get("retryOf"),
        "Retried as": job.get("retriedAs"),
        "Arguments": job.get("arguments"),
        "Result": None if "error" in job else job.get("result"),
    }


def _with_texts_joined(events: list[Json]) -> list[Json]:
    """Between two other events, the fragments that continue a text become one event."""
    joined: list[Json] = []
    open_texts: dict[str, Json] = {}
    for event in events:
        if event["type"] != "job.text":
            open_texts.clear()
            joined.append(event)
        elif (start := open_texts.get(event["key"])) and event["offset"] == start["offset"] + len(start["text"]):
            start["text"] += event["text"]
        else:
            open_texts[event["key"]] = start = dict(event)
            joined.append(start)
    return joined


def _event_row(event: Json) -> list[Cell]:
    kind = _text(event["type"].ljust(_LONGEST_TYPE), _COLOURS.get(event["type"].partition(".")[2], ""))
    until = wording.pause_end(event)
    return [_clock(event["timestamp"]), kind, event_line(event) + (f" (until {_moment(until)})" if until else "")]


def _step_row(step: Json) -> list[Cell]:
    key = clipped(step["key"], 60) + (" (cleanup)" if "byCleanup" in step else "")
    took = duration((_time(step["endedAt"]) - _time(step["startedAt"])).total_seconds())
    return [_clock(step["endedAt"]), key, took, clipped(step["value"], 100)]


def _attempt_row(attempt: Json, error: Json) -> list[Cell]:
    """The message of the job's own error has its section below."""
    message = "" if attempt.get("message") == error.get("message") else attempt.get("message", "")
    ended = _clock(attempt["endedAt"]) if "endedAt" in attempt else ""
    return [ended, f"#{attempt['attempt']}", _status(attempt["outcome"]), clipped(message)]


def _delivery_row(delivery: Json) -> list[Cell]:
    detail = f"{delivery['url']}, tries: {delivery['attempts']} {delivery.get('error', '')}"
    return [_clock(delivery["createdAt"]), delivery["type"], _status(delivery["state"]), detail]


def _section(title: str, rows: Iterable[Sequence[Cell]], total: int) -> None:
    if rows := list(rows):
        left_out = f"({len(rows):,} of {total:,}; --json has all)" if len(rows) < total else ""
        _console().print(_text(f"\n{title}", "bold") + _text(left_out and f" {left_out}", "dim"))
        _table(rows, indent=2)


def _table(
    rows: Sequence[Sequence[Cell]],
    headings: Sequence[str] = (),
    *,
    indent: int = 0,
    crop: bool = False,
    numbers: bool = False,
) -> None:
    """Only the last column ever gives way, and only in a terminal: an id is never cut, nor a line in a pipe.

    rich's own table would squeeze every column, and takes seconds over a few thousand rows.
    """
    console = _console()
    top = [[_text(heading.upper(), "dim") for heading in headings]] if headings else []
    table = top + [[cell if isinstance(cell, Text) else _one_line(cell) for cell in row] for row in rows]
    widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*table, strict=True)][:-1]
    start = indent + sum(widths) + 2 * len(widths)
    room, lines = console.width - start, []
    for *cells, last in table:
        for place, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            cell.align("right" if numbers and place else "left", width)
        if console.is_terminal and crop:
            last.truncate(max(room, _ROOM_TO_WRAP), overflow="ellipsis")
        elif console.is_terminal and cells and room >= _ROOM_TO_WRAP:
            last = Text("\n" + " " * start).join(last.wrap(console, room, overflow="fold"))
        lines.append(Text(" " * indent) + Text("  ").join([*cells, last]))
        lines[-1].rstrip()
    console.print(Text("\n").join(lines))


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))


def _one_line(text: str, style: str = "") -> Text:
    """A line break could pass for the next row."""
    return _text(text.replace("\n", "\\n").replace("\t", " "), style)


def _status(status: str) -> Text:
    return _one_line(clipped(status, 40), _COLOURS.get(status, ""))


def _time(timestamp: str) -> datetime:
    return datetime.fromisoformat(timestamp).astimezone()


def _moment(timestamp: str) -> str:
    time = _time(timestamp)
    return f"{time:%H:%M:%S}" if time.date() == datetime.now().date() else f"{time:%Y-%m-%d %H:%M:%S}"


def _clock(timestamp: str) -> Text:
    time = _time(timestamp)
    day = "" if time.date() == datetime.now().date() else f"{time:%m-%d} "
    return _text(day + time.time().isoformat("milliseconds"), "dim")

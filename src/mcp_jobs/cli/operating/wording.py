"""Jobs and events in a line of words each, for the terminal and the dashboard alike."""

import re
from collections.abc import Iterator

from mcp_jobs.ledger.environments import in_words
from mcp_jobs.ledger.operator.operator import BY_OPERATOR
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.forms.words import has_unseen_rule, rule_of
from mcp_jobs.model.wire import Json

LONGEST_TEXT = 2000
WHERE_ERRORS_GO = "While the host is open, the server's stderr goes to the host's MCP log. Otherwise it goes to\n{}"
ONLY_ASKED = "A wrapped server is only asked to stop, and may still finish its work."

HOLDUPS = {
    "paused": "Its tool is paused",
    "worker_gone": "Its worker has died or frozen",
    "no_process": "No server is running",
    "no_worker": "No running process takes jobs",
    "no_tool": "No running worker has this tool",
    "other_environment": "It was started with other environment variables. See `mcp-jobs adopt`",
    "other_folder": "No worker runs in its folder",
    "old_code": "The running code lacks one of its arguments",
    "overruns": "Canceled or timed-out threads hold slots",
    "slots_full": "All slots are in use",
    "engine": "No Celery worker has taken it yet",
    "limit": "Its tool or its owner is at its limit",
}
_UNFINISHED = ("pending", "running", "waiting")
_PASSING_HOLDUPS = ("slots_full", "engine", "limit")

# Control characters but tab and newline, and the marks that reverse or break the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text with its escapes spelled out, so that it cannot drive a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def clipped(text: str, length: int = LONGEST_TEXT) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def duration(seconds: float) -> str:
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        if seconds >= size:
            return f"{seconds / size:.{0 if seconds >= 10 * size else 1}f} {unit}"
    return f"{max(seconds, 0) * 1000:.0f} ms"


def status_line(job: Json) -> str:
    """What the job is doing, or how it ended."""
    if error := job.get("error"):
        return str(job.get("cause") or f"{error['code']}: {error['message']}")
    if "endedAt" in job:
        return _for_operator(job.get("summary") or job.get("message") or "")
    if job.get("cancelRequested"):
        return "Being canceled"
    if "questions" in job:
        return _asking(job["questions"])
    if job.get("queued"):
        return "Queued for a worker"
    if line := job.get("inLine"):
        return f"In line for the key {job['exclusive']}" if line == "key" else "In line for room in its parent's map"
    if "waitingFor" in job:
        return _waiting(job["waitingFor"], job)
    if "wakesAt" in job and job["status"] == "pending":
        return "Not due yet"
    return _progress(job) if job["percentage"] or job.keys() & {"stage", "message", "total"} else "No progress reported"


def _for_operator(text: str) -> str:
    """The caller is told that an operator canceled the job. Here the reader is that operator."""
    return "Canceled from the command line or the dashboard." if text == BY_OPERATOR else text


def wake_words(job: Json) -> str | None:
    """What happens at `wakesAt`. Each view adds the time, in its reader's zone."""
    if "wakesAt" not in job or "endedAt" in job:
        return None
    if "waitingFor" in job:
        return "wakes at" if job["waitingFor"] == "sleep" else "waits at most until"
    return "starts at" if job["status"] == "pending" else "runs again at"


def holdup_words(job: Json) -> str | None:
    if (words := _reason_in_words(job)) and "heldUpBy" in job:
        return f"The key's holder, {job['heldUpBy']}, is held up: {words[0].lower()}{words[1:]}"
    return words


def _reason_in_words(job: Json) -> str | None:
    if names := job.get("differingVariables"):
        return f"It was started with other environment variables ({in_words(names)}). See `mcp-jobs adopt`"
    return HOLDUPS.get(job.get("holdup", ""))


def is_stalled(job: Json) -> bool:
    """Whether the job will stand still until someone acts."""
    return "holdup" in job and job["holdup"] not in _PASSING_HOLDUPS


def traceback_title(job: Json) -> str:
    """Only a crash and a `JobError` leave a traceback, so an end of another kind shows an older one."""
    code = job.get("error", {}).get("code")
    is_of_the_end = code and code not in ("timeout", "worker_lost")
    return "Traceback" if is_of_the_end else "Latest traceback" if code else "Traceback of an earlier attempt"


def who_answers(question: Json) -> str:
    others = {
        "app": "Only the app may answer.",
        "user": "A person or the server's code may answer. A model may not.",
    }
    return others.get(question["by"], "The caller or the app may answer.")


def field_lines(question: Json) -> list[str]:
    lines, schema = [], question["schema"]
    for name, field in schema.get("properties", {}).items():
        kind = [field.get("format") or field.get("type"), "required" if name in schema.get("required", ()) else None]
        has_rule = "enum" in field or has_unseen_rule(field)
        rules = [field.get("description"), rule_of(field) if has_rule else None]
        lines.append(" ".join(filter(None, [f"{name} ({', '.join(map(str, filter(None, kind)))})", *rules])))
    return lines


def notices(stats: Json) -> list[str]:
    """What keeps a whole server's jobs from moving."""
    servers = sorted({*stats["servers"], *(pause["server"] for pause in stats["pauses"])})
    return [
        f"{server}: {notice}" if len(servers) > 1 else notice
        for server in servers
        for notice in _notices(stats, server)
    ]


def _notices(stats: Json, server: str) -> Iterator[str]:
    def of_server(part: str) -> list[Json]:
        return [entry for entry in stats[part] if entry["server"] == server]

    for pause in of_server("pauses"):
        yield f"{pause['tool']} is paused, so its jobs wait. `mcp-jobs resume {pause['tool']}` lets them run."
    live = [process for process in of_server("processes") if not process["silent"]]
    counts = {status: sum(tool["counts"][status] for tool in of_server("tools")) for status in _UNFINISHED}
    if not live and (unfinished := sum(counts.values())):
        yield f"No server is running, so nothing moves for {counted(unfinished, 'unfinished job')}. Start it."
    elif not live and of_server("schedules"):
        yield "No server is running, so no scheduled job starts. Start it."
    elif live and counts["pending"] and not any(process["takesJobs"] for process in live):
        yield "No running process takes jobs. Start `mcp-jobs worker`, or give the server a `concurrency`."
    if stranded := sum(worker["jobs"] for worker in of_server("workers") if worker["silent"]):
        yield f"A worker has died or frozen while it held {counted(stranded, 'job')}."
    if overrun := sum(process["slotsOverrun"] for process in live):
        yield (
            f"Canceled or timed-out threads still hold {counted(overrun, 'slot')}. Python cannot stop a thread: "
            "wait for it, or restart the server. isolated=True prevents this."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def pause_end(event: Json) -> str | None:
    """When the pause that the event begins is over."""
    end = event.get("until") or event.get("retryAt")
    return str(end) if end and end > event["timestamp"] else None


def event_line(event: Json) -> str:
    """What the event says, beside its type."""
    match event["type"]:
        case "job.progress":
            text = _progress(event)
        case "job.partial":
            text = f"{event['key']} = {clipped(dumps(event['data']), 200)}"
        case "job.file":
            text = f"{event['name']}, {event['size']:,} bytes"
        case "job.text":
            text = f"{event['key']} from {event['offset']:,}: {clipped(dumps(event['text']), 200)}"
        case "job.retrying":
            turn = "waits" if pause_end(event) else "is next."
            text = f"{event['code']}: {event['message']} Attempt {event['attempt']} {turn}"
        case "job.input_required":
            text = _asking(event["questions"])
        case "job.suspended":
            text = _waiting(event["reason"], event)
        case "job.failed" | "system.warning":
            text = f"{event['code']}: {event['message']}"
        case "system.log":
            text = f"{event['level']}: {event['message']}"
        case _:
            text = _for_operator(event.get("summary") or event.get("reason") or event.get("tool", ""))
    return clipped(text)


def _progress(fields: Json) -> str:
    if "total" in fields and not fields["percentage"]:  # a map without `progress_to` counts, and moves no percentage
        return f"{fields.get('stage', 'Working')}: {fields['done']} of {fields['total']} done"
    if "message" in fields and not (fields["percentage"] or "stage" in fields):  # it has reported no progress
        return str(fields["message"])
    text = f"{fields['percentage']}% {fields.get('stage', '')}".strip()
    return f"{text}: {fields['message']}" if "message" in fields else text


def _waiting(reason: str, fields: Json) -> str:
    """A sleep's own message has its time in UTC, and a map's is only a count."""
    if reason == "sleep":
        return "Sleeping"
    if reason == "children" and "total" in fields:
        return f"Waiting for its children: {fields['done']} of {fields['total']}"
    return str(fields.get("message", ""))


def _asking(questions: Json) -> str:
    opening = "Asks: " if len(questions) == 1 else f"Asks {len(questions)} questions: "
    return opening + " · ".join(question["message"] for question in questions.values())

"""Tool answers that a model can act on.

Some hosts show the model only `content`, and others only `structuredContent`, so each says everything.
"""

from collections.abc import Iterator, Sequence

from mcp.types import CallToolResult

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, in_words
from mcp_jobs.model.questions import WHERE_A_PERSON_ANSWERS
from mcp_jobs.model.snapshot import error_of
from mcp_jobs.model.wire import META_JOB_ID, META_JOINED, META_KIND, Json
from mcp_jobs.server.files.resources import link_blocks, with_few_files
from mcp_jobs.server.signature.labels import clipped
from mcp_jobs.server.tools.notes import FORM_FOLLOWS, WILL_WAKE, Asleep, Obstacle
from mcp_jobs.server.tools.results import ResultPage, Whole, can_be_read, is_error_result, outline_of

LONGEST_TEXT = 250  # bytes about a running job, or 90 tokens. Its stage and message get what the rest leaves.
SHORTEST_PROGRESS = 16
LONGEST_WARNING = 200

_HAS_RESULT = None, "Its result is under `result`."
_STATES = {
    "waiting": "has a question",
    "completed": "has completed",
    "failed": "has failed",
    "canceled": "was canceled",
}


def tool_reply(words: str, data: Json, blocks: Sequence[Json] = (), **fields: object) -> CallToolResult:
    content = [{"type": "text", "text": words}, *blocks]
    return CallToolResult.model_validate({"content": content, "structuredContent": data, **fields})


def _reply_around(
    own: Sequence[Json], words: str, data: Json, links: Sequence[Json], **fields: object
) -> CallToolResult:
    """A tool's own text is what the model has asked for, so it comes before our words."""
    reply = tool_reply(words, data, [*own, *links], **fields)
    if any(block["type"] == "text" for block in own):
        reply.content.insert(len(own), reply.content.pop(0))
    return reply


def meta(kind: str, job_id: str | None, *, joined: bool = False) -> Json:
    return {META_KIND: kind, **({META_JOB_ID: job_id} if job_id else {}), **({META_JOINED: True} if joined else {})}


def call_to(tool: str, **arguments: object) -> Json:
    return {"tool": tool, "arguments": {name: value for name, value in arguments.items() if value is not None}}


def instruction(call: Json) -> str:
    return f"call {call['tool']} with {dumps(call['arguments'])}"


def error_reply(error: JobError, job: JobView | None = None, notes: Sequence[str] = ()) -> CallToolResult:
    job_id = job.id if job else None
    lines = [
        f"Error ({error.code}): {error.message}",
        error.hint and f"Hint: {error.hint}",
        job_id and f"Job: {job_id}",
    ]
    data = {**(with_few_files(job.snapshot) if job else {}), "error": error.to_wire(), **_note(notes)}
    links = link_blocks(job.snapshot) if job else ()
    return tool_reply("\n".join(filter(None, [*lines, *notes])), data, links, isError=True, _meta=meta("error", job_id))


def failure_reply(job: JobView, notes: Sequence[str] = (), whole: Whole | None = None) -> CallToolResult:
    """A job that failed or was canceled, as its tool's error."""
    if whole:
        reply = blocks_reply(job, whole, notes)
        reply.is_error, reply.meta = True, meta("error", job.id)
        return reply
    if not can_be_read(job):
        return error_reply(error_of(job.to_snapshot()), job, notes)
    call = call_to("job_result", jobId=job.id, page=1)
    reply = error_reply(error_of(job.to_snapshot()), job, [*notes, f"To read all of it, {instruction(call)}."])
    reply.structured_content = {**(reply.structured_content or {}), "next": call}
    return reply


def blocks_reply(job: JobView, whole: Whole, notes: Sequence[str]) -> CallToolResult:
    """The snapshot of a job that has ended, with its tool's own content blocks."""
    page, snapshot = whole.page, with_few_files(job.snapshot)
    if error := snapshot.get("error"):  # its message is in the blocks
        lines = [f"Job {job.id} has failed ({error['code']}).", error.get("hint") and f"Hint: {error['hint']}", *notes]
    else:
        lines = [f"Job {job.id} has completed.", snapshot.get("summary"), *notes]
    words = " ".join(filter(None, lines)) + ("" if page.blocks_say_text else f" Its structured result:\n{page.text}")
    data, links = {**snapshot, **whole.fields, **_note(notes)}, link_blocks(job.snapshot, page.blocks)
    return _reply_around(page.blocks, words, data, links, isError=is_error_result(job), _meta=meta("snapshot", job.id))


def page_reply(
    job: JobView, number: int, page: ResultPage, of: str, notes: Sequence[str] = (), **again: object
) -> CallToolResult:
    """`again` holds the further arguments of the call for the next page."""
    data: Json = {"jobId": job.id, "page": number, "pages": page.pages, "text": page.text, **_note(notes)}
    words = " ".join([f"Page {number} of {page.pages} of the {of} of {job.id}.", *notes])
    if page.blocks and not page.text_says_blocks:
        data["content"] = outline_of(page.blocks)
    if of == "error":
        data["error"] = job.snapshot["error"] | {"message": clipped(job.snapshot["error"]["message"], LONGEST_WARNING)}
    if number < page.pages:
        data["next"] = call_to("job_result", jobId=job.id, page=number + 1, **again)
        words += f" For more, {instruction(data['next'])}."
    words += f"\n{page.text}" if page.text and not page.blocks_say_text else ""
    links = link_blocks(job.snapshot, page.blocks) if number == 1 and not again else ()
    return _reply_around(page.blocks, words, data, links, isError=of == "error")


def snapshot_reply(
    job: JobView,
    poll: int,
    seconds: float | None = None,
    extra: Json | None = None,
    notes: Sequence[str] = (),
    after: int | None = None,
) -> CallToolResult:
    """The job as it stands, and what to do next. `extra` holds further fields, such as a completed job's `result`."""
    extra = extra or {}
    call, advice = _HAS_RESULT if "result" in extra else _next_step(job, poll, seconds, notes, after)
    if not call and any(question["by"] == "user" for question in job.questions.values()):
        extra = extra | _note([*notes, advice])  # some hosts show the model only the data
    data = {**with_few_files(job.snapshot), **_note(notes), **extra, **({"next": call} if call else {})}
    if job.settled:
        words = " ".join([f"Job {job.id} {_state_of(job)}.", *notes, advice]) + f"\n{dumps(data)}"
    elif _is_asleep(notes):
        words = " ".join([f"Job {job.id} is asleep.", *notes, advice]) + (f"\n{dumps(extra)}" if extra else "")
    else:  # a model reads this at every poll, so it has no JSON but the next call, which holds the id
        rest = " ".join([*notes, advice])
        progress = _progress(job, LONGEST_TEXT - len(rest), stuck=_is_stuck(notes))
        words = " ".join([*progress, rest]) + (f"\n{dumps(extra)}" if extra else "")
    return tool_reply(words, data, link_blocks(job.snapshot) if job.settled else (), _meta=meta("snapshot", job.id))


def _state_of(job: JobView) -> str:
    is_declined = job.snapshot.get("error", {}).get("code") == "declined"
    return "has stopped, as the user declined its question" if is_declined else _STATES[job.status]


def _note(notes: Sequence[str]) -> Json:
    return {"note": " ".join(notes)} if notes else {}


def _is_stuck(notes: Sequence[str]) -> bool:
    return any(isinstance(note, Obstacle) for note in notes)


def _is_asleep(notes: Sequence[str]) -> bool:
    return any(isinstance(note, Asleep) for note in notes)


def _progress(job: JobView, room: int, *, stuck: bool) -> Iterator[str]:
    if job.cancel_requested:
        return  # a note says so, and its progress is of no more interest
    snapshot = job.snapshot
    state = f"{'stopped at' if stuck else 'running:'} {snapshot['percentage']}%"
    facts = [f"Job {job.tool} is {state if job.status == 'running' else 'queued'}"]
    facts += [f"attempt {snapshot['attempt']}"] if snapshot["attempt"] > 1 and "waitingFor" not in snapshot else []
    facts += [f"{snapshot['etaSeconds']} s left"] if "etaSeconds" in snapshot else []
    room -= len(", ".join(facts))
    doing = ", ".join(snapshot[name].strip() for name in ("stage", "message") if name in snapshot)
    facts += [clipped(doing, room)] if doing and room >= SHORTEST_PROGRESS else []
    yield _sentence(", ".join(facts))
    if "warning" in snapshot:
        yield _sentence(f"Warning: {clipped(snapshot['warning']['message'], LONGEST_WARNING)}")


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?", "…")) else f"{words}."


def _next_step(
    job: JobView, poll: int, seconds: float | None, notes: Sequence[str], after: int | None
) -> tuple[Json | None, str]:
    if job.status == "completed":
        call = call_to("job_result", jobId=job.id, page=1)
        return call, f"Do not start it again. To read its result, {instruction(call)}."
    if job.status == "canceled" and "message" not in job.snapshot:  # the reply's first words have said so
        return None, str(error_of(job.to_snapshot()).hint)
    if job.ended:
        words, call = in_words(error_of(job.to_snapshot())), call_to("job_result", jobId=job.id, page=1)
        return (call, f"{words} To read all of it, {instruction(call)}.") if can_be_read(job) else (None, words)
    if WILL_WAKE in notes:
        return None, f"Do not start it again. Its id is {job.id}."
    if _is_asleep(notes):
        return None, "Tell the user when. Do not wait for it, and do not start it again."
    if not job.settled or FORM_FOLLOWS in notes:
        call = call_to("job_wait", jobId=job.id, seconds=seconds, poll=poll, after=after)
        if _is_stuck(notes):
            return call, f"To check on it later, {instruction(call)}."
        how = "To see it end," if job.cancel_requested else "Wait, and do not start it again:"
        return call, f"{how} {instruction(call)}."
    if any(question["by"] == "caller" for question in job.questions.values()):
        how = "and `answers`: for each key, an object that fits its schema, or null to decline"
        call = call_to("job_answer", jobId=job.id)
        return call, f"Do not start it again. Put its `questions` to the user, then {instruction(call)} {how}."
    # No `next`: job_wait would answer at once, again and again.
    is_for_a_person = any(question["by"] == "user" for question in job.questions.values())
    where = WHERE_A_PERSON_ANSWERS if is_for_a_person else "in the app itself"
    return None, (
        f"Only the user can answer it, {where}. Do not start it again. "
        "Tell them what it asks, and call job_wait once they have answered."
    )

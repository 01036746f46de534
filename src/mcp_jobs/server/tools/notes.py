"""What an answer says about a job that its snapshot cannot. Each note is a sentence or two."""

from contextlib import suppress

from mcp_jobs.core.api.job_api import Stranded
from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.core.api.retries import CALL_AGAIN, runs_only_once
from mcp_jobs.model.encoding import dumps
from mcp_jobs.model.errors import JobError, LedgerError
from mcp_jobs.model.waits import LONG_WAIT
from mcp_jobs.model.wire import rfc3339
from mcp_jobs.server.view_context import ViewContext


class Obstacle(str):
    """A note that says why waiting will not help."""


class Asleep(str):
    """A note that says that the job goes on too late for anyone to wait."""


JOINED = "This call joined the job of an identical earlier call."
TWIN_RUNS = "This call started a second job. An identical earlier call is still running, as {}."
FORM_FOLLOWS = "job_wait will put it to the user as a form."
STEERED = "The message is sent."
STEERED_WHILE_ASKING = "The message is sent, but the job will not read it until someone answers its question."
CANCELING = "The job is being canceled."
# A job may start a command later, which would run without the app. So this speaks only of finishing.
TIED_TO_APP = "It finishes only while the app is open."
COMMAND_GOES_ON = "Closing the app pauses the job, but not its command."
IS_STUCK = "Nothing can run it now. job_wait says why."
WILL_WAKE = "End your turn now. While this chat is open, a message will tell you when the job ends or asks."
UNREAD = "It ended before it read this steering: {}."
# By the operator's `holdup`: the cause, and what the model should do about it.
NOTHING_CAN_RUN = {
    "paused": ("the server's operator has paused its tool, and it goes on when they resume that", "Tell the user."),
    "no_worker": ("no worker that has this tool is running", "Tell the user."),
    "no_tool": ("no worker that has this tool is running", "Tell the user."),
    "old_code": ("the server's code is older than the job, and lacks one of its arguments", "Tell the user."),
    "other_environment": (
        "it was started with other environment variables ({variables})",
        "Tell the user. They can start the server as it was set up then, or have this one run the job with "
        "`mcp-jobs adopt {job_id}`.",
    ),
    "other_folder": (
        "it was started in another working folder{folder}, and goes on only when the server runs there",
        "To run it here, cancel it and call the tool again.",
    ),
}


async def about(views: ViewContext, job: JobView) -> list[str]:
    if job.cancel_requested:
        return [CANCELING]
    if job.settled:
        return of_end(views, job)
    if (wake := await _wakes_at(views, job) or 0) > views.api.now() + LONG_WAIT:
        when = f"It {'starts' if job.status == 'pending' else 'goes on'} at {rfc3339(wake)}"
        return [Asleep(f"{when}, or when the app is next open." if views.api.ends_with_its_app else f"{when}.")]
    without_app = COMMAND_GOES_ON if job.has_commands else TIED_TO_APP
    return await obstacles(views, job) or ([] if views.api.outlives_its_app else [without_app])


async def _wakes_at(views: ViewContext, job: JobView) -> float | None:
    """A parent sleeps for as long as its children do."""
    if job.snapshot.get("waitingFor") == "children" and "wakesAt" not in job.snapshot:
        with suppress(LedgerError):
            return (await views.api.activity_below(job)).wakes_at
    return job.sleeps_until


def of_end(views: ViewContext, job: JobView) -> list[str]:
    """What is left of a job that has ended."""
    said = of_steering(job)
    if job.status in ("failed", "canceled") and job.has_partials:
        said.append(f'It has partial results: call job_result with {{"jobId":"{job.id}","partials":true}}.')
    if offers_retry(views, job):
        said.append(f'To try again and keep its finished steps, call job_retry with {{"jobId":"{job.id}"}}.')
    return said


def of_steering(job: JobView) -> list[str]:
    unread = job.snapshot.get("unreadSteering")
    return [UNREAD.format(", ".join(map(dumps, unread)))] if unread else []


async def obstacles(views: ViewContext, job: JobView) -> list[str]:
    with suppress(LedgerError):  # the answer must still be given
        if obstacle := await views.api.obstacle(job):
            facts = obstacle._asdict() | {"folder": obstacle.folder and f", {obstacle.folder}"}
            cause, cure = (words.format_map(facts) for words in NOTHING_CAN_RUN[obstacle.reason])
            if obstacle.holder is None:
                return [Obstacle(f"Nothing can run it: {cause}. {cure}")]
            cure = f"To free the key, cancel {obstacle.holder}." if obstacle.holder else "Tell the user."
            return [Obstacle(f"It waits for a key that another job holds. Nothing can run that job: {cause}. {cure}")]
    return []


def of_start(job: JobView) -> list[str]:
    return [JOINED] if job.joined else [TWIN_RUNS.format(job.twin)] if job.twin else []


def of_stranded(stranded: Stranded) -> str:
    if not stranded.jobs:
        return (
            f"Not listed: jobs that were started with other environment variables ({stranded.variables}). "
            "The user can see them with `mcp-jobs list`, and job_wait takes their ids."
        )
    return (
        f"Not listed: {stranded.jobs} unfinished, started with other environment variables "
        f"({stranded.variables}). They wait for a server that has those. The user can see them with "
        "`mcp-jobs list`, and have this server run them with `mcp-jobs adopt`."
    )


def retry_refusal(views: ViewContext, job: JobView) -> JobError | None:
    if error := views.retries.refusal(job):
        return error
    if (tool := views.tools.get(job.tool)) is None:
        return JobError("forbidden", f"The tool {job.tool} can no longer be called.")
    if tool.handler.recover == 0:
        return runs_only_once()
    if tool.signature.secret_names or tool.signature.resolved:
        return JobError("forbidden", "The job needs values that only a call can give it.", CALL_AGAIN)
    if tool.task_required:
        return JobError("forbidden", f"{job.tool} runs only as an MCP task.", CALL_AGAIN)
    return None


def offers_retry(views: ViewContext, job: JobView) -> bool:
    """After a failure, if that would save any work."""
    is_worth_it = job.status == "failed" and views.retries.saves_work(job) and "job_retry" not in views.withheld
    return is_worth_it and retry_refusal(views, job) is None


def is_steerable(views: ViewContext, job: JobView) -> bool:
    handler = views.registry.handlers.get(job.tool)
    return handler is not None and handler.steerable and "job_steer" not in views.withheld

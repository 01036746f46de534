"""What an answer says about a job that its snapshot cannot. Each note is a sentence or two."""

from contextlib import suppress

from mcp_jobs.core.api.job_view import JobView
from mcp_jobs.model.errors import LedgerError
from mcp_jobs.model.waits import LONG_WAIT
from mcp_jobs.server.tools.offers import offers_retry
from mcp_jobs.server.view_context import ViewContext


class Obstacle(str):
    """A note that says why waiting will not help."""


class Asleep(str):
    """A note that says that the job goes on too late for anyone to wait."""


JOINED = "This call joined the job of an identical earlier call."
FORM_FOLLOWS = "job_wait will put it to the user as a form."
STEERED = "The message is sent."
CANCELING = "The job is being canceled."
TIED_TO_APP = "It runs only while the app is open."
NO_WORKER = Obstacle("Nothing can run it: no worker that has this tool is running. Tell the user.")
OTHER_FOLDER = (
    "Nothing can run it: it was started in another working folder, {}, and goes on only when the server runs there. "
    "To run it here, cancel it and call the tool again."
)


async def about(views: ViewContext, job: JobView) -> list[str]:
    if job.cancel_requested:
        return [CANCELING]
    if job.settled:
        return of_end(views, job)
    if (job.sleeps_until or 0) > views.api.now() + LONG_WAIT:
        when = f"It {'starts' if job.status == 'pending' else 'goes on'} at {job.snapshot['wakesAt']}"
        return [Asleep(f"{when}, or when the app is next open." if views.api.ends_with_its_app else f"{when}.")]
    return await obstacles(views, job) or ([] if views.api.outlives_its_app else [TIED_TO_APP])


def of_end(views: ViewContext, job: JobView) -> list[str]:
    """What is left of a job that has failed or was canceled."""
    said = []
    if job.status in ("failed", "canceled") and job.has_partials:
        said.append(f'It has partial results: call job_result with {{"jobId":"{job.id}","partials":true}}.')
    if offers_retry(views, job):
        said.append(f'To try again and keep its finished steps, call job_retry with {{"jobId":"{job.id}"}}.')
    return said


async def obstacles(views: ViewContext, job: JobView) -> list[str]:
    with suppress(LedgerError):  # the answer must still be given
        if idle := await views.api.why_idle(job):
            return [Obstacle(OTHER_FOLDER.format(idle.folder)) if idle.reason == "other_folder" else NO_WORKER]
    return []


def of_start(job: JobView) -> list[str]:
    return [JOINED] if job.joined else []

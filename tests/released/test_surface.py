"""All that a release's manual offered to programs is still there."""

import json

import pytest

from tests.released import RECORDS, RELEASES
from tests.released.breaks import breaks
from tests.released.manual import narrowed
from tests.released.surface import surface

# By release, what has been broken since. Each has its upgrade step in the changelog.
BY_0_2_0 = {
    "python mcp_jobs.JobServer: max_wait has another default",
    "command mcp-jobs wrap: takes.--wait has another default",
}
ANNOUNCED = {"197a248": BY_0_2_0, "1b26412": BY_0_2_0}


@pytest.fixture
async def current():
    return json.loads(json.dumps(await surface()))


@pytest.mark.parametrize("release", RELEASES)
async def test_nothing_released_is_removed_or_narrowed(release, current):
    found = breaks(json.loads((RECORDS / release / "surface.json").read_text()), current)
    found = [line for line in found if line not in ANNOUNCED.get(release, ())]
    assert not found, "\n".join(found)


def test_every_release_is_on_record():
    assert {*RELEASES} >= {"197a248", "1b26412", "0.2.0"}


def test_only_what_the_manual_shows_is_promised():
    place = {"required": True, "position": 0}
    parameters = {"text": place, "level": {"required": False}, "hidden": {"required": False}}
    whole = {"python Job.log": {"parameters": parameters}, "python Job.secret": {}, "python Snapshot.job_id": {}}
    whole |= {"route app GET /jobs/{}/events": {}, "route app GET /api/jobs": {}}
    manual = 'No secret is in `job.log("Hi", level="info")`, `jobId` or `GET /jobs/{jobId}/events`.'
    assert narrowed(whole, manual) == {
        "python Job.log": {"parameters": {"argument 1": place, "level": {"required": False}}},
        "python Snapshot.job_id": {},
        "route app GET /jobs/{}/events": {},
    }

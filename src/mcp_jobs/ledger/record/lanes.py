"""How lanes are named and found.

Lanes that differ only in their owner are of one kind. A name starts with a digest of the kind, so a kind's lanes lie
side by side in the index, and one hop passes them all.
"""

import hashlib
import json
from functools import lru_cache
from typing import Any, NamedTuple, Self

from mcp_jobs.ledger.database import Fetch
from mcp_jobs.ledger.record import suspects
from mcp_jobs.ledger.record.row import JobRow

DIGEST = 16  # characters; the lane's fields follow as a JSON array, whose `[` sorts before `~`

_END_OF_KIND = f"substr(kinds.lane, 1, {DIGEST}) || '~'"
KINDS = f"""
    WITH RECURSIVE kinds (lane) AS (
        SELECT min(lane) FROM jobs WHERE server = $1 AND lane IS NOT NULL
        UNION ALL
        SELECT (SELECT min(jobs.lane) FROM jobs WHERE server = $1 AND jobs.lane > {_END_OF_KIND})
        FROM kinds WHERE kinds.lane IS NOT NULL
    )
    SELECT lane, (SELECT max(jobs.lane) FROM jobs WHERE server = $1 AND jobs.lane <= {_END_OF_KIND})
    FROM kinds WHERE lane IS NOT NULL"""
LANES = """
    WITH RECURSIVE lanes (lane, hops) AS (
        SELECT min(lane), 1 FROM jobs WHERE server = $1 AND lane > $2 AND lane <= $3
        UNION ALL
        SELECT (SELECT min(jobs.lane) FROM jobs WHERE server = $1 AND jobs.lane > lanes.lane AND jobs.lane <= $3),
            hops + 1
        FROM lanes WHERE lanes.lane IS NOT NULL AND hops < $4
    )
    SELECT lane FROM lanes WHERE lane IS NOT NULL"""


class Lane(NamedTuple):
    """A queue whose jobs are alike to a worker, so that it never reads past jobs that it cannot take."""

    owner: str
    tool: str
    folder: str
    quarantined: bool  # lost so often that it may be what kills its workers
    launch: str = ""
    lacked: str = ""  # terms, a line each
    environment: str = ""

    @classmethod
    def of(cls, row: JobRow) -> Self:
        state = row.state
        launch, lacked = state.get("launch", ""), "\n".join(state.get("lacked", ()))
        return cls(
            row.owner, row.tool, state.get("folder", ""), suspects.is_suspect(row), launch, lacked, row.environment
        )

    @classmethod
    def parse(cls, name: str) -> Self:
        return cls(*fields_of(name))


@lru_cache(maxsize=1024)
def name_of(lane: tuple[Any, ...]) -> str:
    """The owner is the first field. All the others make up the kind."""
    return hashlib.sha256(json.dumps(lane[1:]).encode()).hexdigest()[:DIGEST] + json.dumps(lane)


def fields_of(name: str) -> list[Any]:
    return list(json.loads(name[DIGEST:]))


class Stretch(NamedTuple):
    """The lanes that come after `after`, as far as `last`."""

    after: str
    last: str

    async def lanes(self, fetch: Fetch, server: str, most: int) -> list[str]:
        return [lane for (lane,) in await fetch(LANES, server, self.after, self.last, most)]


class Kind(NamedTuple):
    """The first and the last of a kind's lanes that hold a job."""

    first: str
    last: str

    @property
    def digest(self) -> str:
        return self.first[:DIGEST]

    @property
    def whole(self) -> Stretch:
        return Stretch(self.digest, self.last)

    async def lanes(self, fetch: Fetch, server: str, most: int) -> list[str]:
        return [self.first] if self.first == self.last else await self.whole.lanes(fetch, server, most)


async def queued_kinds(fetch: Fetch, server: str) -> list[Kind]:
    return [Kind(first, last) for first, last in await fetch(KINDS, server)]

"""Who asks for something. Every read of a job names its caller, for whom another's job does not exist."""

import json
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache

from mcp_jobs.model.encoding import is_anonymous, owner_key

LONGEST_OWNER = 400  # with JSON's escapes, it must fit an index entry


class Everyone(Enum):
    EVERYONE = "everyone"

    def __repr__(self) -> str:
        return "EVERYONE"


EVERYONE = Everyone.EVERYONE
"""Stands for every owner, as in `server.jobs.publish(event, to=EVERYONE)`. It is the default `owner` of a read."""


@dataclass(frozen=True, slots=True)
class Caller:
    """An owner by name. Without one, the anonymous callers of one OAuth client."""

    name: str | None
    client: str = ""
    key: str = field(init=False, repr=False)
    """The form in which the ledger stores it."""

    def __post_init__(self) -> None:
        if self.name is not None and not is_owner_name(self.name):
            raise ValueError(f"An owner is None or a string of 1 to {LONGEST_OWNER} characters; got {self.name!r:.80}.")
        object.__setattr__(self, "key", owner_key(self.name, self.client))


@lru_cache(maxsize=1024)
def caller_of_key(key: str) -> Caller:
    return Caller(None, *json.loads(key)) if is_anonymous(key) else Caller(json.loads(key))


Viewer = Caller | Everyone


def is_owner_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= LONGEST_OWNER

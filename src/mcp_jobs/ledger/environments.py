"""The environments of the processes that share a default ledger.

Two entries in a host's settings may differ only by their variables, as staging and production do. So a job that is
started over stdio names its process's environment, and only a process with one that is alike runs, joins or lists it.
The empty id stands for none: such a job runs anywhere, and such a process, whose ledger was named, runs any job.
"""

import hmac
import secrets
from collections.abc import Collection, Mapping
from typing import NamedTuple

from pydantic_core import from_json

from mcp_jobs.ledger.database import Fetch, Transaction
from mcp_jobs.model.encoding import digest, dumps
from mcp_jobs.model.environment import telling_variables

KEPT_UNUSED = 24 * 3600  # seconds
NAMES_SHOWN = 10

RULES = "SELECT salt, ignored FROM environment_rules WHERE server = $1"
ADD_RULES = "INSERT INTO environment_rules (server, salt, ignored) VALUES ($1, $2, '[]') ON CONFLICT DO NOTHING"
SET_IGNORED = "UPDATE environment_rules SET ignored = $2 WHERE server = $1"
KNOWN = "SELECT id, variables FROM environments WHERE server = $1"
ADD = "INSERT INTO environments (server, id, variables, since) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING"
FORGET_UNUSED = """
    DELETE FROM environments WHERE server = $1 AND since < $2
        AND NOT EXISTS (SELECT 1 FROM processes WHERE facts LIKE '%' || environments.id || '%')
        AND NOT EXISTS (
            SELECT 1 FROM jobs WHERE jobs.server = $1 AND jobs.server <> '' AND state LIKE '%' || environments.id || '%'
        )"""


class _Stored(NamedTuple):
    salt: str
    ignored: frozenset[str]
    known: dict[str, dict[str, str]]
    """By its id, the digest of each of an environment's variables."""


class Environments:
    """Answers for one moment. It reads the ledger once, and only if an answer depends on it."""

    def __init__(self, fetch: Fetch, server: str) -> None:
        self._fetch, self._server = fetch, server
        self._stored: _Stored | None = None

    async def admits(self, of_process: str, of_job: str) -> bool:
        return not await self.differing(of_process, of_job)

    async def differing(self, one: str, other: str) -> list[str]:
        """The names of the variables that tell two environments apart."""
        if not one or not other or one == other:
            return []
        _, ignored, known = await self._read()
        first, second = (_counting(known.get(each, {}), ignored) for each in (one, other))
        return sorted({name for name, _ in first.items() ^ second.items()})

    async def ids(self) -> list[str]:
        return [*(await self._read()).known]

    async def add(self, variables: Mapping[str, str], tx: Transaction) -> str:
        """The id of a process's environment. The ledger gets no variable's value."""
        await tx.execute(ADD_RULES, self._server, secrets.token_hex(16))
        salt, ignored, known = await self._read()
        digests = {
            name.encode(errors="backslashreplace").decode(): _salted(salt, name, value)
            for name, value in _counting(variables, ignored).items()
        }
        environment = digest(salt, digests)
        if environment not in known:
            await tx.execute(FORGET_UNUSED, self._server, tx.now - KEPT_UNUSED)
            await tx.execute(ADD, self._server, environment, dumps(digests), tx.now)
        return environment

    async def ignore(self, names: Collection[str], tx: Transaction) -> None:
        await tx.execute(SET_IGNORED, self._server, dumps(sorted({*(await self._read()).ignored, *names})))

    async def _read(self) -> _Stored:
        if self._stored is None:
            [(salt, ignored)] = await self._fetch(RULES, self._server) or [("", "[]")]
            known = {each: from_json(variables) for each, variables in await self._fetch(KNOWN, self._server)}
            self._stored = _Stored(salt, frozenset(from_json(ignored)), known)
        return self._stored


def in_words(names: Collection[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(name[:80] for name in sorted(names)[:NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _counting(variables: Mapping[str, str], ignored: Collection[str]) -> dict[str, str]:
    """Stored variables pass the table of patterns again, as a later release may leave out more."""
    return {name: value for name, value in telling_variables(variables).items() if name not in ignored}


def _salted(salt: str, name: str, value: str) -> str:
    return hmac.new(salt.encode(), f"{name}={value}".encode(errors="surrogatepass"), "sha256").hexdigest()[:32]

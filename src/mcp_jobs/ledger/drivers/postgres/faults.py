"""What PostgreSQL's and libpq's errors mean, and whether to try again. Callers may read these, so they name no host."""

import re

import psycopg

from mcp_jobs.ledger.database import NoRoom, Refused
from mcp_jobs.model.errors import LedgerError

FAULTS = (psycopg.Error, OSError)

_DOWN = ("cannot be reached", "Try again. If it lasts, check that the database is up.")
_LOCKED = ("is locked by another transaction", "Try again. If it lasts, look for the blocker in pg_stat_activity.")
_FULL = ("is on a full disk", "Free some space, then try again.")
_REFUSED = ("refused a statement", "Check the URL, and that the ledger's schema holds only a ledger.")
_CROWDED = ("has no connection to spare", "Raise max_connections, or put PgBouncer in front.")
_KINDS = {_FULL: NoRoom, _REFUSED: Refused}
_BY_STATE = {  # by SQLSTATE, or by its class
    "08": _DOWN,
    "57": _DOWN,
    "40": _LOCKED,
    "55P03": _LOCKED,
    "42501": ("denied a permission", "Let this user create the ledger's schema, or make it that schema's owner."),
    "42P07": ("shares its schema with other tables", "Give it a `schema` of its own, or leave that parameter out."),
    "42P01": ("has lost its tables", "Restore them from a backup, or restart the server to start afresh."),
    "25006": ("is read-only", "Point the URL at the primary."),
    "53100": _FULL,
    "53300": _CROWDED,
}
_TRUST = "set `sslrootcert` to the certificate of the authority that signed the server's, or to system."
# libpq gives no SQLSTATE for a failed login. One whose words are not here counts as an outage, and is quoted as well.
# There is a line for each host and each way that libpq tried, so the most telling words come first.
_BY_WORDS = {
    "authentication failed|no password supplied|role .* does not exist|not permitted to log in": (
        "refused the login",
        "Check the user and the password in the URL.",
    ),
    "database .* does not exist|no such database": ("has no such database", "Create the database, or correct the URL."),
    "too many (clients|connections)|connection slots": _CROWDED,
    "root certificate file": ("cannot be verified, as there is no root.crt", f"To verify it, {_TRUST}"),
    "certificate verify failed": ("has a certificate that is not trusted", f"Check its dates, and {_TRUST}"),
    "does not match host name": ("has a certificate that is not trusted, for a mismatch of names", "Check the host."),
    "does not support SSL": ("offers no TLS", "Turn it on in the server, or relax `sslmode`."),
    "channel binding|authentication method requirement|requirepeer|GSSAPI encryption required|SSL certificate": (
        "does not meet a security setting of the URL",
        "Check `channel_binding`, `require_auth`, `requirepeer`, `gssencmode` and `sslcertmode`.",
    ),
    "private key|certificate file|client certificate": (
        "cannot be given a client's certificate",
        "Check `sslcert`, `sslkey` and `sslpassword`. Only its owner may be able to read the key's file.",
    ),
    r"pg_hba\.conf": ("refused the login", "Check `sslmode`, and that pg_hba.conf lets this user in."),
    "startup parameter|configuration parameter|invalid .*value": (
        "has a URL that cannot be used",
        "Correct the URL, or PGOPTIONS.",
    ),
}
_PREAMBLE = re.compile(r"^(connection (failed|is bad): )?(connection to server .*? failed: )?((FATAL|ERROR): +)?")


def is_outage(error: Exception) -> bool:
    """Whether a new connection may succeed where this one failed. A read-only one may be to a demoted primary."""
    if state := getattr(error, "sqlstate", None):
        return bool(state.startswith(("08", "57", "25P03", "25006", "53300")))
    return _meaning(error)[0] in (_DOWN, _CROWDED)


def explain(error: Exception) -> LedgerError:
    (cause, hint), detail = _meaning(error)
    return _KINDS.get((cause, hint), LedgerError)(f"The PostgreSQL ledger {cause} ({detail}).", hint)


def without_values(message: str) -> str:
    """The first line of a message from libpq, which puts hosts, paths and the values of settings in quotes."""
    return re.sub(r'"(.*"|.*)', '"…"', _PREAMBLE.sub("", message.strip().partition("\n")[0]))


def _meaning(error: Exception) -> tuple[tuple[str, str], str]:
    """The cause with its hint, and the words of the error that show it."""
    if state := getattr(error, "sqlstate", None):
        return _BY_STATE.get(state) or _BY_STATE.get(state[:2], _REFUSED), str(error).partition("\n")[0]
    if isinstance(error, psycopg.DataError):
        return _REFUSED, str(error)
    for words, meaning in _BY_WORDS.items():
        if line := next((line for line in str(error).splitlines() if re.search(words, line)), None):
            return meaning, without_values(re.sub(r"^- host: .*?: (?=connection)", "", line))
    return _DOWN, re.sub(r" '.*'", "", without_values(str(error))) or "timed out"  # psycopg quotes a host this way

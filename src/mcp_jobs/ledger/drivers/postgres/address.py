"""The settings with which libpq connects to a ledger, and the rule that `listen` is never less strict than they are."""

import difflib
import itertools
import os
import re
import ssl
from collections.abc import Mapping

import certifi
import psycopg
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from mcp_jobs.ledger.drivers.postgres import pasted
from mcp_jobs.ledger.drivers.postgres.faults import without_values

DEFAULT_SCHEMA = "mcp_jobs"

_LIBPQS_NAMES = [option.keyword.decode() for option in pq.Conninfo.parse(b"")]
_ABOUT_SECURITY = re.compile(r"ssl(?!_renegotiation_limit)|tls|gss|cert|channel|(^|_|o)auth|^scram_client|^encrypt")
_FROM_LAX_TO_STRICT = {
    "sslmode": pasted.SSL_MODES,
    "channel_binding": ("disable", "prefer", "require"),
    "gssencmode": ("disable", "prefer", "require"),
    "sslcertmode": ("disable", "allow", "require"),
    "ssl_min_protocol_version": ("tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3"),
}
# These say whom to trust and who we are, which may differ between two servers. So a URL's own value stands.
_IDENTITIES = ("sslrootcert", "sslcrl", "sslcrldir", "sslcert", "sslkey", "sslpassword", "requirepeer")


class Address:
    def __init__(self, text: str, as_strict_as: Mapping[str, str] | None = None) -> None:
        url, given, after_listen = pasted.read(text)
        self.schema = given.pop("schema", DEFAULT_SCHEMA)
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise ValueError("The ledger's `schema` must be up to 63 lower-case letters, digits and underscores.")
        listen = given.pop("listen", None)
        self.server_settings = {name: given.pop(name) for name in list(given) if name not in _LIBPQS_NAMES}
        for name in self.server_settings:
            _refuse_if_meant_for_libpq(name)
        given = _read_url(url) | given
        given |= _tightened(given, {name: value for name, value in after_listen.items() if name not in given})
        given |= _tightened(given, as_strict_as or {})
        complete = _completed(given)
        self.name = _name(given, complete, self.schema)
        self.listen = Address(listen, as_strict_as=complete) if listen else None
        # psycopg itself looks up hosts and keeps the time limit, and it does not read a service file.
        for_psycopg = {
            name: complete[name] for name in complete.keys() & {"host", "hostaddr", "port", "connect_timeout"}
        }
        self.settings = given | for_psycopg | _system_roots(complete)
        if "sslpassword" not in complete:  # or OpenSSL would ask for a key's password on stdin, which may be the host's
            self.settings["sslpassword"] = "none"


def _refuse_if_meant_for_libpq(name: str) -> None:
    """To pass a misspelt `sslmode` on as a server's setting would leave the connection unprotected."""
    if "." in name:
        return
    if meant := difflib.get_close_matches(name, [*_LIBPQS_NAMES, "schema", "listen"], 1, 0.82):
        raise ValueError(f"The ledger's `{name}` cannot be used. Did you mean `{meant[0]}`?")
    if _ABOUT_SECURITY.search(name):
        raise ValueError(
            f"The ledger's `{name}` cannot be used. libpq has no such security setting: "
            "remove it, and set sslmode=verify-full to verify the server."
        )


def _read_url(url: str) -> dict[str, str]:
    try:
        return {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (psycopg.Error, UnicodeError):
        raise ValueError(pasted.MALFORMED) from None  # libpq's own message quotes the URL


def _completed(given: Mapping[str, str]) -> dict[str, str]:
    """`given`, with what libpq adds from the service file, the environment and its defaults.

    libpq tells these only for a connection. This one never dials, as the last setting that libpq checks is invalid.
    """
    last = "target_session_attrs"
    unopened = pq.PGconn.connect_start(make_conninfo(**{**given, last: "none"}).encode())
    try:
        fault = unopened.error_message.decode(errors="replace")
        found = {option.keyword.decode(): os.fsdecode(option.val) for option in unopened.info if option.val}
    finally:
        unopened.finish()
    if last not in fault:
        raise _unusable(fault)
    if not all(re.fullmatch(r"\d{0,5}", port) and int(port or 0) < 65536 for port in found.get("port", "").split(",")):
        raise ValueError("The ledger's `port` must be a number, up to 65535.")
    if not re.fullmatch(r"-?\d+(\.\d+)?", found.get("connect_timeout", "0")):
        raise ValueError("The ledger's `connect_timeout` must be a number of seconds.")
    del found[last]
    return found


def _unusable(fault: str) -> ValueError:
    """libpq's refusal of a setting, with the values that would do."""
    for name, choices in _FROM_LAX_TO_STRICT.items():
        if re.match(f'invalid "?{name}"? value', fault):
            return ValueError(f"The ledger's `{name}` cannot be used. Set it to one of {', '.join(choices)}.")
    fault = re.sub(f'"({"|".join(pasted.SSL_MODES)})"', r"\1", fault)  # these values are no secret
    return ValueError(f"The ledger's address cannot be used, as libpq says: {without_values(fault)}.")


def _tightened(given: Mapping[str, str], other: Mapping[str, str]) -> dict[str, str]:
    """What must change in `given` for it to be at least as strict as `other`."""
    if not other:
        return {}
    changes = {name: other[name] for name in _IDENTITIES if name in other and name not in given}
    own = _completed(given)
    for name, order in _FROM_LAX_TO_STRICT.items():
        if name in other:  # an unknown value wins, so that libpq refuses it
            values = own.get(name, order[0]), other[name]
            changes[name] = max(values, key=lambda value: (*order, value.lower()).index(value.lower()))
    if methods := other.get("require_auth"):
        changes["require_auth"] = _methods_of_both(own.get("require_auth", methods), methods) or methods
    if changes.get("sslrootcert") == "system":
        changes["sslmode"] = "verify-full"
    elif changes.get("sslmode") == "require" and given.get("sslrootcert") not in (None, other.get("sslrootcert")):
        changes["sslmode"] = "verify-ca"  # under `require`, libpq verifies nothing if the file is missing
    return changes


def _methods_of_both(first: str, second: str) -> str:
    """Each `require_auth` lists either the methods that it allows, or, each after a `!`, those that it forbids."""
    rules = first.split(","), second.split(",")
    if not (allowed := [set(rule) for rule in rules if not rule[0].startswith("!")]):
        return ",".join(sorted({*rules[0], *rules[1]}))
    return ",".join(sorted(m for m in set.intersection(*allowed) if f"!{m}" not in rules[0] + rules[1]))


def _system_roots(settings: Mapping[str, str]) -> dict[str, str]:
    """The OpenSSL in psycopg's wheels does not know where this system keeps its authorities, unless it is told."""
    if settings.get("sslrootcert") != "system" or os.environ.keys() & {"SSL_CERT_FILE", "SSL_CERT_DIR"}:
        return {}
    return {"sslrootcert": ssl.get_default_verify_paths().cafile or certifi.where(), "sslmode": "verify-full"}


def _name(given: Mapping[str, str], complete: Mapping[str, str], schema: str) -> str:
    """A URL without the login, and without the port and the database if those are libpq's defaults."""
    hosts = (complete.get("host") or complete.get("hostaddr", "")).split(",")
    places = [f"[{host}]" if ":" in host else host.replace("/", "%2F") for host in hosts]
    ports = complete.get("port", "")
    if ports.strip(",") and ("port" in given or ports != "5432"):
        places = [f"{place}:{port or 5432}" for place, port in zip(places, itertools.cycle(ports.split(",")))]
    database = f"/{complete['dbname']}" if "dbname" in given or complete["dbname"] != complete["user"] else ""
    suffix = "" if schema == DEFAULT_SCHEMA else f"?schema={schema}"
    return f"postgresql://{','.join(places)}{database}{suffix}"

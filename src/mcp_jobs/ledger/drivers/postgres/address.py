"""Reads a PostgreSQL URL or key=value string as libpq does, with what other clients and providers add to it.

No message here quotes a value, as a string that was split in the wrong place may have its password anywhere.
"""

import configparser
import difflib
import logging
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

logger = logging.getLogger("mcp_jobs")

DEFAULT_SCHEMA = "mcp_jobs"
SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")

# libpq's settings that have an effect here, each with the variable that is its default.
_HONOURED = {
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "port": "PGPORT",
    "dbname": "PGDATABASE",
    "user": "PGUSER",
    "password": "PGPASSWORD",
    "passfile": "PGPASSFILE",
    "service": "PGSERVICE",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "target_session_attrs": "PGTARGETSESSIONATTRS",
    "krbsrvname": "PGKRBSRVNAME",
    "gsslib": "PGGSSLIB",
    "gssencmode": "PGGSSENCMODE",
    "channel_binding": "PGCHANNELBINDING",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
    "sslmode": "PGSSLMODE",
    "sslnegotiation": "PGSSLNEGOTIATION",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcrl": "PGSSLCRL",
    "sslcrldir": "PGSSLCRLDIR",
    "sslcert": "PGSSLCERT",
    "sslcertmode": "PGSSLCERTMODE",
    "sslkey": "PGSSLKEY",
    "sslpassword": "",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
}
# These tune another client, or its pool. Any other name is offered to the server as a setting.
_WITHOUT_EFFECT = re.compile(
    r"application_name|fallback_application_name|client_encoding|keepalives.*|tcp_user_timeout|load_balance_hosts"
    r"|m(in|ax)_protocol_version|sslsni|sslcompression|sslkeylogfile|gssdelegation|uselibpqcompat|supa|workaround"
    r"|pgbouncer|connection_limit|pool_.*|socket_timeout|(prepared_)?statement_cache_size"
)
_ABOUT_SECURITY = re.compile(r"ssl(?!_renegotiation_limit)|tls|gss|cert|channel|(^|_|o)auth|^scram_client|^encrypt")
_CHOICES = {
    "sslmode": SSL_MODES,
    "sslnegotiation": ("postgres", "direct"),
    "channel_binding": ("disable", "prefer", "require"),
    "gssencmode": ("disable", "prefer"),
    "sslcertmode": ("disable", "allow"),
    "require_auth": (),
    "requirepeer": (),
}
_OTHER_MODES = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}

_SCHEME = r"(?i:(jdbc:)?postgres(ql)?(\+\w+)?):"
_URL = re.compile(rf"{_SCHEME}//((?P<login>[^@/?\[\]]*)@)?(?P<hosts>[^@/?]*)(/(?P<dbname>[^@?]*))?(\?(?P<query>.*))?")
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:\[\]]*))(?::(\d*))?")
_PAIR = re.compile(r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|(?!')((?:\\.|[^\s\\])*+))\s*")
_PASTED = re.compile(r"""(?:psql\s+)?(["']?)(.*)\1""", re.DOTALL)  # as a provider's page gives it, for a shell
_USE_TLS = "mcp-jobs cannot honour that security setting: remove it, and set sslmode=verify-full to verify the server."
_MALFORMED = (
    "The ledger's URL is not of the form postgresql://user:password@host:port/database. "
    "Percent-encode any of @ / ? # [ ] & in the user or the password."
)


class DatabaseHost(NamedTuple):
    name: str
    """What its certificate must name, or a socket's folder. Empty for the usual places on this machine."""
    address: str
    port: int


def means_postgres(text: str) -> bool:
    """Whether this is meant for PostgreSQL, well formed or not. It must not become the name of a file."""
    text = _unwrapped(text)
    if re.match(rf"{_SCHEME}|(?!sqlite:)\w+:[^/\\]*@", text):
        return True
    if re.match(r"[./~]|sqlite:", text) or re.fullmatch(r"[^\s;]*\.(db|sqlite3?)", text):
        return False
    keywords = "|".join([*_HONOURED, "database", "server", "pwd"])
    return bool(re.search(rf"(^|[\s;])({keywords})\s*=", text, re.IGNORECASE))


class Address:
    def __init__(self, text: str) -> None:
        text = _unwrapped(text)
        if re.search("\0|%00|[\ud800-\udfff]", text):
            raise ValueError("The ledger's address has a NUL, or bytes that are not UTF-8. Copy it again.")
        given = _read_pairs(text) if re.match(r"[\w ]+=", text) else _read_url(text)
        self.schema = given.pop("schema", DEFAULT_SCHEMA)
        if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", self.schema):
            raise ValueError("The ledger's `schema` must be up to 63 lower-case letters, digits and underscores.")
        listen = given.pop("listen", None)
        self.listen = Address(listen) if listen else None
        settings = _with_defaults(_in_libpqs_words(given))
        _refuse_unusable(settings)
        self.settings = {name: value for name, value in settings.items() if name in _HONOURED}
        self.server_settings = {name: value for name, value in settings.items() if not _is_known(name)}
        self.hosts = _hosts(settings)
        self.name = self._name(settings)

    def _name(self, settings: dict[str, str]) -> str:
        places = [f"[{host.name}]" if ":" in host.name else host.name.replace("/", "%2F") for host in self.hosts]
        if settings.get("port", "").strip(","):
            places = [f"{place}:{host.port}" for place, host in zip(places, self.hosts, strict=True)]
        database = f"/{settings['dbname']}" if "dbname" in settings else ""
        suffix = "" if self.schema == DEFAULT_SCHEMA else f"?schema={self.schema}"
        return f"postgresql://{','.join(places)}{database}{suffix}"


def _unwrapped(text: str) -> str:
    return _PASTED.sub(r"\2", text.strip(), count=1)


def _is_known(name: str) -> bool:
    return name in _HONOURED or bool(_WITHOUT_EFFECT.fullmatch(name))


def _read_url(text: str) -> dict[str, str]:
    url = _URL.fullmatch(text)
    places = [_HOST.fullmatch(place) for place in url["hosts"].split(",")] if url else []
    if not url or not all(places):
        raise ValueError(_MALFORMED)
    user, _, password = (url["login"] or "").partition(":")
    parts = {
        "user": user,
        "password": password,
        "host": ",".join(place[1] or place[2] for place in places if place),
        "port": ",".join(place[3] or "" for place in places if place),
        "dbname": url["dbname"] or "",
    }
    return {name: unquote(value) for name, value in parts.items() if value} | _read_query(url["query"] or "")


def _read_query(query: str) -> dict[str, str]:
    """A `listen` URL that has a query of its own keeps what follows, but for `schema` and from a repeated name on."""
    found: dict[str, str] = {}
    of_listen: set[str] = set()
    for pair in filter(None, query.split("&")):
        name, equals, value = pair.partition("=")
        name = unquote(name).lower()
        if not (equals and re.fullmatch(r"[\w.-]+", name)):
            raise ValueError(_MALFORMED)
        if name == "listen" and "://" in value:
            found[name] = value
            of_listen = set(re.findall(r"\?(\w+)=", value))
        elif of_listen and name not in {*of_listen, "schema"}:
            found["listen"] += f"&{pair}"
            of_listen.add(name)
        else:
            of_listen = of_listen if name == "schema" else set()
            # libpq keeps a +, while most programs that build URLs write one for a space.
            found[name] = unquote(value) if name.endswith("password") else unquote_plus(value)
    if "sslmode" not in found and "&sslmode=" in found.get("listen", ""):
        logger.warning("The `sslmode` after `listen` is for that URL only. Put the ledger's own before `listen`.")
    return found


def _read_pairs(text: str) -> dict[str, str]:
    if _PAIR.sub("", text) or re.match(r"[^\s']*;\s*(host|port|database|user|uid|password)", text, re.IGNORECASE):
        raise ValueError(
            "The ledger is not of the form host=… dbname=… user=… password=…, with spaces between. "
            "Put a value that has spaces in single quotes. For a file of this name, put ./ before it."
        )
    return {name.lower(): re.sub(r"\\(.)", r"\1", quoted or bare) for name, quoted, bare in _PAIR.findall(text)}


def _in_libpqs_words(given: dict[str, str]) -> dict[str, str]:
    """Where several settings ask for TLS, the strictest wins."""
    if database := given.pop("database", ""):
        given.setdefault("dbname", database)
    modes = [given.pop(name, "").lower().replace("_", "-") for name in ("sslmode", "ssl")]
    if given.pop("requiressl", "").startswith("1"):
        modes.append("require")
    if accept := given.pop("sslaccept", ""):  # Prisma's, whose `sslcert` is the authority's
        modes.append("" if accept == "accept_invalid_certs" else "verify-full")
        if "sslcert" in given and "sslkey" not in given:
            given["sslrootcert"] = given.pop("sslcert")
        elif accept != "accept_invalid_certs":
            given.setdefault("sslrootcert", "system")
    if modes := [_OTHER_MODES.get(mode, mode) for mode in modes if mode]:
        given["sslmode"] = max(modes, key=lambda mode: (*SSL_MODES, mode).index(mode))
    return given


def _with_defaults(given: dict[str, str]) -> dict[str, str]:
    environment = {name: os.environ[variable] for name, variable in _HONOURED.items() if variable in os.environ}
    settings = environment | _service(given.get("service") or environment.get("service"))
    settings = {name: value for name, value in (settings | given).items() if value}
    if settings.get("sslrootcert") == "system":
        settings.setdefault("sslmode", "verify-full")
    settings.setdefault("sslmode", "require" if os.environ.get("PGREQUIRESSL", "").startswith("1") else "prefer")
    return settings


def _service(name: str | None) -> dict[str, str]:
    if not name:
        return {}
    own = os.environ.get("PGSERVICEFILE") or Path("~/.pg_service.conf").expanduser()
    for file in (own, Path(os.environ.get("PGSYSCONFDIR", "/etc/postgresql-common"), "pg_service.conf")):
        services = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            services.read(file)
        except configparser.Error:
            raise ValueError(f"{file} is not a service file: it needs [name] lines and key=value lines.") from None
        if services.has_section(name):
            return _in_libpqs_words(dict(services[name]))
    raise ValueError(f"The ledger's `service` is not in {own}. Add it there, or set PGSERVICEFILE.")


def _refuse_unusable(settings: dict[str, str]) -> None:
    for name, value in settings.items():
        if value not in (choices := _CHOICES.get(name, (value,))):
            cure = f"Set it to one of {', '.join(choices)}." if choices else _USE_TLS
            raise ValueError(f"The ledger's `{name}` cannot be used. {cure}")
        if not _is_known(name) and "." not in name:
            if meant := difflib.get_close_matches(name, [*_HONOURED, "schema", "listen"], 1, 0.82):
                raise ValueError(f"The ledger's `{name}` cannot be used. Did you mean `{meant[0]}`?")
            if _ABOUT_SECURITY.search(name):
                raise ValueError(f"The ledger's `{name}` cannot be used. {_USE_TLS}")
    if settings.get("sslrootcert") == "system" and settings["sslmode"] != "verify-full":
        raise ValueError("With `sslrootcert=system`, the ledger's `sslmode` must be verify-full.")
    if settings.get("sslnegotiation") == "direct" and settings["sslmode"] in SSL_MODES[:3]:
        raise ValueError("With `sslnegotiation=direct`, the ledger's `sslmode` must be require or stricter.")
    if not re.fullmatch(r"-?\d+(\.\d+)?", settings.get("connect_timeout", "0")):
        raise ValueError("The ledger's `connect_timeout` must be a number of seconds.")


def _hosts(settings: dict[str, str]) -> list[DatabaseHost]:
    names, addresses, ports = (settings.get(name, "").split(",") for name in ("host", "hostaddr", "port"))
    count = max(len(names), len(addresses))
    names, addresses, ports = (column * count if len(column) == 1 else column for column in (names, addresses, ports))
    if not len(names) == len(addresses) == len(ports):
        raise ValueError("The ledger needs one `port`, or as many as it has hosts.")
    hosts = []
    for name, address, port in zip(names, addresses, ports, strict=True):
        if not (place := _HOST.fullmatch(name)) and not re.fullmatch(r"/.*|[\da-fA-F:.]+(%\w+)?", name):
            raise ValueError("The ledger's `host` must be a name, an address or a socket's folder.")
        if place and not name.startswith("/"):  # SQLAlchemy writes ?host=name:port
            name, port = place[1] or place[2], place[3] or port
        if not re.fullmatch(r"\d{0,5}", port) or int(port or 0) > 65535:
            raise ValueError("The ledger's `port` must be a number, up to 65535.")
        if not name and address and settings["sslmode"] == "verify-full":
            raise ValueError("With `sslmode=verify-full`, the ledger's `hostaddr` needs a `host` to verify.")
        hosts.append(DatabaseHost(name or address, address or name, int(port or 5432)))
    return hosts

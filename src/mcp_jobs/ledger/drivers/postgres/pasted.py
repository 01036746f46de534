"""Turns a connection string, as people paste it, into settings that libpq understands.

Providers and frameworks add their own schemes and parameters, and we add `schema` and `listen`. libpq refuses them all.
No message here quotes a value, as a string that was split in the wrong place may have its password anywhere.
"""

import re
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
MALFORMED = (
    "The ledger's URL is not of the form postgresql://user:password@host:port/database. "
    "Percent-encode any of @ / ? # [ ] & in the user or the password."
)

_SCHEME = r"(?i:(jdbc:)?postgres(ql)?(\+\w+)?):"
_HOST = r"(\[[^\]]+\]|[^:,@/?\[\]]*)(:\d*)?"
# libpq would take the rest of a password that has an unescaped @ or / for a host or a database, which errors show.
_URL = re.compile(rf"{_SCHEME}//(?P<place>([^@/?\[\]]*@)?{_HOST}(,{_HOST})*(/[^@?]*)?)(\?(?P<query>.*))?")
_PAIR = re.compile(r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|(?!')((?:\\.|[^\s\\])*+))\s*")
_FOR_A_SHELL = re.compile(r"""(?:psql\s+)?(["']?)(.*)\1""", re.DOTALL)
_USUAL_NAMES = r"host(addr)?|port|dbname|database|server|user|password|pwd|passfile|service|connect_timeout|ssl\w+"
_OTHER_MODES = {"true": "require", "1": "require", "no-verify": "require", "false": "disable", "0": "disable"}
_OTHER_CLIENTS = re.compile(
    r"uselibpqcompat|supa|workaround|pgbouncer|connection_limit|pool_.*|socket_timeout|(prepared_)?statement_cache_size"
)


class Pasted(NamedTuple):
    url: str
    """Without its query. It is empty for the key=value form."""
    settings: dict[str, str]
    after_listen: dict[str, str]
    """What follows the first parameter of an unescaped `listen` URL, and so may be meant for either URL."""


def means_postgres(text: str) -> bool:
    """Whether this is meant for PostgreSQL, well formed or not. It must not become the name of a file."""
    text = _unwrapped(text)
    if re.match(rf"{_SCHEME}|(?!sqlite:)\w+:[^/\\]*@", text):
        return True
    if re.match(r"[./~]|sqlite:", text) or re.fullmatch(r"[^\s;]*\.(db|sqlite3?)", text):
        return False
    return bool(re.search(rf"(^|[\s;])({_USUAL_NAMES})\s*=", text, re.IGNORECASE))


def read(text: str) -> Pasted:
    text = _unwrapped(text)
    if re.search("\0|%00|[\ud800-\udfff]", text):
        raise ValueError("The ledger's address has a NUL, or bytes that are not UTF-8. Copy it again.")
    if re.match(r"[\w ]+=", text):
        return Pasted("", _in_libpqs_words(_read_pairs(text)), {})
    if not (url := _URL.fullmatch(text)):
        raise ValueError(MALFORMED)
    place = re.sub(r"%(?![\da-fA-F]{2})", "%25", url["place"]).replace(" ", "%20")  # other clients take both unescaped
    settings, after_listen = _read_query(url["query"] or "")
    return Pasted(f"postgresql://{place}", _in_libpqs_words(settings), _in_libpqs_words(after_listen))


def _unwrapped(text: str) -> str:
    return _FOR_A_SHELL.sub(r"\2", text.strip(), count=1)


def _read_query(query: str) -> tuple[dict[str, str], dict[str, str]]:
    """Split a query into the ledger's settings, and those that follow an unescaped `listen` URL's own query.

    The parameters after such a URL belong to it, except `schema`, and all from the first name that it already has.
    """
    settings: dict[str, str] = {}
    after_listen: dict[str, str] = {}
    of_listen: set[str] = set()
    for pair in filter(None, query.split("&")):
        name, equals, written = pair.partition("=")
        name = unquote(name).lower()
        if not (equals and re.fullmatch(r"[\w.-]+", name)):
            raise ValueError(MALFORMED)
        # libpq keeps a +, while most programs that build URLs write one for a space.
        value = unquote(written) if name.endswith("password") else unquote_plus(written)
        if name == "listen" and "://" in written:
            settings[name] = written
            of_listen = set(re.findall(r"\?(\w+)=", written))
        elif of_listen and name not in {*of_listen, "schema"}:
            settings["listen"] += f"&{pair}"
            after_listen[name] = value
            of_listen.add(name)
        else:
            of_listen = of_listen if name == "schema" else set()
            settings[name] = value
    return settings, after_listen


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
    if place := re.fullmatch(r"(?:\[(.+)\]|([^:/,]+)):(\d+)", given.get("host", "")):  # SQLAlchemy's ?host=name:port
        given["host"], given["port"] = place[1] or place[2], place[3]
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
    return {name: value for name, value in given.items() if value and not _OTHER_CLIENTS.fullmatch(name)}

"""Owners by the names that people know them by."""

import re
import unicodedata

from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.model.encoding import owner_name

ANONYMOUS = "(anonymous)"

OWNERS = "SELECT owner FROM feeds WHERE server = $1 AND owner <> '*'"
_QUOTED = re.compile(r'["“”„](.+)["“”]', re.DOTALL)  # a phone's keyboard curls the marks
_SIGNED_IN = re.compile(r"https?://([^#]*?)/?#(.+)", re.DOTALL)


def name_and_issuer(owner: str | None) -> tuple[str, str | None]:
    """An owner who signed in is stored as `ISSUER#NAME`, and all of them begin alike."""
    found = _SIGNED_IN.fullmatch(owner or "")
    return (found[2], found[1]) if found else (owner or ANONYMOUS, None)


def in_quotes(text: str) -> str | None:
    """Quotation marks around a filter ask for the whole name."""
    return found[1] if (found := _QUOTED.fullmatch(text)) else None


async def owners_like(operator: Operator, server: str, text: str) -> list[str]:
    """The stored keys of those whose name has each word of `text`, whatever its case and accents.

    In quotation marks, `text` is a whole name, as a list shows it or with its issuer.
    """
    whole, words, with_issuer = in_quotes(text), _plain(text.strip('"')).split(), "#" in text or "/" in text

    def fits(owner: str | None) -> bool:
        if whole:
            return whole in (owner, name_and_issuer(owner)[0])
        name = _plain(owner if owner and with_issuer else name_and_issuer(owner)[0])
        return all(word in name for word in words)

    return [key for (key,) in await operator.database.fetch(OWNERS, server) if fits(owner_name(key))]


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter)
    )

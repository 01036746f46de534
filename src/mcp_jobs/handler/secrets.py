"""The keys that encrypt what holds a secret, and the search for a secret's text in what a job stores or reports."""

import base64
import hashlib
import hmac
import html
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, quote_plus

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from pydantic import SecretStr
from pydantic_core import from_json

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.public_keys import decrypt_with, public_key_of
from mcp_jobs.model.secret_values import MASK
from mcp_jobs.model.wire import Json

OneKey = str | bytes | SecretStr
SecretKey = OneKey | Sequence[OneKey]

SHORTEST_KEY = 16
SHORTEST_UNIQUE = 8  # characters; a shorter secret may stand in any text by chance
MAKE_A_KEY = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(32))"'


class Vault:
    """Encrypts with the first key and decrypts with any, so a key is rotated by putting a new one in front."""

    def __init__(self, secret_key: SecretKey | None) -> None:
        if secret_key is None:
            secret_key = [key.strip() for key in os.environ.get("MCP_JOBS_SECRET_KEY", "").split(",") if key.strip()]
        keys = [secret_key] if isinstance(secret_key, OneKey) else secret_key
        self._fernet = MultiFernet([_fernet(key) for key in keys]) if keys else None
        self._keys = [*map(_bytes_of, keys)]

    @property
    def has_key(self) -> bool:
        return self._fernet is not None

    def seal(self, data: bytes) -> bytes:
        assert self._fernet, "registration refuses a secret parameter when there is no key"
        return self._fernet.encrypt(data)

    def marks(self, secret: Json) -> dict[str, str]:
        """What tells secrets apart and gives none away, by a name for each key. The first is the one to store."""
        text = digest(secret).encode()
        return {_mac(key, b"name"): _mac(key, b"secret " + text) for key in self._keys}

    def open(self, sealed: bytes) -> Json:
        return dict(from_json(self.unseal(sealed)))

    def unseal(self, sealed: bytes) -> bytes:
        try:
            if self._fernet is None:
                raise InvalidToken
            return self._fernet.decrypt(sealed)
        except InvalidToken:
            raise _key_is_gone() from None

    @property
    def public_key(self) -> str:
        return public_key_of(self._keys[0])

    def decrypt(self, encrypted: str) -> bytes:
        """For what was encrypted for `public_key`."""
        for key in self._keys:
            with suppress(InvalidToken):
                return decrypt_with(key, encrypted)
        raise _key_is_gone()


def _key_is_gone() -> JobError:
    message = "The job's secrets were encrypted with a key that this server no longer has."
    return JobError("secret_unavailable", message, "Start the job again.")


def _mac(key: bytes, text: bytes) -> str:
    return hmac.digest(key, text, "sha256").hex()[:32]


def _bytes_of(key: OneKey) -> bytes:
    key = key.get_secret_value() if isinstance(key, SecretStr) else key
    return key.encode() if isinstance(key, str) else key


def _fernet(key: OneKey) -> Fernet:
    key = key.get_secret_value() if isinstance(key, SecretStr) else key
    if len(key) < SHORTEST_KEY:
        raise ValueError(f"A `secret_key` needs at least {SHORTEST_KEY} random characters. {MAKE_A_KEY}")
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(_bytes_of(key)).digest()))


class Redactor:
    """Knows the text of a job's secrets, and finds and masks it however it is spelt."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._by_secret: dict[str, set[str]] = {}
        self._spellings: list[str] = []
        self.learn(secrets)

    @property
    def secrets(self) -> list[str]:
        return [*self._by_secret]

    @property
    def spellings(self) -> list[str]:
        return self._spellings

    def learn(self, secrets: Iterable[str]) -> None:
        """Both tables are replaced whole, as other threads may be reading them."""
        if fresh := {text: _spellings_of(text) for text in secrets if text and text not in self._by_secret}:
            self._by_secret = self._by_secret | fresh
            self._spellings = sorted(set().union(*self._by_secret.values()), key=len, reverse=True)

    def of_unique(self) -> "Redactor":
        """For data that a chance match would break. It knows only the secrets that are too long for one."""
        return Redactor(secret for secret in self._by_secret if len(secret) >= SHORTEST_UNIQUE)

    def held_in(self, *stored: bytes) -> list[str]:
        """The secrets whose text is in any of these, which are JSON."""
        return [
            secret
            for secret, spellings in self._by_secret.items()
            if any(form in each for form in _in_json(spellings) for each in stored)
        ]

    def text(self, value: object) -> str:
        """`value` as text that UTF-8 can hold: a lone surrogate, as in a bad file name, becomes `?`."""
        text = _well_formed(str(value))
        for spelling in self._spellings:
            text = text.replace(spelling, MASK)
        return text

    def safe_length(self, text: str) -> int:
        """How much of a text that goes on can be masked now. The rest may start a secret, or be half an emoji."""
        end = len(text) - ("\ud800" <= text[-1:] <= "\udbff")
        for spelling in self._spellings:
            starts = range(max(0, len(text) - len(spelling) + 1), end)
            end = next((start for start in starts if spelling.startswith(text[start:])), end)
        while cut_through := [
            start
            for spelling in self._spellings
            if 0 <= (start := text.find(spelling, max(0, end - len(spelling) + 1))) < end
        ]:
            end = min(cut_through)
        return end

    def data(self, value: Any) -> Any:
        if not self._spellings:
            return value
        if isinstance(value, dict):
            return {self.text(key): self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _spellings_of(secret: str) -> set[str]:
    """As it is, and as a URL, a page, a repr, JSON or base64 spells it."""
    spellings = set()
    for text in {_well_formed(secret), _well_formed(secret).strip()}:
        spellings |= {text, quote(text), quote(text, safe=""), quote_plus(text), html.escape(text)}
        spellings |= {repr(text)[1:-1], repr(text.encode())[2:-1], *_escaped(text)}
        if len(text) >= SHORTEST_UNIQUE:
            spellings.update(_in_base64(text.encode()))
    return spellings - {""}


def _in_base64(data: bytes) -> Iterator[str]:
    """The letters that do not depend on what stands before or after it, for each of its three alignments."""
    for before, mixed in enumerate((0, 2, 3)):
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(bytes(before) + data)[mixed : (before + len(data)) * 4 // 3].decode()


def _escaped(text: str) -> set[str]:
    return {json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False)}


def _in_json(spellings: set[str]) -> set[bytes]:
    """JSON is stored inside JSON in places, such as a value inside an exception, and each level escapes once more."""
    for _ in range(2):
        spellings = spellings.union(*map(_escaped, spellings))
    return {spelling.encode() for spelling in spellings}


def _well_formed(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:  # a model's stream may send the two halves of an emoji apart
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return paired.encode(errors="replace").decode()
    return text

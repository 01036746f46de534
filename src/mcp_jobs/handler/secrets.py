"""Keeps `SecretStr` arguments out of the ledger, and their text out of what a job reports."""

import base64
import hashlib
import hmac
import json
import os
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote, quote_plus

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from pydantic import SecretStr
from pydantic_core import from_json

from mcp_jobs.model.encoding import digest
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.secret_values import MASK
from mcp_jobs.model.wire import Json

OneKey = str | bytes | SecretStr
SecretKey = OneKey | Sequence[OneKey]

SHORTEST_KEY = 16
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
        try:
            if self._fernet is None:
                raise InvalidToken
            return dict(from_json(self._fernet.decrypt(sealed)))
        except InvalidToken:
            message = "The job's secrets were encrypted with a key that this server no longer has."
            raise JobError("secret_unavailable", message, "Start the job again.") from None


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
    """Masks secrets as they are, and as a URL, a repr or JSON spells them."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        spellings = {
            spelling
            for text in secrets
            for spelling in (text, quote(text), quote_plus(text), repr(text)[1:-1], json.dumps(text)[1:-1])
            if spelling
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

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
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


def _well_formed(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:  # a model's stream may send the two halves of an emoji apart
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return paired.encode(errors="replace").decode()
    return text

"""Encrypts whatever a job stores that holds the text of one of its secrets, and opens it again.

A sealed value is harmless JSON for the operator, and then a line with the encrypted value. That line also lists the
secrets that the value holds. So a parent or a cleanup that opens it learns what to keep out of its own records.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json, to_json

from mcp_jobs.handler.definition.spec import Arguments, Signature
from mcp_jobs.handler.secrets import Redactor, Vault
from mcp_jobs.model.encoding import digest
from mcp_jobs.model.files import Source
from mcp_jobs.model.journal import Entry, JournalChange
from mcp_jobs.model.outcomes import SEALED, Outcome, Returned, Suspending, packed, unpacked
from mcp_jobs.model.questions import Answer, Asked
from mcp_jobs.model.secret_values import secrets_in, texts_in
from mcp_jobs.model.values.codec import json_of
from mcp_jobs.model.values.exact import REPAIR
from mcp_jobs.model.wire import Json

_STAND_IN = b'"(encrypted, as it holds a secret)"'
_MARK = b"\nsealed:"
_INHERITED = "$inherited"  # among the secret arguments: the secrets of another job that they hold


def with_inherited(arguments: Arguments, secrets: Sequence[str]) -> Arguments:
    """For a job that another starts. Those of the starter's `secrets` that the arguments hold become its own."""
    held = Redactor(secrets).held_in(to_json([arguments.plain, arguments.secret])) if secrets else []
    return arguments._replace(secret=arguments.secret | {_INHERITED: held}) if held else arguments


class Sealer:
    """For one job. Until it knows of a secret, it changes nothing."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._redactor = Redactor()

    @property
    def secrets(self) -> list[str]:
        return self._redactor.secrets

    def seal(self, value: bytes) -> bytes:
        """For a value as the codec stores it."""
        held = self._redactor.held_in(value)
        return _STAND_IN + self._encrypted(held, value) if held else value

    def seal_text(self, text: bytes) -> bytes:
        """For a JSON string that people are shown, in which only the secret is hidden."""
        held = self._redactor.held_in(text)
        return to_json(self._redactor.text(from_json(text))) + self._encrypted(held, text) if held else text

    def seal_secrets(self) -> bytes:
        """Whoever opens this learns all the secrets that are known here."""
        return self._encrypted(self.secrets, b"")

    def open(self, stored: bytes) -> bytes:
        """Raises `JobError` if no key of this server opens it."""
        if not (token := stored.partition(_MARK)[2]):
            return stored
        held, _, value = self._vault.unseal(token).partition(b"\n")
        self._redactor.learn(json.loads(held))
        return value

    def seal_arguments(self, arguments: Arguments, signature: Signature) -> Arguments:
        """Count as secret each argument that holds a secret's text, such as a URL that a parent built."""
        if not arguments.secret:
            return arguments
        self._learn_from(arguments.plain | arguments.secret, signature)
        names = {key.removeprefix(REPAIR) for key, data in arguments.plain.items() if self._holds(data)}
        moved = {key: data for key, data in arguments.plain.items() if key.removeprefix(REPAIR) in names}
        plain = {key: data for key, data in arguments.plain.items() if key not in moved}
        return arguments._replace(plain=plain, secret=arguments.secret | moved)

    def open_arguments(self, payloads: dict[str, bytes], signature: Signature | None) -> Json:
        arguments: Json = from_json(payloads["arguments"])
        if "secrets" in payloads:
            arguments |= (secret := self._vault.open(payloads["secrets"]))
            if not signature:  # this process lacks the tool, so it cannot tell which parts are the secrets
                self._redactor.learn(texts_in(secret))
            self._learn_from(arguments, signature)
        return arguments

    def to_copy(self, sources: dict[str, Source]) -> dict[str, Source]:
        """The inputs that the ledger may list. The attempt itself fetches one whose link holds a secret."""
        return {key: source for key, source in sources.items() if "path" in source or not self._holds(source)}

    def exclusive_key(self, key: str) -> str:
        """Other jobs must come to the same key, so a secret that might stand in it by chance is left there."""
        masked = self._redactor.of_unique().text(key) if self.secrets else key
        return key if masked == key else f"{masked}…{digest(key)}"

    def seal_change(self, change: JournalChange) -> JournalChange:
        return change._replace(added=[*map(self._seal_entry, change.added)]) if self.secrets else change

    def open_entry(self, entry: Entry) -> Entry:
        if _MARK not in entry.value:
            return entry
        head, _, value = self.open(entry.value).partition(b"\n")
        key, order = json.loads(head)
        return entry._replace(key=key, value=value, order=None if entry.order is None else order)

    def with_public_key(self, asked: Asked) -> Asked:
        """The process that takes the answer may know neither the secrets nor the key, so it encrypts any answer."""
        return asked._replace(public_key=self._vault.public_key) if self.secrets else asked

    def open_answer(self, answer: Answer) -> Answer:
        if "sealed" not in answer:
            return answer
        opened: Answer = answer | from_json(self._vault.decrypt(answer["sealed"]))
        del opened["sealed"]
        return opened

    def seal_outcome(self, outcome: Outcome) -> Outcome:
        if isinstance(outcome, Suspending) and self.secrets:
            questions = {key: self.with_public_key(asked) for key, asked in outcome.questions.items()}
            return replace(outcome, questions=questions)
        if not (isinstance(outcome, Returned) and (held := self._redactor.held_in(*outcome.payloads.values()))):
            return outcome
        whole = packed(outcome.payloads)
        return replace(outcome, payloads={"result": _STAND_IN, SEALED: json_of(whole) + self._encrypted(held, whole)})

    def open_result(self, sealed: bytes) -> dict[str, bytes]:
        """The result's payloads, from the payload `SEALED`."""
        return unpacked(self.open(sealed))

    def _seal_entry(self, entry: Entry) -> Entry:
        head = json.dumps([entry.key, entry.order]).encode()
        if not (held := self._redactor.held_in(head, entry.value)):
            return entry
        shown = _STAND_IN if self._redactor.held_in(entry.value) else json_of(entry.value)
        value = shown + self._encrypted(held, b"%b\n%b" % (head, entry.value))
        order: Any = entry.order and {name: self._redactor.data(each) for name, each in entry.order.items()}
        return entry._replace(key=self._redactor.text(entry.key), value=value, order=order)

    def _learn_from(self, arguments: Json, signature: Signature | None) -> None:
        self._redactor.learn(arguments.pop(_INHERITED, ()))
        if signature:
            with suppress(Exception):  # the arguments no longer fit, which the attempt reports when it binds them
                self._redactor.learn(secrets_in(signature.bind(from_json(to_json(arguments)))))

    def _holds(self, data: object) -> bool:
        return bool(self.secrets and self._redactor.held_in(to_json(data)))

    def _encrypted(self, held: list[str], value: bytes) -> bytes:
        return _MARK + self._vault.seal(b"%b\n%b" % (json.dumps(held).encode(), value))

"""The servers in a settings file, and the edits that wrap and unwrap one.

    "command": "npx",            "args": ["-y", "shop"]
    "command": "/bin/mcp-jobs",  "args": ["wrap", "--name", "NAME", "--", "npx", "-y", "shop"]

The server's own words are moved as they were written, so unwrapping needs no copy of the old file.
OpenCode has all the words in one array, `command`.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import quote

from mcp_jobs.cli.install.documents import Document, Keys, LeftAlone, Splice
from mcp_jobs.ledger.drivers.location import default_path
from mcp_jobs.ledger.drivers.titles import title_of

_TABLES = [("mcpServers",), ("servers",), ("mcp_servers",), ("mcp",), ("mcp", "servers")]
_ADDRESSES = ("url", "httpUrl", "serverUrl")
_TOOL_LISTS = ("enabled_tools", "includeTools", "tools")  # of Codex, Gemini CLI and Copilot
_OUR_PROGRAM = re.compile(r"(.*[\\/])?(mcp-jobs(\.exe|@.*)?|mcp_jobs\.cli)", re.IGNORECASE)
LONGEST_NAME = 200  # once escaped for a file's name, which may have 255 bytes


class Edit(NamedTuple):
    entry: "Entry"
    splices: list[Splice]
    fields: dict[str, Any]
    """What the entry must then hold."""


@dataclass(frozen=True)
class Entry:
    document: Document
    keys: Keys
    fields: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.keys[-1])

    @property
    def folder(self) -> str | None:
        """Claude Code keeps some servers for one folder only."""
        return str(self.keys[1]) if self.keys[0] == "projects" else None

    @property
    def words(self) -> list[Any]:
        return words_of(self.fields)

    @property
    def is_remote(self) -> bool:
        kind = self.fields.get("type")
        has_address = any(self.fields.get(name) for name in _ADDRESSES)
        return kind not in ("stdio", "local") and (has_address or kind in ("http", "sse", "remote"))

    @property
    def is_wrapped(self) -> bool:
        return any(word == "wrap" and _OUR_PROGRAM.fullmatch(str(before)) for before, word in pairwise(self.words))

    @property
    def is_ours(self) -> bool:
        """Whether it has the form that `install` writes. The user may have added options to it."""
        words = self.words
        if not (self.is_wrapped and words[1:4] == ["wrap", "--name", self.name] and "--" in words[4:-1]):
            return False
        return any(kind(str(words[0])).is_absolute() for kind in (PurePosixPath, PureWindowsPath))

    @property
    def lacks_args(self) -> bool:
        return not self._is_one_array and "args" not in self.fields

    @property
    def _is_one_array(self) -> bool:
        return isinstance(self.fields.get("command"), list)

    @property
    def _array(self) -> Keys:
        return (*self.keys, "command" if self._is_one_array else "args")

    def _word(self, number: int) -> Keys:
        if self._is_one_array:
            return (*self._array, number)
        return (*self._array, number - 1) if number else (*self.keys, "command")

    def wrap(self, program: str, flags: Sequence[str]) -> Edit | None:
        """None if it is wrapped as asked already."""
        if self.is_wrapped:
            return self._bring_up_to_date(program, flags) if self.is_ours else None
        if obstacle := self.obstacle():
            raise LeftAlone(obstacle)
        document, ours = self.document, ["wrap", "--name", self.name, *flags, "--"]

        moved = [*map(_literal, ours), document.source(self._word(0))]
        splices = [Splice(*document.span(self._word(0)), _literal(program))]
        if self._is_one_array:
            splices = [self._insert_before(0, [_literal(program), *moved[:-1]])]
        elif self.lacks_args:
            splices.append(document.add_args(self.keys, f"[{', '.join(moved)}]"))
        elif self.fields["args"]:
            splices.append(self._insert_before(1, moved))
        else:
            inside = document.span(self._array).start + 1
            splices.append(Splice(inside, inside, ", ".join(moved)))
        return self._edit(splices, [program, *ours, *self.words])

    def _bring_up_to_date(self, program: str, flags: Sequence[str]) -> Edit | None:
        words = self.words
        new = [flag for flag in flags if flag not in words[4 : words.index("--", 4)]]
        splices = [Splice(*self.document.span(self._word(0)), _literal(program))] if words[0] != program else []
        splices += [self._insert_before(4, list(map(_literal, new)))] if new else []
        return self._edit(splices, [program, *words[1:4], *new, *words[4:]]) if splices else None

    def unwrap(self, *, had_no_args: bool) -> Edit | None:
        """None if it is not wrapped."""
        if not self.is_wrapped:
            return None
        if not self.is_ours:
            raise LeftAlone("`mcp-jobs install` did not wrap it. To undo it, delete the words before its own command.")
        document, own = self.document, self.words.index("--", 4) + 1
        words = self.words[own:]
        if self._is_one_array:
            return self._edit(self._take_out(0, own), words)
        splices = [Splice(*document.span(self._word(0)), document.source(self._word(own)))]
        if len(words) == 1 and had_no_args:
            fields = {name: value for name, value in self.fields.items() if name != "args"}
            return Edit(self, [*splices, document.remove_args(self.keys)], fields | {"command": words[0]})
        return self._edit([*splices, *self._take_out(1, own + 1)], words)

    def _insert_before(self, number: int, literals: list[str]) -> Splice:
        place = self.document.span(self._word(number)).start
        return Splice(place, place, "".join(f"{literal},{self.document.gap_before(place)}" for literal in literals))

    def _take_out(self, first: int, stop: int) -> list[Splice]:
        """Each word goes with the comma after it. A comment that the user has put among them stays."""
        splices = []
        for number in range(first, stop):
            start, end = self.document.span(self._word(number))
            comma = re.compile(r"\s*,\s*").match(self.document.text, end)
            splices.append(Splice(start, comma.end() if comma else end))
        return splices

    def _edit(self, splices: list[Splice], words: list[Any]) -> Edit:
        changed = {"command": words} if self._is_one_array else {"command": words[0], "args": words[1:]}
        return Edit(self, splices, self.fields | changed)

    def obstacle(self) -> str | None:
        """Why wrapping it would not work."""
        words = self.words
        if self.is_remote:
            return "It is a remote server. To wrap it, first change the entry to run `npx -y mcp-remote URL`."
        if not (words and words[0] and all(isinstance(word, str) for word in words)):
            return "Its `command` or `args` is missing or not made of strings."
        if words[0] != words[0].strip():
            return "Its `command` has a space at its start or end. Remove that, and try again."
        if not self._is_one_array and _is_a_command_line(words[0]):
            return "Its `command` has arguments in it. Move them into `args`, and try again."
        if not (self.name.strip() and self.name.isprintable() and len(quote(self.name)) <= LONGEST_NAME):
            return "Its name is too long or not printable, so it cannot name a ledger. Rename it, and try again."
        if (ledger := default_path(self.name)).exists() and title_of(ledger) is None:
            return (
                f"A server of this name has jobs of its own, in {ledger}, and a wrapper would mix with them. "
                "If it is this server, it needs no wrapping. If not, rename this entry, and try again."
            )
        for key in _TOOL_LISTS:
            if isinstance(tools := self.fields.get(key), list) and "job_wait" not in tools and "*" not in tools:
                return f'Its `{key}` would hide the tool that fetches a result. Add "job_wait" to it, and try again.'
        return None


def words_of(fields: dict[str, Any]) -> list[Any]:
    command, args = fields.get("command"), fields.get("args", [])
    if isinstance(command, list):
        return command
    return [command, *args] if isinstance(args, list) else []


def entries_in(document: Document) -> Iterator[Entry]:
    folders = _table_at(document.data, ("projects",))
    for table in [*_TABLES, *(("projects", folder, "mcpServers") for folder in folders)]:
        for name, fields in _table_at(document.data, table).items():
            if _is_a_server(fields):
                yield Entry(document, (*table, name), fields)


def _is_a_server(fields: object) -> bool:
    """Some tables hold other settings too, and a table of servers may have one that is called `command`."""
    keys = ("command", "args", *_ADDRESSES)
    return isinstance(fields, dict) and any(not isinstance(fields.get(key, {}), dict) for key in keys)


def apply(path: Path, document: Document, edits: Sequence[Edit]) -> bytes:
    """The new content, once it has been read back and found to differ in nothing else."""
    content = document.edited(splice for edit in edits for splice in edit.splices)
    try:
        data = Document.read(path, content).data
    except LeftAlone:
        data = {}
    is_right = all(_same(_table_at(data, edit.entry.keys), edit.fields) for edit in edits)
    for edit in edits:
        _table_at(data, edit.entry.keys[:-1])[edit.entry.name] = edit.entry.fields
    if not (is_right and _same(data, document.data)):
        raise LeftAlone("It is written in a way that mcp-jobs cannot edit safely. Make the change by hand.")
    return content


def _same(one: object, other: object) -> bool:
    """As text, since NaN does not equal itself."""
    return json.dumps(one, sort_keys=True, default=str) == json.dumps(other, sort_keys=True, default=str)


def _table_at(data: Any, keys: Keys) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _is_a_command_line(command: str) -> bool:
    """Cursor splits `npx -y shop` by itself, which `wrap` does not. A path may have spaces in it too."""
    first, _, rest = command.partition(" ")
    if not rest or os.path.isfile(command):  # noqa: PTH113 (Path's method raises for a long name)
        return False
    return not re.search(r"[\\/]", first) or rest.startswith("-") or os.path.isfile(first)  # noqa: PTH113


def _literal(word: str) -> str:
    """A string as both JSON and TOML write it."""
    return json.dumps(word, ensure_ascii=False)

"""Joins ES modules into one script, or refuses those that would then mean something else.

A host's content security policy allows inline scripts and nothing else, not even `data:` modules. So each module
becomes a function that returns its exports, and each import reads those. That needs no Node and no build step.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcp_jobs.server.widget.js_tokens import Token, Unreadable, tokens_of

_LIBRARY, _LIBRARY_PATH = "mcp-jobs", Path(__file__).resolve().with_name("library.js")
_SUBSET = (
    'A widget\'s modules use only `import { name } from "…"`, and `export` before a `function`, `class` or `const`. '
    f'For anything else, bundle your script first and leave "{_LIBRARY}" external.'
)
# These two match a statement's tokens, joined by spaces.
_IMPORT = re.compile(r"""import \{ ((?:[^\s"']+(?: as [^\s"']+)? (?:, |(?=\})))*)\} from ["'](.+)["']""")
_EXPORT = re.compile(r"export (async function|function|class|const) ([^\s*({\[]+)")
_ENDS_THE_ELEMENT = re.compile(r"(\\*)<(?=/script|!--)|\0", re.IGNORECASE)


class _Linked(NamedTuple):
    variable: str
    exports: list[str]
    code: str


def joined_modules(script: Path) -> str:
    """The script with all that it imports, fit to stand in a `<script type="module">` element."""
    linked: dict[Path, _Linked] = {}
    _link(script.resolve(), linked, importers=())
    return "".join(module.code for module in linked.values())


def _link(path: Path, linked: dict[Path, _Linked], importers: tuple[Path, ...]) -> _Linked:
    """Adds the module after those that it imports."""
    if path in importers:
        raise ValueError(f"{importers[-1]} and {path} import each other. Move what they share to a third module.")
    if path not in linked:
        module, bindings = _Module(path), ""
        for source, names in module.imports:
            if source != _LIBRARY and not source.startswith("."):
                raise ValueError(
                    f'{path} imports "{source}", but a widget has no network. Import "{_LIBRARY}" or a relative path, '
                    f'or bundle your script first and leave "{_LIBRARY}" external.'
                )
            target = _LIBRARY_PATH if source == _LIBRARY else (path.parent / source).resolve()
            imported = _link(target, linked, (*importers, path))
            if missing := [name[0] for name in names if name[0] not in imported.exports]:
                raise ValueError(f'{path} imports `{missing[0]}`, which "{source}" does not export. {_SUBSET}')
            bindings += f"const {{{', '.join(map(': '.join, names))}}} = {imported.variable};"
        variable, body = f"$module{len(linked)}", f"{bindings}{module.body()}\nreturn {{{', '.join(module.exports)}}};"
        linked[path] = _Linked(variable, module.exports, f"const {variable} = await (async () => {{\n{body}\n}})();\n")
    return linked[path]


class _Module:
    def __init__(self, path: Path) -> None:
        self._path, self._source = path, path.read_text(encoding="utf-8-sig")
        self.imports: list[tuple[str, list[list[str]]]] = []
        """Each source, with its names. A name that is imported under another is a pair."""
        self.exports: list[str] = []
        self._edits: list[tuple[int, int, str]] = []
        try:
            self._tokens = [*tokens_of(self._source)]
        except Unreadable as error:
            raise self._refusal(error.position, "A bracket or a quote is not closed, here or before.") from None
        self._assignable: set[str] = set()
        for index, token in enumerate(self._tokens):
            if token.kind == "word" and not token.is_property:
                self._read_word(index, token)
        self._refuse_changing_exports()
        self._escape_for_html()

    def body(self) -> str:
        pieces, position = [], 0
        for start, end, replacement in sorted(self._edits):
            if start >= position:  # else it lies in an import, which has gone
                pieces += [self._source[position:start], replacement]
                position = end
        return re.sub(r"\A#!", "//", "".join(pieces) + self._source[position:])

    def _words(self, start: int, count: int) -> str:
        return " ".join(token.text for token in self._tokens[start : start + count])

    def _refusal(self, position: int, cure: str = _SUBSET) -> ValueError:
        line, text = self._source.count("\n", 0, position) + 1, self._source[position : position + 80].split("\n")[0]
        return ValueError(f"{self._path}:{line} has `{text}`. {cure}")

    def _read_word(self, index: int, token: Token) -> None:
        if token.text == "import" and self._words(index + 1, 1) in ("(", "."):
            if re.match(rf"""\. meta \. (url|resolve)$|\( ["'`](\.|{_LIBRARY})""", self._words(index + 1, 4)):
                raise self._refusal(token.start, "A widget is one page, so its modules have no address. " + _SUBSET)
        elif token.text == "import" and not token.depth:
            self._read_import(index)
        elif token.text == "export" and not token.depth:
            self._read_export(index)
        elif re.fullmatch(r"\$module\d+", token.text):
            raise self._refusal(token.start, "The joined script needs that name. Choose another.")

    def _read_import(self, first: int) -> None:
        last = next((n for n in range(first, len(self._tokens)) if self._tokens[n].kind == "string"), first)
        found = _IMPORT.fullmatch(self._words(first, last + 1 - first))
        if not found or self._words(last + 1, 1) == "with":
            raise self._refusal(self._tokens[first].start)
        self.imports.append((found[2], [name.split()[::2] for name in found[1].split(",") if name.strip()]))
        self._edits.append((self._tokens[first].start, self._tokens[last].end, ";"))

    def _read_export(self, index: int) -> None:
        token = self._tokens[index]
        if not (found := _EXPORT.match(self._words(index, 4))):
            raise self._refusal(token.start)
        if found[1] == "const":
            self.exports += self._constants(index + 1)
        else:
            self.exports.append(found[2])
            self._assignable.add(found[2])
        if "then" in self.exports:  # awaiting the module's exports would call it
            raise self._refusal(token.start, "A widget's module cannot export `then`. Choose another name.")
        self._edits.append((token.start, token.end, ""))

    def _constants(self, keyword: int) -> Iterator[str]:
        """The names that one `const` declares. It ends at a semicolon, or at a line that cannot continue it."""
        for index in range(keyword + 1, len(self._tokens)):
            before, token = self._tokens[index - 1], self._tokens[index]
            if token.depth:
                continue
            is_operand = token.kind in ("word", "string") and token.text not in ("in", "instanceof")
            if token.text == ";" or (token.is_first_in_line and is_operand and _may_end_a_statement(before)):
                return
            if index == keyword + 1 or (before.text == "," and not before.depth):
                if token.kind != "word":
                    raise self._refusal(token.start, "Export each name with a `const` of its own.")
                yield token.text

    def _refuse_changing_exports(self) -> None:
        """An importer gets the value that an export has when its module has run, and would miss a later one."""
        for index, token in enumerate(self._tokens):
            if token.text in self._assignable and self._words(index + 1, 1) == "=":
                before = self._tokens[index - 1]
                if token.depth and before.text not in (".", ",", "(", "const", "let", "var", "static"):
                    raise self._refusal(token.start, "An export must keep its value. Export an object, and change it.")

    def _escape_for_html(self) -> None:
        """HTML would end the element at "</script", and misread it after "<!--" or a NUL."""
        tokens, index = self._tokens, 0
        for found in _ENDS_THE_ELEMENT.finditer(self._source):
            while index < len(tokens) and tokens[index].end < found.end():
                index += 1
            is_comment = index == len(tokens) or tokens[index].start >= found.end()
            if not (is_comment or self._may_be_escaped(index, found)):
                raise self._refusal(found.start(), "That cannot stand in a page. Write it in an ordinary string.")
            start = found.end() - 1 - len(found[1] or "") % 2  # a backslash before it has escaped it already
            self._edits.append((start, found.end(), f"\\x{ord(found[0][-1]):02X}"))

    def _may_be_escaped(self, index: int, found: re.Match[str]) -> bool:
        token = self._tokens[index]
        if token.kind == "template":  # a tag, such as `String.raw`, would see the escape itself
            while not (self._tokens[index].text.startswith("`") and self._tokens[index].depth == token.depth):
                index -= 1
            return not (index and self._tokens[index - 1].ends_a_value)
        is_lookbehind = token.kind == "pattern" and self._source.endswith("(?<", 0, found.end())
        return token.kind in ("string", "pattern") and not is_lookbehind


def _may_end_a_statement(token: Token) -> bool:
    return token.ends_a_value or token.text == "}"

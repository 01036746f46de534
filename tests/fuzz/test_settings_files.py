"""A host's settings, however they were edited, are wrapped rightly and restored exactly, or are left alone."""

import tomllib
from pathlib import Path

import pytest

from mcp_jobs.cli.install.documents import Document, LeftAlone
from mcp_jobs.cli.install.entries import apply, entries_in
from tests.fuzz.seeds import outcomes_of
from tests.fuzz.texts import damaged

PROGRAM = "/opt/é/mcp-jobs"
SAMPLES = {
    ".json": [
        '{\n  // mine\n  "mcpServers": {\n    "shop": {"command": "npx", /* ] */ "args": ["-y", "a//b",],},\n  },\n}\n',
        '{"servers": {"a": {"env": {"K": "}"}, "command": "a"}, "b": {"args": [ ], "command": "b"}}}',
        '\ufeff{\r\n"mcp": {\r\n\t"shop": {\r\n\t\t"command": [\r\n"uvx",\r\n"shop" // it\r\n]}}}',
    ],
    ".toml": [
        '# mine\n[mcp_servers.shop]\ncommand = "npx" # it\nargs = [\n  "-y", # yes\n  \'shop\',\n]\n',
        '[mcp_servers]\r\na = { command = "a", env = { K = "}" } }\r\nb.command = """b"""\r\nb.env.K = "args"',
        '[mcp_servers.a]\n"command" = "a"\n[other]\nat = 2027-01-31\n[mcp_servers.a.env]\nK = "1"\n[[list]]\nn = 1\n',
    ],
}
PIECES = {
    ".json": [
        *"{}[],: \n",
        "/* , */",
        "/**/",
        "// args,\n",
        "// \r",
        "/*",
        '"args": [],',
        '"command": "c",',
        "\\u0061",
    ],
    ".toml": [*"{}[],.= \n", "# args,\n", "#", '"""', "'''", "args = []\n", "\n[mcp_servers.c]\n", "\\u0061", "\r\n"],
}


def words_in(document):
    return {entry.keys: entry.words for entry in entries_in(document)}


def check_settings(dice, suffix):
    path, text = Path(f"settings{suffix}"), damaged(dice, dice.choice(SAMPLES[suffix]), PIECES[suffix], 2)
    try:
        document = Document.read(path, text.encode())
    except LeftAlone:
        return "unreadable"
    entries = [entry for entry in entries_in(document) if not entry.obstacle()]
    if not entries:
        return "no server"
    entry = dice.choice(entries)
    wrapped = Document.read(path, apply(path, document, [entry.wrap(PROGRAM, [])]))
    words = [PROGRAM, "wrap", "--name", entry.name, "--", *entry.words]
    assert words_in(wrapped) == words_in(document) | {entry.keys: words}, text
    if suffix == ".toml" and is_toml(text):
        assert is_toml(wrapped.text), text
    [ours] = [each for each in entries_in(wrapped) if each.keys == entry.keys]
    assert apply(path, wrapped, [ours.unwrap(had_no_args=entry.lacks_args)]).decode() == text
    return "wrapped"


def test_a_comma_that_follows_no_value_is_refused():
    with pytest.raises(LeftAlone, match="not valid JSON"):
        Document.read(Path("mcp.json"), b'{"args": [ /* none */ ,]}')


def is_toml(text):
    try:
        return tomllib.loads(text) is not None
    except tomllib.TOMLDecodeError:
        return False


@pytest.mark.parametrize("suffix", SAMPLES)
def test_edited_settings_are_wrapped_and_restored_or_refused(suffix):
    outcomes = outcomes_of(lambda dice: check_settings(dice, suffix), 600)
    assert outcomes["wrapped"] > 40 and outcomes["unreadable"] > 40

"""`install` and `uninstall` change our part of people's settings, and nothing else."""

import json
import re
import shlex
import sys
import sysconfig
import tomllib
from functools import reduce
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mcp_jobs import JobServer
from mcp_jobs.cli.main import app
from tests.cli.settings import SECRET, generated

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The hosts' folders are those of Linux.")

PROGRAM = str(Path(sysconfig.get_path("scripts")) / "mcp-jobs")
SHOP = {"command": "npx", "args": ["-y", "shop", f"--key={SECRET}"], "env": {"TOKEN": SECRET}}
WRAPPED = SHOP | {"command": PROGRAM, "args": ["wrap", "--name", "shop", "--", "npx", *SHOP["args"]]}
USUAL = json.dumps({"mcpServers": {"shop": SHOP}}, indent=2)
VS_CODE = '{\n\t// mine\n\t"servers": {"shop": {"type": "stdio", "command": "npx"},},\n}'
CODEX = '[mcp_servers.shop]\ncommand = "npx" # mine\n'
OPENCODE = json.dumps({"mcp": {"shop": {"type": "local", "command": ["npx", "shop"]}}})
OWN_FILES = {
    ".config/Claude/claude_desktop_config.json": ("claude-desktop", USUAL),
    ".claude.json": ("claude-code", json.dumps({"projects": {"/a": {"mcpServers": {"shop": SHOP}}}})),
    ".cursor/mcp.json": ("cursor", USUAL),
    ".config/Code/User/mcp.json": ("VS Code", VS_CODE),
    ".gemini/settings.json": ("gemini", USUAL),
    ".codex/config.toml": ("codex", CODEX),
    ".config/opencode/opencode.jsonc": ("opencode", OPENCODE),
}
PROJECT_FILES = {
    **dict.fromkeys([".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"], USUAL),
    **{".vscode/mcp.json": VS_CODE, ".codex/config.toml": CODEX, "opencode.json": OPENCODE},
}


def run(*words, exits=0):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == exits, result.output
    assert SECRET not in result.output
    return result.output


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def changed(files):
    return [path for path, text in files.items() if path.read_text() != text]


def servers(path):
    return json.loads(path.read_text())["mcpServers"]


def test_a_server_is_wrapped_in_every_host_and_unwrapped_to_the_same_bytes(home):
    files = {write(home / name, text): text for name, (_, text) in OWN_FILES.items()}
    assert run("install").count("not wrapped") == 7
    assert run("install", "shop", "--dry-run").count(f"+ {PROGRAM} wrap --name shop -- npx") == 7
    assert not changed(files) and not (home.parent / "data").exists()
    for path, (host, _) in zip(files, OWN_FILES.values(), strict=True):
        before = changed(files)
        backup = Path(re.search(r"Backup: (.*)", run("install", "shop", "--host", host))[1])
        assert changed(files) == [*before, path]
        assert backup.read_text() == files[path] and backup.stat().st_mode & 0o777 == 0o600
    assert servers(home / ".cursor/mcp.json") == {"shop": WRAPPED}
    assert "not wrapped" not in run("install")
    wrapped = {path: path.read_text() for path in files}
    assert run("install", "--all").count("already wrapped") == 7 and not changed(wrapped)
    run("uninstall", "shop")
    assert not changed(files)
    assert run("uninstall", "--all").count("is not wrapped") == 7


def test_a_projects_file_is_changed_only_when_asked(home, monkeypatch):
    files = {write(Path.cwd() / name, text): text for name, text in PROJECT_FILES.items()}
    assert run("install", "shop", exits=1).count("--project") == len(files)
    run("install", "shop", "--config", ".mcp.json", exits=1)
    assert not changed(files)
    run("install", "shop", "--project")
    run("uninstall", "shop", exits=1)
    assert changed(files) == list(files)
    run("uninstall", "shop", "--project")
    assert not changed(files) and {path for path in Path.cwd().rglob("*") if path.is_file()} == set(files)
    monkeypatch.chdir(home)  # where a project's path is the user's own
    write(home / ".cursor/mcp.json", USUAL)
    assert run("install", "shop").count("is now wrapped") == 1


def test_uninstall_names_what_is_still_wrapped_with_a_command_that_unwraps_it(home):
    own, shared, other = (write(path, USUAL) for path in (home / ".claude.json", Path(".mcp.json"), home / "a b.json"))
    run("install", "shop", "--project")
    run("install", "shop", "--config", other)
    said = run("uninstall", "--all")
    assert own.read_text() == USUAL and said.count("shop is still wrapped in") == 2
    assert f"backups of your settings stay in {home.parent / 'data'}" in said
    for command in re.findall("run: mcp-jobs (.*)", said):
        run(*shlex.split(command))
    assert shared.read_text() == other.read_text() == USUAL
    other.unlink()
    assert "still wrapped" not in run("uninstall", "--all")


def parsed(name, content):
    text = content.decode("utf-8-sig")
    if name.endswith(".toml"):
        return {key: value for key, value in tomllib.loads(text).items() if key != "skills"}
    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[\]}])"):
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{extra}', lambda found: found[1] or "", text)
    return json.loads(text)


@pytest.mark.parametrize("first_seed", [0, pytest.param(60, marks=pytest.mark.slow)])
def test_generated_settings_are_wrapped_rightly_and_get_their_bytes_back(home, first_seed, monkeypatch):
    monkeypatch.setattr("mcp_jobs.cli.install.saving.SETTLING_TIME", 0)
    for seed in range(first_seed, 3 * first_seed + 60):
        name, content, data, table = generated(seed)
        (path := home / name).write_bytes(content)
        assert parsed(name, content) == data, seed
        local = {server: fields for server, fields in reduce(dict.get, table, data).items() if "command" in fields}
        for server, fields in local.items():
            ours, command = ["wrap", "--name", server, "--"], fields["command"]
            if isinstance(command, list):
                fields["command"] = [PROGRAM, *ours, *command]
            else:
                fields |= {"command": PROGRAM, "args": [*ours, command, *fields.get("args", [])]}
        run("install", "--all", "--config", path, exits=0 if local else 1)
        assert parsed(name, path.read_bytes()) == data, seed
        assert "is now" not in run("install", "--all", "--config", path, exits=0 if local else 1), seed
        for server in local:
            run("uninstall", "--config", path, "--", server)
        assert path.read_bytes() == content, seed


@pytest.mark.parametrize("shop", [SHOP, {"command": "npx"}, {"command": "npx", "args": []}])
def test_uninstall_keeps_what_others_have_changed_since(home, shop):
    path = write(home / ".claude.json", json.dumps({"mcpServers": {"shop": shop}}))
    run("install", "shop")
    data = json.loads(path.read_text()) | {"numStartups": 2}
    data["mcpServers"]["shop"] |= {"timeout": 9}
    data["mcpServers"]["shop"]["args"][3:3] = ["--ledger", f"postgresql://me:{SECRET}@db"]
    path.write_text(json.dumps(data, indent=4, sort_keys=True))
    run("uninstall", "shop")
    assert json.loads(path.read_text()) == {"mcpServers": {"shop": shop | {"timeout": 9}}, "numStartups": 2}


@pytest.mark.parametrize("was_wrapped", [False, True])
def test_wake_is_written_once_and_goes_with_the_rest(home, was_wrapped):
    files = {write(home / name, text): text for name, (_, text) in OWN_FILES.items()}
    if was_wrapped:
        run("install", "shop")
    assert run("install", "shop", "--wake").count("wrap --name shop --wake -- npx") == 7
    assert "is now" not in run("install", "shop", "--wake") + run("install", "shop")
    assert servers(home / ".cursor/mcp.json")["shop"]["args"][:5] == ["wrap", "--name", "shop", "--wake", "--"]
    run("uninstall", "shop")
    assert not changed(files)


def test_installing_again_corrects_the_path_of_an_mcp_jobs_that_has_moved(home):
    path = write(home / ".claude.json", json.dumps({"mcpServers": {"shop": WRAPPED | {"command": "/gone/mcp-jobs"}}}))
    run("install", "shop")
    assert servers(path) == {"shop": WRAPPED}


@pytest.mark.parametrize(
    ("shop", "reason"),
    [
        ({"url": "https://shop.example/mcp"}, "mcp-remote"),
        ({"httpUrl": "https://shop.example/mcp"}, "remote"),
        ({"command": "npx -y shop"}, "Move them into `args`"),
        ({"command": "npx", "args": "shop"}, "not made of strings"),
        ({"command": None}, "not made of strings"),
        ({"args": ["shop"]}, "is missing"),
        ({"command": " npx "}, "space at its start"),
        (SHOP | {"includeTools": ["bake"]}, "job_wait"),
    ],
)
def test_a_server_that_would_not_work_wrapped_is_left_alone(home, shop, reason):
    path = write(home / ".gemini/settings.json", json.dumps({"mcpServers": {"odd": shop, "shop": SHOP}}))
    assert reason in run("install", "odd", exits=1) and reason in run("install", "--all") and reason in run("install")
    assert servers(path) == {"odd": shop, "shop": WRAPPED}


@pytest.mark.parametrize("words", [["/bin/mcp-jobs", "wrap", "--"], ["python", "-m", "mcp_jobs.cli", "wrap"]])
def test_a_server_that_was_wrapped_by_hand_stays_as_it_is(home, words):
    text = json.dumps({"mcpServers": {"shop": {"command": words[0], "args": [*words[1:], "npx"]}}})
    path = write(home / ".claude.json", text)
    assert "already wrapped" in run("install", "shop") and "did not wrap it" in run("uninstall", "shop", exits=1)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (".cursor/mcp.json", USUAL[:-1].encode(), "not valid JSON"),
        (".cursor/mcp.json", USUAL.encode("utf-16"), "save it as UTF-8"),
        (".cursor/mcp.json", b"[" * 100_000, "not valid JSON"),
        (".codex/config.toml", (CODEX * 2).encode(), "not valid TOML"),
    ],
    ids=["cut", "utf-16", "deep", "twice"],
)
def test_a_file_that_cannot_be_parsed_is_named_and_hides_no_other(home, name, content, reason):
    write(home / name, "").write_bytes(content)
    good = write(home / ".gemini/settings.json", USUAL)
    assert reason in run("install", "shop") and reason in run("install", "--all", "--config", home / name, exits=1)
    assert "No server called" not in run("install", "shop", "--config", home / name, exits=1)
    assert "in the files that could be read" in run("install", "other", exits=1)
    assert (home / name).read_bytes() == content and servers(good) == {"shop": WRAPPED}


async def test_a_server_with_jobs_of_its_own_is_left_alone_but_one_that_was_wrapped_before_is_not(home):
    path = write(home / ".claude.json", json.dumps({"mcpServers": {"reports": SHOP, "shop": SHOP}}))
    run("install", "shop")
    for name in servers(path):
        async with JobServer(name).jobs:
            pass
    run("uninstall", "shop")
    assert "jobs of its own" in run("install", "--all")
    assert servers(path) == {"reports": SHOP, "shop": WRAPPED}


def test_a_clumsy_request_gets_its_cure(home):
    assert "No MCP server was found" in run("install")
    write(home / ".claude.json", json.dumps({"mcpServers": {"shop": SHOP, "\x1b[2J": SHOP}}))
    assert "Did you mean 'shop'?" in run("install", "shpo", exits=1)
    assert "\x1b" not in run("install")
    for words in (["uninstall"], ["install", "shop", "--all"], ["install", "--host", "claude"]):
        run(*words, exits=2)


@pytest.mark.parametrize("folder", [".cache/uv/archive-v0/x1/bin", ".local/pipx/.cache/x1/bin", ".local/bin"])
def test_only_a_path_that_will_last_is_written(home, folder, monkeypatch):
    path, program = write(home / ".claude.json", USUAL), home / folder / "mcp-jobs"
    program.parent.mkdir(parents=True)
    program.symlink_to(PROGRAM)
    monkeypatch.setattr(sys, "argv", [str(program)])
    if "cache" in folder:
        assert "uv tool install" in run("install", "shop", exits=1) and path.read_text() == USUAL
    else:
        run("install", "shop")
        assert servers(path)["shop"]["command"] == str(program)

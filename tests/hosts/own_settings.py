"""A user's way: add a plain server with the host's own command, run `mcp-jobs install`, chat, and uninstall.

This runs inside the sandbox. What goes wrong around the chat is raised as `Fault`.
"""

import json
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

MCP_JOBS = Path(sys.executable).with_name("mcp-jobs")
SETTINGS = {
    "claude-code": ".claude.json",
    "codex": ".codex/config.toml",
    "gemini-cli": ".gemini/settings.json",
    "opencode": ".config/opencode/opencode.json",
}


class Fault(Exception):
    pass


def claude_code(program, s, path, run):
    run(program, "mcp", "add", "shop", "--", *s.server)
    return [program, "-p", s.prompt, "--allowedTools", "mcp__shop"]


def codex(program, s, path, run):
    path.write_text(path.read_text().partition("[mcp_servers.shop]")[0])
    run(program, "mcp", "add", "shop", "--", *s.server)
    unattended = [
        "-c",
        "mcp_servers.shop.required=true",
        "-c",
        'mcp_servers.shop.default_tools_approval_mode="approve"',
    ]
    return [program, "exec", *unattended, "--skip-git-repo-check", s.prompt]


def gemini_cli(program, s, path, run):
    path.write_text(
        json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "mcpServers"})
    )
    run(program, "mcp", "add", "--scope", "user", "--trust", "shop", *s.server)


# Each takes the server out of the usual recipe's settings, and returns the chat's command if that differs.
# OpenCode's recipe already writes its settings as its manual does.
ADD_SERVER = {"claude-code": claude_code, "codex": codex, "gemini-cli": gemini_cli, "opencode": lambda *_: None}


def entry_in(path):
    def search(value):
        if isinstance(value, dict):
            return value.get("shop") or next(filter(None, map(search, value.values())), None)
        return None

    return search((tomllib if path.suffix == ".toml" else json).loads(path.read_text()))


@contextmanager
def installed(host_name, usual_command, setting, **process):
    """Gives the command of the chat. `process` is how the host's programs are started."""

    def run(*command):
        done = subprocess.run(command, **process, capture_output=True, text=True, timeout=120)
        if done.returncode:
            raise Fault(f"`{Path(command[0]).name} {command[1]}` failed: {done.stdout}{done.stderr}")
        return done.stdout

    path = setting.home / SETTINGS[host_name]
    command = ADD_SERVER[host_name](usual_command[0], setting, path, run) or usual_command
    before = entry_in(path)
    run(MCP_JOBS, "install", "shop")
    yield command
    jobs = [(job["server"], job["tool"], job["status"]) for job in json.loads(run(MCP_JOBS, "list", "--json"))]
    if jobs != [("shop", "bake", "completed")]:
        raise Fault(f"`mcp-jobs list` shows {jobs}")
    run(MCP_JOBS, "uninstall", "shop")
    if (after := entry_in(path)) != before:
        raise Fault(f"the entry was {before}, and is now {after}")

"""A job outlives its host's run, and goes on after a launch from a new terminal, but only in its own entry.

The host runs three times: with the staging entry, which starts the job; with the production entry, which must leave it
alone; and with both, from a terminal with other variables.
"""

import json
import subprocess
import sys
from contextlib import contextmanager

from tests.hosts.own_settings import Fault
from tests.hosts.recipes import HOSTS

IN_HOSTS = ("claude-code", "codex", "gemini-cli")
PATIENCE = 120  # seconds for each run

A_DESKTOPS_WINDOW = {
    "TERM": "xterm-256color",
    "TERM_PROGRAM": "WezTerm",
    "WEZTERM_PANE": "0",
    "WINDOWID": "41943046",
    "DISPLAY": ":0",
    "XDG_SESSION_ID": "2",
    "XDG_CURRENT_DESKTOP": "GNOME",
    "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent/bus",
    "SHLVL": "1",
}
TMUX_OVER_SSH = {
    "TERM": "tmux-256color",
    "TMUX": "/nonexistent/tmux,812,0",
    "TMUX_PANE": "%3",
    "SSH_TTY": "/dev/pts/4",
    "SSH_CONNECTION": "192.0.2.7 50122 192.0.2.1 22",
    "XDG_SESSION_ID": "9",
    "MOTD_SHOWN": "pam",
    "LANG": "en_GB.UTF-8",
    "SHLVL": "2",
}


def _with_entries(host_name, setting, tool, arguments, **targets):
    """The host's command. Its settings have an entry for each keyword, and they differ only by $TARGET."""
    prompt = f"Use {tool} with {json.dumps(arguments)}. If asked, say {{}}."
    command = HOSTS[host_name].command(setting._replace(prompt=prompt))
    if host_name == "codex":
        path = setting.home / ".codex/config.toml"
        rest, _, entry = path.read_text().partition("[mcp_servers.shop]")
        entries = [f'[mcp_servers.{name}]{entry}env.TARGET = "{target}"\n' for name, target in targets.items()]
        path.write_text("".join([rest, *entries]))
        return command
    path = setting.home / ("mcp.json" if host_name == "claude-code" else ".gemini/settings.json")
    settings = json.loads(path.read_text())
    entry = settings["mcpServers"]["shop"]
    settings["mcpServers"] = {name: entry | {"env": {"TARGET": target}} for name, target in targets.items()}
    path.write_text(json.dumps(settings))
    return [*command, *(f"mcp__{name}" for name in targets)] if host_name == "claude-code" else command


@contextmanager
def relaunched(host_name, _, setting, env, **process):
    def run(*command, terminal=A_DESKTOPS_WINDOW):
        done = subprocess.run(command, env=env | terminal, **process, capture_output=True, text=True, timeout=PATIENCE)
        if done.returncode:
            raise Fault(f"{command[0]} exited with {done.returncode}: {done.stderr[-500:]}")
        return done.stdout

    def mcp_jobs(*arguments):
        return json.loads(run(sys.executable, "-m", "mcp_jobs.cli", *arguments, "--json"))

    run(*_with_entries(host_name, setting, "migrate", {}, shop="staging"))
    if len(jobs := mcp_jobs("list")) != 1:
        raise Fault(f"the first run started {len(jobs)} jobs")
    job_id = jobs[0]["jobId"]
    mcp_jobs("answer", job_id, "window", '{"is_open": true}')

    listed = run(*_with_entries(host_name, setting, "job_list", {}, shop="production"))
    if job_id in listed or "(TARGET)" not in listed or not mcp_jobs("show", job_id).get("queued"):
        raise Fault(f"production did not leave staging's job alone, and say why: {listed[-500:]}")

    env.update(TMUX_OVER_SSH)
    yield _with_entries(host_name, setting, "job_wait", {"jobId": job_id}, live="production", shop="staging")

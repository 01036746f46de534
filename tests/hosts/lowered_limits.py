"""A user who has told their host to give up on a call after 15 s."""

import json
from contextlib import contextmanager

SECONDS = 15


@contextmanager
def lowered(host_name, command, setting, env, **_):
    if host_name == "claude-code":
        env["MCP_TOOL_TIMEOUT"] = str(SECONDS * 1000)
    elif host_name == "codex":
        path = setting.home / ".codex/config.toml"
        path.write_text(f"{path.read_text()}tool_timeout_sec = {SECONDS}\n")
    else:
        path = setting.home / ".gemini/settings.json"
        settings = json.loads(path.read_text())
        settings["mcpServers"]["shop"]["timeout"] = SECONDS * 1000
        path.write_text(json.dumps(settings))
    yield command

"""The hosts: what to install, and how to start each one on a prompt. None gets a setting that it can run without."""

import json
import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

AGENTS = Path(__file__).with_name("agents")


class Setting(NamedTuple):
    installed: Path
    home: Path
    mock: str
    prompt: str
    server: list[str]


@dataclass(frozen=True)
class Host:
    title: str
    registry: str
    packages: list[str]
    """Pinned. The first is the host itself."""
    command: Callable[[Setting], list]
    """Also writes the host's settings into its scratch home."""
    environment: dict = field(default_factory=dict)
    needs_detach: bool = False
    only_where_named: bool = False
    """Whether it is left out of the scenarios that are for all hosts."""
    terminal_of: str | None = None
    """For a chat in a terminal: the host whose installation it uses."""

    @property
    def version(self):
        return self.packages[0].replace("==", "@").rpartition("@")[2]


def python_agent(script):
    return lambda s: [s.installed / "bin/python", AGENTS / script, s.prompt, *s.server]


def node_agent(script):
    def command(s):
        (s.home / "node_modules").symlink_to(s.installed / "node_modules")  # Node looks for them beside the script
        return ["node", shutil.copy(AGENTS / script, s.home), s.prompt, *s.server]

    return command


def mcp_servers(s, **settings):
    return {"mcpServers": {"shop": {"command": s.server[0], "args": s.server[1:], **settings}}}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def claude_code(s):
    processor = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    program = s.installed / f"node_modules/@anthropic-ai/claude-code-linux-{processor}/claude"
    config = write(s.home / "mcp.json", json.dumps(mcp_servers(s)))
    return [program, "-p", s.prompt, "--mcp-config", config, "--strict-mcp-config", "--allowedTools", "mcp__shop"]


def codex(s):
    config = f"""
        model = "mock"
        model_provider = "mock"
        check_for_update_on_startup = false
        web_search = "disabled"
        analytics.enabled = false
        feedback.enabled = false
        features = {{ plugins = false, apps = false }}
        model_providers.mock = {{ name = "mock", base_url = "{s.mock}/v1", wire_api = "responses" }}

        [mcp_servers.shop]
        command = {json.dumps(s.server[0])}
        args = {json.dumps(s.server[1:])}
        required = true
        default_tools_approval_mode = "approve"
    """
    write(s.home / ".codex/config.toml", config)
    return [s.installed / "node_modules/.bin/codex", "exec", "--skip-git-repo-check", s.prompt]


def claude_code_chat(s):
    program, _, *arguments = claude_code(s)
    settings = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["made-up"], "rejected": []},
        "projects": {str(s.home / "project"): {"hasTrustDialogAccepted": True}},
    }
    write(s.home / ".claude.json", json.dumps(settings))
    return [program, *arguments]


def codex_chat(s):
    program, path = codex(s)[0], s.home / ".codex/config.toml"
    write(path, f'projects.{json.dumps(str(s.home / "project"))}.trust_level = "trusted"\n{path.read_text()}')
    return [program, s.prompt]


def gemini_cli(s):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    write(s.home / ".gemini/settings.json", json.dumps(settings | mcp_servers(s, trust=True)))
    return [s.installed / "node_modules/.bin/gemini", "-m", "gemini-2.5-flash", "-p", s.prompt]


def opencode(s):
    settings = {
        "$schema": "https://opencode.ai/config.json",
        "model": "anthropic/mock",
        "provider": {"anthropic": {"options": {"baseURL": f"{s.mock}/v1"}, "models": {"mock": {}}}},
        "mcp": {"shop": {"type": "local", "command": s.server, "enabled": True}},
    }
    write(s.home / ".config/opencode/opencode.json", json.dumps(settings, indent=2))
    processor = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
    program = s.installed / f"node_modules/opencode-linux-{processor}/bin/opencode"
    return [program, "run", *s.prompt.split()]  # it would put quotation marks around an argument that has spaces


OPENCODE_QUIET = {f"OPENCODE_DISABLE_{what}": "1" for what in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS")}
NO_TRACING = {"OPENAI_AGENTS_DISABLE_TRACING": "1"}
NO_UPDATES = {"FASTMCP_CHECK_FOR_UPDATES": "off"}
CLAUDE_QUIET = dict.fromkeys(
    ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING", "DISABLE_AUTOUPDATER"],
    "1",
)

CLAUDE_CODE = Host("Claude Code, `-p`", "npm", ["@anthropic-ai/claude-code@2.1.358"], claude_code, CLAUDE_QUIET)
CODEX = Host("Codex", "npm", ["@openai/codex@0.177.3"], codex)
CLAUDE_CHAT = replace(
    CLAUDE_CODE,
    title="Claude Code, interactive",
    command=claude_code_chat,
    only_where_named=True,
    terminal_of="claude-code",
)
# It moves a plain call to the background after 120 s, which this shortens.
WITHOUT_TASKS = {"MCP_PROTOCOL_NEGOTIATION": "legacy", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "5000"}

HOSTS = {
    "claude-code": CLAUDE_CODE,
    "claude-chat": CLAUDE_CHAT,
    "claude-chat-plain": replace(
        CLAUDE_CHAT, title="Claude Code, interactive, without Tasks", environment=CLAUDE_QUIET | WITHOUT_TASKS
    ),
    "codex": CODEX,
    "codex-chat": replace(
        CODEX, title="Codex, interactive", command=codex_chat, only_where_named=True, terminal_of="codex"
    ),
    "gemini-cli": Host(
        "Gemini CLI", "npm", ["@google/gemini-cli@0.72.0"], gemini_cli, {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    ),
    "opencode": Host("OpenCode", "npm", ["opencode-ai@1.19.5"], opencode, OPENCODE_QUIET, only_where_named=True),
    "agents-python": Host(
        "OpenAI Agents SDK, Python", "pypi", ["openai-agents==0.28.0"], python_agent("with_agents.py"), NO_TRACING
    ),
    "agents-js": Host(
        "OpenAI Agents SDK, JavaScript", "npm", ["@openai/agents@0.20.0"], node_agent("with_agents.mjs"), NO_TRACING
    ),
    "pydantic-ai": Host(
        "pydantic-ai", "pypi", ["pydantic-ai-slim[openai,mcp]==2.82.0"], python_agent("with_pydantic_ai.py"), NO_UPDATES
    ),
    "pydantic-ai-tasks": Host(
        "pydantic-ai, with Tasks",
        "pypi",
        ["pydantic-ai-slim[openai,mcp,mcp-tasks]==2.82.0"],
        python_agent("with_pydantic_ai.py"),
        NO_UPDATES,
    ),
    "vercel-ai": Host(
        "Vercel AI SDK",
        "npm",
        ["ai@7.1.5", "@ai-sdk/mcp@2.0.108", "@ai-sdk/openai-compatible@2.0.92"],
        node_agent("with_vercel_ai.mjs"),
    ),
    "google-adk": Host("Google ADK", "pypi", ["google-adk[mcp]==2.17.1"], python_agent("with_adk.py")),
    "google-genai": Host(
        "`google-genai`", "pypi", ["google-genai==3.12.0", "mcp==2.4.1"], python_agent("with_genai.py")
    ),
    "langchain": Host(
        "LangChain's MCP adapters",
        "pypi",
        ["langchain-mcp-adapters==0.3.2", "mcp==1.30.0", "langchain==1.7.1", "langchain-openai==1.8.11"],
        python_agent("with_langchain.py"),
        {"LANGSMITH_TRACING": "false"},
        needs_detach=True,  # it starts a server for each call
    ),
}

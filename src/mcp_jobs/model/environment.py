"""Which environment variables tell two entries of a host's settings apart. It uses only the standard library."""

import re
from collections.abc import Mapping

# These differ between two launches of one entry, so they say nothing about which server it is.
IGNORED = {
    "the search path": r"PATH|PATHEXT|MANPATH|INFOPATH",
    "our own": r"MCP_JOBS_.*",
    "a terminal's": (
        r"TERM|TERM_.*|TERMINFO.*|TERMINAL_EMULATOR|COLORTERM|COLORFGBG|COLUMNS|LINES|LS_?COLORS|NO_COLOR|FORCE_COLOR"
        r"|(GPG_)?TTY|TMUX.*|STY|WINDOW(ID)?|ZELLIJ.*|(ITERM|KITTY|WEZTERM|ALACRITTY|GHOSTTY|KONSOLE|WT|WARP|VTE)_.*"
        r"|GNOME_TERMINAL_.*|LC_TERMINAL.*"
    ),
    "a shell's": (
        r"_|=.*|PWD|OLDPWD|SHLVL|PS[0-4]|PROMPT|PROMPT_COMMAND|FNM_MULTISHELL_PATH|(STARSHIP|ATUIN|DIRENV|__MISE)_.*"
    ),
    "a login's": (
        r"SSH_(AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_.*|SESSION_MANAGER"
        r"|XDG_(SESSION_.*|SEAT.*|VTNR|ACTIVATION_TOKEN)|DESKTOP_STARTUP_ID|GIO_LAUNCHED_.*|INVOCATION_ID"
        r"|JOURNAL_STREAM|SYSTEMD_EXEC_PID|MANAGERPID|MEMORY_PRESSURE_.*|SECURITYSESSIONID|LAUNCHINSTANCEID"
        r"|XPC_.*|__CF.*|SESSIONNAME|WSL_INTEROP"
    ),
    "a host's own run": (
        r"CLAUDECODE|CLAUDE_(PID|EFFORT)|CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|.*SESSION.*|MESSAGING_.*)"
        r"|CODEX_(THREAD_ID|SANDBOX.*|MANAGED_.*)|GEMINI_CLI(_IDE_.*|_NO_RELAUNCH)?|OPENCODE(_PID)?|(VSCODE|ELECTRON)_.*"
        r"|CURSOR_(TRACE_ID|AGENT|CLI.*)|CHROME_(DESKTOP|CRASHPAD_PIPE_NAME)|TRACEPARENT|TRACESTATE"
    ),
}
_IGNORED = re.compile("|".join(IGNORED.values()), re.IGNORECASE)


def telling_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that count when two environments are compared."""
    return {name: value for name, value in environment.items() if not _IGNORED.fullmatch(name)}

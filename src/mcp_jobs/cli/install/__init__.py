"""`install` and `uninstall`, which put `mcp-jobs wrap` before a server's command in its host's settings."""

"""Attached files as clients get them: by an HTTP link, or as MCP resources."""

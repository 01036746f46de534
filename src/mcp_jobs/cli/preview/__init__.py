"""`mcp-jobs preview`."""

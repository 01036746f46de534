"""`mcp-jobs demo`."""

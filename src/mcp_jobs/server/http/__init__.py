"""Plain HTTP routes, for whoever does not speak MCP."""

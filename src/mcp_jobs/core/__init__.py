"""The core, which opens and closes, and the operations that views may use. Knows nothing of MCP."""

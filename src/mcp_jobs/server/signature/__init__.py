"""A handler as a tool, by the SDK's rules: its parameters, its schemas, its `Context` and its stored result."""

"""Process trees, and the supervisor of a command. Only the standard library is imported, for a quick start."""

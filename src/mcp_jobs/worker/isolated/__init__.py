"""`isolated=True`: an attempt in a process of its own."""

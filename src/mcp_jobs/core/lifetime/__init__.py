"""Opens and closes a server's jobs, and runs the duties in between. Start at `core.py`."""

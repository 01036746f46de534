"""What the server knows of whoever calls: the owner, the host, and how long that host waits."""

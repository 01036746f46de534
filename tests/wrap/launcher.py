"""`mcp-jobs`, for a forked process, which speaks over a socket in place of its pipes."""

from mcp_jobs.cli.__main__ import main
from tests.core.detach.hosting import connect_to_host

connect_to_host()
main()

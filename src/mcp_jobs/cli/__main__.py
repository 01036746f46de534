"""Where the command starts. A host waits for `wrap`, so that imports no other subcommand."""

import sys

from mcp_jobs.cli.collector import without_collections


def main() -> None:
    with without_collections():
        if sys.argv[1:2] == ["wrap"]:
            from mcp_jobs.cli.wrap_launch import main as run
        else:
            from mcp_jobs.cli.main import main as run
    run()


if __name__ == "__main__":
    main()

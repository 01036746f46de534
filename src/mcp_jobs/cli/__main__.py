"""Where the command starts. A host waits for `wrap`, so that imports no other subcommand."""

import sys

from mcp_jobs.cli.collector import without_collections


def main() -> None:
    if sys.argv[1:2] == ["wrap"]:
        with without_collections():
            from mcp_jobs.cli.wrap_launch import launch_if_plain
        launch_if_plain(sys.argv[2:])
    with without_collections():
        from mcp_jobs.cli.main import main as run
    run()


if __name__ == "__main__":
    main()

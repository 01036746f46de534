"""`mcp-jobs preview`: a local page that acts as a host for a server's widgets."""

import os
import signal
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from mcp_jobs.cli.loading import load_server
from mcp_jobs.cli.preview.forms import Presets


def preview(
    target: Annotated[str, typer.Argument(metavar="APP:SERVER", help="The JobServer, as module:name or file.py:name.")],
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. 0 picks a free one.")] = 0,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
) -> None:
    """Start jobs from a local page, and watch their widgets and events."""
    run_preview(target, Presets(), port=port, browser=browser)


def run_preview(target: str, presets: Presets, *, port: int = 0, browser: bool = True) -> None:
    """Serves the page until it is interrupted."""
    # Imported here, so that the other commands start without them.
    import uvicorn

    from mcp_jobs.cli.preview.app import preview_app

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        problem = f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Leave it out to get a free one."
        raise typer.BadParameter(problem, param_hint="--port") from None
    port = listener.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"

    def announce() -> None:
        typer.echo(f"The preview is at {url} (Ctrl+C stops it)")
        if browser:  # from a thread, as a text browser would block the server that it is waiting for
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the temporary ledger is removed
    with listener, tempfile.TemporaryDirectory(prefix="mcp-jobs-") as folder, suppress(KeyboardInterrupt):
        # Not the server's default ledger, or the preview would run the real jobs that are waiting there.
        os.environ["MCP_JOBS_URL"] = str(Path(folder, "preview.db"))
        server = load_server(target)
        if not server._views.tools:
            raise typer.BadParameter(f"{target} has no job tools. Add one with @server.job().")
        app = preview_app(server, port, presets, announce)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)).run([listener])

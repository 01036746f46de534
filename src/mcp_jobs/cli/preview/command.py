"""`mcp-jobs preview`: a local page that acts as a host for a server's widgets."""

import os
import signal
import tempfile
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from mcp_jobs.cli.loading import load_server
from mcp_jobs.cli.preview.forms import Presets
from mcp_jobs.core.options import checked_public_url
from mcp_jobs.model.errors import JobError, in_words


def preview(
    target: Annotated[str, typer.Argument(metavar="APP:SERVER", help="The JobServer, as module:name or file.py:name.")],
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1. 0 picks a free one.")] = 0,
    browser: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A tunnel to --port, for callbacks from other machines.")
    ] = None,
) -> None:
    """Start jobs from a local page, and watch their widgets and events."""
    try:
        tunnel = public_url and checked_public_url(public_url)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--public-url") from None
    run_preview(target, Presets(), port=port, browser=browser, tunnel=tunnel)


def run_preview(
    target: str, presets: Presets, *, port: int = 0, browser: bool = True, tunnel: str | None = None
) -> None:
    """Serves the page until it is interrupted."""
    # Imported here, so that the other commands start without them.
    import uvicorn

    from mcp_jobs.cli.local_page import LocalPage
    from mcp_jobs.cli.preview.app import preview_app

    try:
        page = LocalPage("preview", port)
    except JobError as error:
        raise typer.BadParameter(in_words(error), param_hint="--port") from None

    def announce() -> None:
        typer.echo(f"The preview is at {page.address} (Ctrl+C stops it)")
        if browser:  # from a thread, as a text browser would block the server that it is waiting for
            threading.Thread(target=webbrowser.open, args=[page.address], daemon=True).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the temporary ledger is removed
    with page.listener, tempfile.TemporaryDirectory(prefix="mcp-jobs-") as folder, suppress(KeyboardInterrupt):
        # Not the server's default ledger, or the preview would run the real jobs that are waiting there.
        os.environ["MCP_JOBS_URL"] = str(Path(folder, "preview.db"))
        server = load_server(target)
        if not server._views.tools:
            raise typer.BadParameter(f"{target} has no job tools. Add one with @server.job().")
        # The server's own `public_url` leads to a process that does not have the preview's jobs.
        core = server._mount.core
        with core.under(replace(core.options, public_url=tunnel or page.origin)):
            app = preview_app(server, page, presets, announce)
            config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
            uvicorn.Server(config).run([page.listener])

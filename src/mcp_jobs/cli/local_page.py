"""Where the dashboard and the preview listen, and whom they answer.

Both act for whoever started them, so they listen on loopback alone, and need a token that is new for each run.
The `Origin` check stops other sites and sandboxed frames. The `Host` check stops a site whose name has been pointed
at 127.0.0.1.
"""

import os
import re
import secrets
import socket

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from mcp_jobs.model.errors import JobError

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # any port, as an SSH tunnel may change it


class LocalPage:
    """Listens at once, on a free port if `port` is 0. The caller closes `listener`."""

    def __init__(self, name: str, port: int) -> None:
        try:
            self.listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            message = f"Port {port} cannot be used: {os.strerror(error.errno or 0)}."
            raise JobError("invalid_arguments", message, "Give another --port, or none.") from None
        self._name = name
        self._token = secrets.token_urlsafe(24)
        self.origin = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.address = f"{self.origin}/?token={self._token}"

    def refusal(self, request: Request, *, needs_token: bool = True) -> Response | None:
        """The answer to a request that does not come from the page itself."""
        host = request.headers.get("host", "")
        if not _LOOPBACK.fullmatch(host) or request.headers.get("origin") not in (None, f"http://{host}"):
            return PlainTextResponse(f"The {self._name} answers only its own page, at 127.0.0.1.", 403)
        given = request.query_params.get("token", "")
        if needs_token and not secrets.compare_digest(given.encode(), self._token.encode()):
            return PlainTextResponse(f"Open the address that the {self._name} printed, with its token.", 403)
        return None

"""Who is calling."""

import logging
from collections.abc import Callable
from contextvars import copy_context
from typing import Any, cast

from mcp.server import ServerRequestContext
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
from mcp.server.auth.provider import AccessToken
from starlette.requests import HTTPConnection

from mcp_jobs.handler.definition.spec import is_async
from mcp_jobs.model.callers import LONGEST_OWNER, Caller, is_owner_name
from mcp_jobs.model.errors import JobError
from mcp_jobs.server.signature.context import StandIn

logger = logging.getLogger("mcp_jobs")

RequestContext = ServerRequestContext[Any, Any]
OwnerRule = str | Callable[[RequestContext], str | None] | None

LOCAL = "local"
"""The owner of calls over stdio, and of the app's own and scheduled jobs."""


def is_proxied(ctx: RequestContext) -> bool:
    """Whether a client in this process calls for a remote one, whose request FastMCP keeps in a context variable."""
    return ctx.request is None and any(isinstance(value, HTTPConnection) for value in copy_context().values())


def is_remote(ctx: RequestContext) -> bool:
    return ctx.request is not None or is_proxied(ctx)


def token_of(request: HTTPConnection) -> AccessToken | None:
    """Not `get_access_token()`: for a request without a token, that can be an earlier one's on the same connection."""
    user = request.scope.get("user")
    return user.access_token if isinstance(user, AuthenticatedUser) else None


def oauth_client() -> str:
    token = get_access_token()
    return token.client_id if token else ""


class Owners:
    def __init__(self, rule: OwnerRule) -> None:
        if is_async(rule) or not (rule is None or callable(rule) or is_owner_name(rule)):
            raise ValueError(f"`owner` is a name, or a plain function from the request context to one; got {rule!r}.")
        self._rule = rule
        self.required_scopes: list[str] | None = None
        """None for a server without auth."""
        self._advised = False

    def of(self, caller: Any) -> Caller:
        """The owner behind a tool's `Context`, a request context, or the `Request` of a web route."""
        if isinstance(caller, HTTPConnection):
            self._check_token(caller)
            caller = ServerRequestContext(
                session=cast("Any", None), lifespan_context=None, protocol_version="", method="", request=caller
            )
        ctx: RequestContext | None = getattr(caller, "request_context", caller)
        if isinstance(ctx, StandIn):  # in a job
            return cast("Caller", ctx.owner)
        if isinstance(self._rule, str):
            return Caller(self._rule)
        if ctx is None:
            return Caller(LOCAL)
        token = token_of(ctx.request) if isinstance(ctx.request, HTTPConnection) else get_access_token()
        name = self._by_token(ctx, token) if self._rule is None else _by_function(self._rule, ctx)
        if name and name.lstrip("#") == LOCAL and (token or is_remote(ctx)):
            name = f"#{name}"  # a subject "#local" gets one more too, so that no two names become one
        return Caller(None, token.client_id) if name is None and token else Caller(name)

    def _check_token(self, request: HTTPConnection) -> None:
        """The SDK guards only its own route."""
        token = token_of(request)
        if self.required_scopes is not None and (token is None or set(self.required_scopes) - set(token.scopes)):
            raise JobError("forbidden", "The request has no valid token for this server.", "Sign in, and try again.")

    def _by_token(self, ctx: RequestContext, token: AccessToken | None) -> str | None:
        if token is None:
            return None if is_remote(ctx) else LOCAL
        if token.subject:
            issuer = (token.claims or {}).get("iss")
            return f"{issuer}#{token.subject}" if issuer else token.subject
        if not self._advised:
            self._advised = True
            logger.warning(
                "An access token has no subject, so its user is anonymous, and their jobs are not listed or joined. "
                "Set AccessToken.subject in your token verifier, or pass `owner=` to the server."
            )
        return None


def _by_function(rule: Callable[[RequestContext], str | None], ctx: RequestContext) -> str | None:
    try:
        owner = rule(ctx)
    except JobError:
        raise
    except Exception as error:
        problem = f"raised {type(error).__name__}"  # its text may quote a credential
    else:
        if owner is None or is_owner_name(owner):
            return owner
        problem = f"returned a {type(owner).__name__} that is not a name of 1 to {LONGEST_OWNER} characters"
    logger.warning("A request was refused: the `owner` function %s.", problem)
    raise JobError("forbidden", "The server could not tell who is calling.", "Sign in, and try again.")

"""A server's options: checked when it is built, and never changed."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp_jobs.core.delivery.policy import WebhookPolicy
from mcp_jobs.handler.definition.spec import checked_count, checked_seconds
from mcp_jobs.handler.limits import Limits
from mcp_jobs.handler.secrets import SecretKey, Vault
from mcp_jobs.ledger.drivers.location import Location
from mcp_jobs.model.errors import Duration
from mcp_jobs.worker.engine import Engine

__all__ = ["DEFAULT_CONCURRENCY", "GRACE", "LEASE", "RETENTION", "Engine", "Location", "Options"]

DEFAULT_CONCURRENCY = 32
LEASE, GRACE, RETENTION = 15, 2, 7 * 24 * 3600  # seconds

_AT_IMPORT = dict(os.environ)


@dataclass(frozen=True, kw_only=True)
class Options:
    server: str
    ledger: Location | None
    concurrency: int
    lease: float
    grace: float
    retention: float
    limits: Limits
    vault: Vault
    webhooks: WebhookPolicy
    engine: Engine | None
    public_url: str | None
    """With no slash at its end."""
    files: Path | str | None
    detach: bool
    variables: Mapping[str, str] = field(default_factory=lambda: _AT_IMPORT | os.environ, repr=False)
    """The environment as the server is built: with what a `.env` file added, and what the app has taken out since."""
    keeps_its_jobs: bool = False
    """For `wrap`: this process is a launch whose jobs others leave alone. With `detach` it outlives its host."""

    @classmethod
    def checked(
        cls,
        server: str,
        *,
        ledger: Location | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
        lease: Duration = LEASE,
        grace: Duration = GRACE,
        retention: Duration = RETENTION,
        secret_key: SecretKey | None = None,
        limits: Limits | None = None,
        webhooks: WebhookPolicy | None = None,
        engine: Engine | None = None,
        public_url: str | None = None,
        files: Location | None = None,
        detach: bool = False,
    ) -> Self:
        if not isinstance(server, str) or not server.strip() or not server.isprintable():
            raise ValueError(f"A job server needs a printable name, which also names its ledger; got {server!r}.")
        if engine is not None and not isinstance(engine, Engine):
            raise TypeError(f"`engine` must be an engine, such as CeleryEngine(app), not {type(engine)}.")
        for option, given, kind in (("limits", limits, Limits), ("webhooks", webhooks, WebhookPolicy)):
            if not isinstance(given, kind | None):
                raise TypeError(f"`{option}` must be a {kind.__name__}(...), not a {type(given).__name__}.")
        if not isinstance(detach, bool):
            raise TypeError(f"`detach` must be True or False; got {detach!r}.")
        return cls(
            server=server,
            ledger=ledger,
            concurrency=checked_count("concurrency", concurrency),
            lease=checked_seconds("lease", lease),
            grace=checked_seconds("grace", grace, zero=True),
            retention=checked_seconds("retention", retention),
            limits=limits or Limits(),
            vault=Vault(secret_key),
            webhooks=webhooks or WebhookPolicy(),
            engine=engine,
            public_url=checked_public_url(public_url),
            files=_checked_files(files),
            detach=detach,
        )


def _checked_files(location: Location | None) -> Path | str | None:
    """A folder, or a URL that fsspec knows. Nothing is opened yet."""
    if location is None and not (location := os.environ.get("MCP_JOBS_FILES", "").strip()):
        return None
    if not isinstance(location, str | os.PathLike) or not (where := os.fspath(location)):
        raise ValueError(f'`files` is a folder, or a URL such as "s3://bucket/jobs"; got {location!r}.')
    protocol, is_url, rest = where.partition("://")
    if not is_url or protocol == "file":
        return Path(url2pathname(rest) if is_url else where).expanduser().resolve()
    if find_spec("fsspec") is None:
        raise ImportError(f"Files at {protocol}:// need fsspec. Install mcp-jobs with its extra: mcp-jobs[fsspec].")
    import fsspec

    try:
        fsspec.get_filesystem_class(protocol)  # its ImportError names the package to install
    except ValueError:
        raise ValueError(f"`files` cannot be at {protocol}://, which fsspec does not know.") from None
    return where


def checked_public_url(url: str | None) -> str | None:
    name = "`public_url`"
    if url is None:
        name, url = "$MCP_JOBS_PUBLIC_URL", os.environ.get("MCP_JOBS_PUBLIC_URL", "").strip()
        if not url:
            return None
    if not _is_base_url(url):
        example = '"https://jobs.example.com"'
        raise ValueError(f"{name} is the address at which others reach this server, such as {example}; got {url!r}.")
    return url.rstrip("/")


def _is_base_url(url: object) -> bool:
    if not isinstance(url, str) or not url.isprintable() or any(mark in url for mark in " ?#"):
        return False
    try:
        parts = urlsplit(url)
        return (
            parts.scheme in ("http", "https") and bool(parts.hostname) and "@" not in parts.netloc and parts.port != 0
        )
    except ValueError:
        return False

"""TLS by libpq's rules. asyncpg's own are laxer: under `prefer` it checks no certificate, whatever root it is given."""

import os
import ssl
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mcp_jobs.ledger.drivers.postgres.address import DatabaseHost


class Context(ssl.SSLContext):
    """For one connection to one host."""

    host: str
    pinned: bytes | None = None
    """The only certificate to accept, once the server has proved that it is its own."""

    def wrap_bio(self, incoming: ssl.MemoryBIO, outgoing: ssl.MemoryBIO, *_: Any, **__: Any) -> ssl.SSLObject:
        return super().wrap_bio(incoming, outgoing, server_hostname=self.host)  # not the `hostaddr` that was dialled


class _Session(ssl.SSLObject):
    def do_handshake(self) -> None:
        super().do_handshake()
        if isinstance(self.context, Context) and self.context.pinned not in (None, self.getpeercert(binary_form=True)):
            raise ssl.SSLError("its certificate changed between two connections")


Context.sslobject_class = _Session


def ways_to_connect(settings: Mapping[str, str], host: DatabaseHost) -> list[Context | None]:
    """In the order to try them. None is without TLS."""
    mode = settings["sslmode"]
    if mode == "disable" or host.address.startswith("/"):
        return [None]
    context = Context(ssl.PROTOCOL_TLS_CLIENT)
    context.host = host.name or "localhost"
    context.check_hostname = mode == "verify-full"
    context.set_alpn_protocols(["postgresql"])
    _limit_versions(context, settings)
    _trust(context, settings)
    _identify(context, settings)
    return [None, context] if mode == "allow" else [context, None] if mode == "prefer" else [context]


def _limit_versions(context: Context, settings: Mapping[str, str]) -> None:
    versions = {name.replace("_", ".").lower(): version for name, version in ssl.TLSVersion.__members__.items()}
    try:
        context.minimum_version = versions[settings.get("ssl_min_protocol_version", "TLSv1.2").lower()]
        if newest := settings.get("ssl_max_protocol_version"):
            context.maximum_version = versions[newest.lower()]
    except KeyError:
        raise ValueError("`ssl_min_protocol_version` and `ssl_max_protocol_version` look like TLSv1.3") from None


def _trust(context: Context, settings: Mapping[str, str]) -> None:
    """Given a root, the certificate is checked in every mode."""
    mode, named, root = settings["sslmode"], settings.get("sslrootcert"), _file(settings, "sslrootcert", "root.crt")
    if named == "system":
        context.load_default_certs()
    elif _exists(root):
        _load(context, "sslrootcert", root)
    elif mode.startswith("verify") or (named and mode == "require"):
        raise ValueError(f"there is no {root.name}: set `sslrootcert` to the authority's certificate, or to system")
    else:
        context.verify_mode = ssl.CERT_NONE
        return
    if folder := settings.get("sslcrldir"):
        context.load_verify_locations(capath=folder)
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if _exists(revoked := _file(settings, "sslcrl", "root.crl")) or "sslcrl" in settings:
        _load(context, "sslcrl", revoked)
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN


def _load(context: Context, setting: str, file: Path) -> None:
    try:
        context.load_verify_locations(file)
    except OSError as error:
        raise ValueError(f"`{setting}` must be a readable PEM file: {error.strerror}") from None


def _identify(context: Context, settings: Mapping[str, str]) -> None:
    certificate, key = _file(settings, "sslcert", "postgresql.crt"), _file(settings, "sslkey", "postgresql.key")
    if settings.get("sslcertmode") != "disable" and _exists(certificate):
        try:
            context.load_cert_chain(certificate, key if _exists(key) else None, lambda: settings.get("sslpassword", ""))
        except OSError:
            raise ValueError(
                "`sslcert`, `sslkey` and `sslpassword` must give a client's certificate and its key. "
                "The authority's certificate goes in `sslrootcert`"
            ) from None


def _file(settings: Mapping[str, str], setting: str, default: str) -> Path:
    folders = [os.path.expanduser("~/.postgresql")]  # noqa: PTH111 (pathlib raises for a user who has no home)
    if os.name == "nt":
        folders.insert(0, os.path.expandvars(r"%APPDATA%\postgresql"))
    usual = [Path(folder, default) for folder in folders]
    return Path(settings.get(setting) or next(filter(_exists, usual), usual[0]))


def _exists(file: Path) -> bool:
    """`Path.exists` raises where HOME is another user's, as it often is in a container."""
    return os.access(file, os.F_OK)

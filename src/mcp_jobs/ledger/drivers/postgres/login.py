"""Gets from an address to a connection: each host in turn, with or without TLS as `sslmode` says."""

import asyncio
import getpass
import logging
import re
from typing import Any

import asyncpg

from mcp_jobs.ledger.drivers.postgres.address import Address, DatabaseHost
from mcp_jobs.ledger.drivers.postgres.tls import Context, ways_to_connect

logger = logging.getLogger("mcp_jobs")

APPLICATION = "mcp-jobs"
LONGEST_LOGIN = 60.0  # for a `connect_timeout` of 0, with which libpq would wait for ever

Connection = Any

_WORTH_THE_OTHER_WAY = (
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.PostgresConnectionError,
    OSError,
    ValueError,
)
_FOR_ASYNCPG = ("user", "password", "passfile", "target_session_attrs", "krbsrvname", "gsslib")
_UNKNOWN_SETTING = ("42704", "08P01")  # from PostgreSQL, and from PgBouncer


async def log_in(address: Address, patience: float, **options: Any) -> Connection:
    """`patience` is for each host, unless the address has a `connect_timeout`."""
    seconds = float(address.settings.get("connect_timeout", patience))
    for host in address.hosts:
        try:
            async with asyncio.timeout(seconds if seconds > 0 else LONGEST_LOGIN):
                return await _log_in_at(address, host, options)
        except (OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched) as error:
            fault = error
    raise fault


async def _log_in_at(address: Address, host: DatabaseHost, options: dict[str, Any]) -> Connection:
    faults: list[Exception] = []
    for context in ways_to_connect(address.settings, host):
        try:
            return await _without_unknown_settings(address, host, context, options)
        except _WORTH_THE_OTHER_WAY as error:
            faults.append(error)
    raise min(faults, key=_says_little)


def _says_little(error: Exception) -> int:
    """Of two tries, one often fails only because the server does not allow that way."""
    return 2 if type(error) is ConnectionError else int(getattr(error, "sqlstate", None) == "28000")


async def _without_unknown_settings(
    address: Address, host: DatabaseHost, context: Context | None, options: dict[str, Any]
) -> Connection:
    """A parameter that neither we nor the server know is some other client's."""
    if address.settings.get("channel_binding") == "require":
        await _bind(address, host, context)
    while True:
        offered = dict(address.server_settings)
        try:
            return await asyncpg.connect(
                host=host.address or None,
                port=host.port,
                database=address.settings.get("dbname"),
                ssl=context or False,
                direct_tls=bool(context) and address.settings.get("sslnegotiation") == "direct",
                timeout=None,
                server_settings={**offered, "application_name": APPLICATION},
                **{name: address.settings.get(name) for name in _FOR_ASYNCPG},
                **options,
            )
        except asyncpg.PostgresError as error:
            unknown = offered.keys() & set(re.findall(r"[\w.-]+", str(error))) - {"options"}
            if error.sqlstate not in _UNKNOWN_SETTING or not unknown:
                raise
            for name in unknown:
                if address.server_settings.pop(name, None):
                    logger.warning("The ledger's `%s` has no effect, as the server does not take it.", name)


async def _bind(address: Address, host: DatabaseHost, context: Context | None) -> None:
    try:
        from mcp_jobs.ledger.drivers.postgres import binding
    except ModuleNotFoundError:
        raise ValueError("`channel_binding=require` needs scramp: run `pip install scramp`") from None

    settings = address.settings
    if context is None:
        raise ValueError(binding.NOT_OFFERED)
    if "password" not in settings:
        raise ValueError("`channel_binding=require` needs the password in the URL or in PGPASSWORD")
    user = settings.get("user") or getpass.getuser()
    login = {"user": user, "database": settings.get("dbname", user)}
    if "options" in address.server_settings:
        login["options"] = address.server_settings["options"]
    direct = settings.get("sslnegotiation") == "direct"
    context.pinned = await binding.proven_certificate(host, context, login, settings["password"], direct=direct)

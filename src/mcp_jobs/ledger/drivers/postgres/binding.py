"""`channel_binding=require`, which asyncpg lacks.

Binding proves that whoever holds the TLS certificate also knows the password, so that nobody stands in between.
A short login of our own gets that proof. asyncpg's connection then accepts that certificate and no other.
"""

import asyncio
import struct
from collections.abc import Mapping

import asyncpg
import scramp

from mcp_jobs.ledger.drivers.postgres.address import DatabaseHost
from mcp_jobs.ledger.drivers.postgres.tls import Context

MECHANISM = "SCRAM-SHA-256-PLUS"
# From PostgreSQL's protocol.
_VERSION, _TLS_REQUEST = 3 << 16, 80877103
_SASL, _SASL_CONTINUE, _SASL_FINAL = 10, 11, 12
_LONGEST_REPLY = 10_000

NOT_OFFERED = "`channel_binding=require` needs TLS and a SCRAM password, which this server did not offer"


async def proven_certificate(
    host: DatabaseHost, context: Context, login: Mapping[str, str], password: str, *, direct: bool
) -> bytes:
    """`login` has the user, the database and any `options`, by which a provider's proxy finds the server."""
    reader, writer = await asyncio.open_connection(host.address or "localhost", host.port)

    def send(kind: bytes, body: bytes) -> None:
        writer.write(kind + struct.pack("!i", len(body) + 4) + body)

    try:
        if not direct:
            send(b"", struct.pack("!i", _TLS_REQUEST))
            if await reader.read(2) != b"S":  # anything after the S would pass for part of the encrypted stream
                raise ValueError(NOT_OFFERED)
        await writer.start_tls(context, server_hostname=context.host)
        session = writer.get_extra_info("ssl_object")
        fields = "".join(f"{name}\0{value}\0" for name, value in login.items())
        send(b"", struct.pack("!i", _VERSION) + f"{fields}\0".encode())
        if MECHANISM not in (await _receive(reader, _SASL)).split("\0"):
            raise ValueError(NOT_OFFERED)
        client = scramp.ScramClient([MECHANISM], "unused", password, channel_binding=("tls-server-end-point", session))
        first = client.get_client_first().encode()
        send(b"p", f"{MECHANISM}\0".encode() + struct.pack("!i", len(first)) + first)
        client.set_server_first(await _receive(reader, _SASL_CONTINUE))
        send(b"p", client.get_client_final().encode())
        client.set_server_final(await _receive(reader, _SASL_FINAL))
        send(b"X", b"")
        return bytes(session.getpeercert(binary_form=True))
    except scramp.ScramException as error:
        raise asyncpg.InvalidAuthorizationSpecificationError(f"channel binding failed: {error}") from None
    except asyncio.IncompleteReadError:
        raise ConnectionResetError("the server closed the connection") from None
    finally:
        writer.close()


async def _receive(reader: asyncio.StreamReader, expected: int) -> str:
    kind, length = struct.unpack("!ci", await reader.readexactly(5))
    body = await reader.readexactly(min(length - 4, _LONGEST_REPLY))
    if kind == b"E":
        fields = {field[:1]: field[1:] for field in body.decode(errors="replace").split("\0")}
        raise asyncpg.PostgresError.new({"C": fields.get("C", "08P01"), "M": fields.get("M", "")})
    if kind != b"R" or body[:4] != struct.pack("!i", expected):
        raise ValueError(NOT_OFFERED)
    return body[4:].decode()

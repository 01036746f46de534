import socket
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from types import SimpleNamespace

import httpcore2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from mcp_jobs.core.delivery import endpoint
from tests.server.events.receiver import Receiver
from tests.server.events.wire import serving


@pytest.fixture
async def site(ledger):
    async with serving(ledger) as running:
        yield running


@pytest.fixture
async def receiver():
    async with Receiver() as listening:
        yield listening


@pytest.fixture
def network(monkeypatch):
    """A made-up network. Names resolve by `names`; dialling an address in `routes` reaches that loopback port.

    Any other dial is only noted and refused, so no test opens a socket to the address that it names.
    """
    fake = SimpleNamespace(names={}, routes={}, dialled=[])
    real_dial = endpoint.dial

    async def resolve(host, port):
        try:
            return fake.names.get(host) or [str(ip_address(host))]
        except ValueError:
            raise socket.gaierror("unknown name") from None

    async def dial(address, port, timeout):
        fake.dialled.append(address)
        if address not in fake.routes:
            raise httpcore2.ConnectError("no route")
        return await real_dial("127.0.0.1", fake.routes[address], timeout)

    monkeypatch.setattr(endpoint, "resolve", resolve)
    monkeypatch.setattr(endpoint, "dial", dial)
    return fake


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate for hooks.example: its `file`, and a server's `context`."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=hooks.example")
    now = datetime.now(UTC)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.example")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    folder, pem = tmp_path_factory.mktemp("tls"), serialization.Encoding.PEM
    (folder / "cert.pem").write_bytes(signed.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return SimpleNamespace(file=folder / "cert.pem", context=context)

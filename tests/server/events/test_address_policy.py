"""The resolver and the dialler are stubs here: the addresses below are only ever compared, never dialled."""

from ipaddress import IPv4Address, IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs import WebhookPolicy, fetch_public
from mcp_jobs.core.delivery.endpoint import Endpoint, Unreachable
from mcp_jobs.core.delivery.policy import UrlRefused, is_public
from mcp_jobs.model.errors import JobError
from tests.server.events.receiver import Receiver, always, hang

pytestmark = pytest.mark.usefixtures("network")

PUBLIC = "93.184.216.34"
NOT_PUBLIC = [
    *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
    *("192.0.0.100", "192.0.2.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fec0::1", "fd00::1", "ff02::1", "2001:db8::1", "3fff::1"),
    *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
]


async def get(url, policy):
    async with Endpoint(url, policy) as endpoint, endpoint.request("GET", seconds=30) as response:
        return response.status


async def failure(url, **options):
    with pytest.raises(JobError) as caught:
        await fetch_public(url, **{"max_bytes": 100, **options})
    return caught.value


@pytest.mark.parametrize("address", NOT_PUBLIC)
async def test_an_address_that_is_not_public_is_refused_undialled_and_unnamed(network, address):
    network.names["hooks.example"] = [address]
    for host in ("hooks.example", f"[{address}]" if ":" in address else address):
        error = await failure(f"https://{host}/file")
        assert error.code == "url_refused"
        assert error.message == "The URL's host has no public address."
    assert network.dialled == []


@given(st.ip_addresses(v=4))
def test_wrapping_an_ipv4_address_never_changes_the_verdict(address: IPv4Address):
    for prefix in ("::ffff:", "64:ff9b::"):
        assert is_public(IPv6Address(f"{prefix}{address}")) == is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        *("http://hooks.example/", "ftp://hooks.example/", "file:///tmp/x", "hooks.example", "", "https://"),
        *("https://user:pw@hooks.example/", "https://hooks.example:99999/", "https://hooks.example/a\r\nb"),
        *("https://a..b/", "https://[::1", "https://hooks.example/\ud800", "https://hooks.example/" + "a" * 9000),
    ],
    ids=lambda url: ascii(url[:40]),
)
async def test_a_url_that_is_not_plain_https_is_refused(network, url):
    network.names["hooks.example"] = [PUBLIC]
    assert (await failure(url)).code == "url_refused"
    assert network.dialled == []


async def test_the_checked_address_is_dialled_under_the_original_name(network, certificate):
    async with Receiver(tls=certificate.context) as receiver:
        network.names["hooks.example"] = ["10.0.0.1", "2606:2800:220:1::1", PUBLIC]
        network.routes[PUBLIC] = receiver.port
        assert await get("https://hooks.example/a?b=c", WebhookPolicy(ca_file=certificate.file)) == 200
    assert network.dialled == ["2606:2800:220:1::1", PUBLIC]
    assert [(r.headers["host"], r.target) for r in receiver.requests] == [("hooks.example", "/a?b=c")]


async def test_a_name_that_turns_private_is_refused_at_the_next_dial(network, certificate):
    async with (
        Receiver(always((200, {"Connection": "close"}, b"")), tls=certificate.context) as receiver,
        Endpoint("https://hooks.example/", WebhookPolicy(ca_file=certificate.file)) as endpoint,
    ):
        network.names["hooks.example"], network.routes[PUBLIC] = [PUBLIC], receiver.port
        async with endpoint.request("GET", seconds=30) as response:
            assert response.status == 200
        network.names["hooks.example"] = ["10.0.0.1"]
        with pytest.raises(UrlRefused):
            async with endpoint.request("GET", seconds=30):
                pass
    assert network.dialled == [PUBLIC]


@pytest.mark.parametrize(("host", "trusted"), [("hooks.example", False), ("other.example", True)])
async def test_an_untrusted_or_misnamed_certificate_is_a_tls_error(network, certificate, host, trusted):
    async with Receiver(tls=certificate.context) as receiver:
        network.names[host], network.routes[PUBLIC] = [PUBLIC], receiver.port
        with pytest.raises(Unreachable, match="tls_error"):
            await get(f"https://{host}/", WebhookPolicy(ca_file=certificate.file if trusted else None))
    assert receiver.requests == []


@pytest.mark.parametrize("allow", [["Files.Internal"], ["10.0.0.0/8"], ["10.0.0.7"], "files.internal"])
async def test_allow_admits_plain_http_to_what_it_names_and_nothing_else(network, allow):
    async with Receiver(always((200, {}, b"rows"))) as receiver:
        network.names = {"files.internal": ["10.0.0.7"], "db.internal": ["192.168.0.1"], "hooks.example": [PUBLIC]}
        network.routes["10.0.0.7"] = receiver.port
        assert await fetch_public("http://files.internal/", max_bytes=4, allow=allow) == b"rows"
        for url in ("https://db.internal/", "http://hooks.example/"):
            assert (await failure(url, allow=allow)).code == "url_refused"
    assert network.dialled == ["10.0.0.7"]


@pytest.mark.parametrize(
    "entry", ["http://a.internal", "localhost:8000", "*.internal", "", "10.0.0.0/33", "10.0.0.256"]
)
def test_an_allow_entry_that_could_never_match_is_an_error(entry):
    with pytest.raises(ValueError, match="no scheme, port or wildcard"):
        WebhookPolicy(allow=[entry])


def test_a_missing_ca_file_is_an_error_at_once(tmp_path):
    with pytest.raises(ValueError, match=r"ca_file .*absent\.pem"):
        WebhookPolicy(ca_file=tmp_path / "absent.pem")


@pytest.mark.parametrize(
    ("respond", "code", "words"),
    [
        (always((302, {"Location": "/elsewhere"}, b"")), "download_failed", "redirects are not followed"),
        (always(404), "download_failed", "HTTP 404"),
        (always(None), "download_failed", "broke off"),
        (always(b"HTTP/1.1 200 OK\r\nContent-Length: 101\r\n\r\n"), "limit_exceeded", "100"),
        (always(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 101), "limit_exceeded", "100"),
    ],
)
async def test_a_failed_download_names_its_cause_and_not_the_link(network, respond, code, words):
    async with Receiver(respond) as receiver:
        network.routes["127.0.0.1"] = receiver.port
        error = await failure(f"{receiver.url}?token=hunter2", allow=["127.0.0.1"])
    assert (error.code, len(receiver.requests)) == (code, 1)
    assert words in error.message and "hunter2" not in str(error)


async def test_a_download_that_stalls_times_out(network):
    async with Receiver(hang) as receiver:
        network.routes["127.0.0.1"] = receiver.port
        assert "too long" in (await failure(receiver.url, allow=["127.0.0.1"], timeout=0.1)).message

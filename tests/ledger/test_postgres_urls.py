"""Connection strings as people paste them, with psql as the judge of what is safe."""

import asyncio
import itertools
import os
import ssl
import subprocess
import traceback
from contextlib import closing, suppress
from urllib.parse import parse_qsl, quote

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.drivers.postgres.address import Address
from mcp_jobs.ledger.drivers.postgres.link import Connector, Link
from mcp_jobs.ledger.drivers.postgres.pasted import SSL_MODES
from mcp_jobs.model.errors import LedgerError
from tests.ledger.support import start
from tests.ledger.tls import PASSWORD, Certificate, TlsPostgres
from tests.support.processes import free_port
from tests.support.services import PgBouncer
from tests.support.waiting import until

IS_ENCRYPTED = "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
URL = "postgresql://tls_only:hunter2@localhost:{port}/postgres"


@pytest.fixture(scope="module")
def running():
    with TlsPostgres() as running:
        yield running


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".postgresql").mkdir()
    return tmp_path


@pytest.fixture
def database(running):
    running.present(running.trusted)
    return running


def filled(text, database):
    return text.format(port=database.port, root=database.root, sockets=database.folder, closed=free_port())


async def ours(text, statement=IS_ENCRYPTED):
    link = Link(Connector(Address(text)))
    link._connector.is_worth_waiting = lambda: False
    try:
        return await asyncio.to_thread(link.run, lambda connection: connection.fetch(statement)[0][0])
    finally:
        link.drop()


async def both(database, text):
    """How we connect, and how psql does: tls, plain or refused."""
    psql = subprocess.run([database.psql, text, "-XwqAtc", IS_ENCRYPTED], capture_output=True, text=True, check=False)
    try:
        return await ours(text), psql.stdout.strip() or "refused"
    except (LedgerError, ValueError):
        return "refused", psql.stdout.strip() or "refused"


PASTED = {
    "Neon": f"{URL}?sslmode=require&channel_binding=require",
    "Neon's button": f"psql '{URL}?sslmode=require&channel_binding=require'\n",
    "Supabase": f"{URL}?sslmode=require&supa=base-pooler.x",
    "Prisma": f"{URL}?schema=public&pgbouncer=true&connection_limit=1&pool_timeout=10&socket_timeout=5",
    "Prisma, verified": f"{URL}?sslmode=require&sslaccept=strict&sslcert={{root}}",
    "libpq": f"{URL}?connect_timeout=10&keepalives=1&keepalives_idle=30&gssencmode=disable&application_name=x",
    "SQLAlchemy": URL.replace(":", "+asyncpg:", 1) + "?ssl=require&prepared_statement_cache_size=0",
    "SQLAlchemy's hosts": "postgresql://tls_only:hunter2@/postgres?host=127.0.0.1:{closed}&host=localhost:{port}",
    "JDBC": "jdbc:postgresql://localhost:{port}/postgres?user=tls_only&password=hunter2&ssl=true&loginTimeout=5",
    "Cloud SQL": "postgresql://either:hunter2@localhost/postgres?host={sockets}&port={port}&sslmode=verify-full",
    "in quotes": f' "{URL}" ',
    "two hosts": "postgres://tls_only:hunter2@127.0.0.1:{closed},localhost:{port}/postgres?target_session_attrs=primary",
    "key=value": "host=localhost port = {port} dbname=postgres user=tls_only password='hunter2' sslmode=require",
}


@pytest.mark.parametrize("form", PASTED)
async def test_each_providers_form_opens_a_ledger(database, connect, home, form):
    book = await connect(filled(PASTED[form], database))
    assert (await start(book)).status == "pending"
    assert PASSWORD not in book.database.name
    assert [path.name for path in home.iterdir()] == [".postgresql"]


@pytest.mark.parametrize(
    "presented",
    [
        "stranger",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("trusted", "other name", "expired", "none")),
    ],
)
async def test_every_mode_accepts_and_refuses_what_libpq_does(database, presented):
    certificates = {
        "trusted": database.trusted,
        "stranger": Certificate("localhost", Certificate("stranger")),
        "other name": Certificate("elsewhere", database.authority),
        "expired": Certificate("localhost", database.authority, expired=True),
    }
    database.present(certificates.get(presented))
    outcomes = set()
    for user, mode, root in itertools.product(("either", "tls_only"), SSL_MODES, ("", f"sslrootcert={database.root}")):
        text = f"host=localhost port={database.port} dbname=postgres user={user} password=hunter2 sslmode={mode} {root}"
        we, libpq = await both(database, text)
        assert we == libpq, text
        outcomes.add(we)
    assert outcomes == {"plain", "refused"} | ({"tls"} if presented != "none" else set())


@pytest.mark.parametrize(
    ("query", "environment", "outcome"),
    [
        ("", {}, "tls"),
        ("", {"PGSSLMODE": "verify-ca"}, "refused"),
        ("", {"PGSSLROOTCERT": "stranger.crt"}, "refused"),
        ("", {"HOME": "suspicious"}, "refused"),
        ("", {"PGSERVICE": "strict"}, "refused"),
        ("service=strict", {}, "refused"),
        ("service=strict&sslrootcert={root}", {}, "tls"),
        ("service=missing", {}, "refused"),
        ("sslmode=require&sslrootcert={root}&sslcrl=revoked.crl", {}, "refused"),
        ("sslrootcert={root}", {"PGSSLCRL": "revoked.crl"}, "refused"),
        ("sslrootcert={root}&sslcrldir=.", {}, "refused"),
        ("sslmode=verify-full&sslrootcert={root}&host=127.0.0.1", {}, "refused"),
        ("sslmode=verify-full&sslrootcert={root}&hostaddr=127.0.0.1", {}, "tls"),
        ("sslmode=verify-full&sslrootcert={root}&hostaddr=127.0.0.1&host=elsewhere.invalid", {}, "refused"),
        ("sslmode=verify-ca&sslrootcert={root}&hostaddr=127.0.0.1&host=elsewhere.invalid", {}, "tls"),
        ("ssl_min_protocol_version=TLSv1.3", {}, "tls"),
        ("ssl_min_protocol_version=TLSv1.3&ssl_max_protocol_version=TLSv1.2", {}, "refused"),
        ("user=by_certificate", {}, "refused"),
        ("user=by_certificate&sslcert=client.pem&sslkey=client.pem", {}, "tls"),
        ("channel_binding=require", {}, "tls"),
        ("channel_binding=require&password=wrong", {}, "refused"),
        ("channel_binding=require&user=postgres", {}, "refused"),
        ("user=either&sslmode=disable", {"PGCHANNELBINDING": "require"}, "refused"),
        ("user=either&sslrootcert=stranger.crt", {}, "plain"),
        ("user=either&sslrootcert=stranger.crt", {"PGREQUIRESSL": "1"}, "refused"),
        ("user=either&sslrootcert=stranger.crt&requiressl=1", {}, "refused"),
        ("user=either&sslrootcert=stranger.crt&ssl=true", {}, "refused"),
        ("user=either&sslrootcert=stranger.crt&channel_binding=require", {}, "refused"),
    ],
)
async def test_a_setting_counts_wherever_libpq_finds_it(database, home, monkeypatch, query, environment, outcome):
    (home / "suspicious" / ".postgresql").mkdir(parents=True)
    for file in ("stranger.crt", "suspicious/.postgresql/root.crt"):
        (home / file).write_bytes(Certificate("stranger").pem)
    (home / "revoked.crl").write_bytes(database.authority.revoking(database.trusted))
    (home / "services").write_text("[strict]\nsslmode=verify-full\n")
    Certificate("by_certificate", database.authority).save(home / "client.pem")
    for name, value in {"PGSERVICEFILE": "services", **environment}.items():
        monkeypatch.setenv(name, value)
    assert await both(database, filled(f"{URL}?{query}", database)) == (outcome, outcome)


@pytest.mark.parametrize(
    ("query", "known", "outcome"),
    [
        ("", True, "tls"),
        ("", False, "refused"),
        ("&host=127.0.0.1", True, "refused"),
        ("&sslmode=require", True, "refused"),
        ("&user=either", False, "refused"),
    ],
)
async def test_the_systems_roots_mean_full_verification(database, monkeypatch, query, known, outcome):
    if known:
        monkeypatch.setenv("SSL_CERT_FILE", str(database.root))
    we, libpq = await both(database, filled(f"{URL}?sslrootcert=system{query}", database))
    assert we == outcome
    if int(database.sql("SHOW server_version_num")[0]) >= 160000:  # older ones take it for a file's name
        assert libpq == outcome


async def test_channel_binding_finds_a_relay_that_tls_alone_does_not(database, home):
    own = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    own.load_cert_chain(Certificate("localhost").save(home / "relay.pem"))

    async def pipe(reader, writer):
        try:
            while data := await reader.read(65536):
                writer.write(data)
        finally:
            writer.close()

    async def relay(reader, writer):
        onward_reader, onward = await asyncio.open_connection("127.0.0.1", database.port)
        onward.write(await reader.readexactly(8))
        await onward_reader.readexactly(1)
        await onward.start_tls(ssl._create_unverified_context())
        writer.write(b"S")
        securing = writer.start_tls(own)
        await asyncio.gather(
            pipe(onward_reader, writer), securing_then(securing, reader, onward), return_exceptions=True
        )

    async def securing_then(securing, reader, onward):
        try:
            await securing
            await pipe(reader, onward)
        finally:
            onward.close()

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        url = URL.format(port=server.sockets[0].getsockname()[1]) + "?sslmode=require"
        assert await ours(f"{url}&channel_binding=disable") == "tls"
        for binding in ("", "&channel_binding=require"):  # by default, libpq binds if the server offers it
            with pytest.raises(LedgerError, match="channel binding"):
                await ours(url + binding)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        *((f"{URL}?{name}=require", f"`{name}`") for name in ("gssencmode", "sslcertmode", "sslidentity", "tls")),
        (f"{URL}?require_auth=md5", "`require_auth`"),
        (f"{URL}?require_auth=hunter2", "invalid require_auth"),
        ("host={sockets} port={port} user=either password=hunter2 requirepeer=stranger", "`requirepeer`"),
        (f"{URL}?sslmode=disable", "refused the login.*pg_hba"),
        (f"{URL}?port=hunter2", "`port`"),
        (f"{URL}?sslmode=hunter2", "`sslmode`.*one of disable, allow"),
        (f"{URL}?sslmode=require&sslrootcert=system", "sslrootcert=system.*verify-full"),
        (f"{URL}?sslnegotiation=direct", "sslnegotiation=direct.*require"),
        (f"{URL}?service=hunter2", "service"),
        (f"{URL}?listen={URL}@x", "Percent-encode"),
        ("postgresql://jobs:hunter2%ff@localhost:{port}/postgres", "Percent-encode"),
        (f"{URL}?ssl_mode=verify-full", "Did you mean `sslmode`"),
        (f"{URL}?shema=mine", "Did you mean `schema`"),
        (f"{URL}?sslmode=verify-full", "no root.crt.*set `sslrootcert`"),
        (f"{URL}?sslmode=verify-full&sslrootcert={{root}}&host=127.0.0.1", "not trusted.*mismatch"),
        (f"{URL}?sslrootcert=system", "not trusted.*sslrootcert"),
        (f"{URL}?password=x&hunter2", "Percent-encode"),
        ("host=localhost port={port} user=tls_only password=wrong", "password authentication failed"),
        ("host=localhost password=my hunter2", "single quotes"),
        ("host=localhost password='hunter2", "single quotes"),
        ("Host=localhost;Username=jobs;Password=hunter2", "spaces between"),
        ("Server=localhost;User Id=jobs;Password=hunter2;", "spaces between"),
        ("jobs:hunter2@localhost:5432/postgres", "not of the form postgresql://"),
        ("postgresql:/jobs:hunter2@localhost/postgres", "not of the form postgresql://"),
    ],
)
async def test_what_cannot_be_used_is_named_without_the_password(database, connect, home, text, named):
    with pytest.raises((LedgerError, ValueError), match=named) as refusal:
        await connect(filled(text, database))
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    assert [path.name for path in home.iterdir()] == [".postgresql"]


@pytest.mark.parametrize("path", ["env=prod/jobs.db", "user=ann.db", "./host=a port=1", "postgres/jobs", "a@b.db"])
def test_a_file_may_look_a_little_like_a_connection_string(home, path):
    assert database_at(path, "test").name == str(home / path)


async def test_the_servers_settings_reach_it_and_other_clients_are_dropped_with_a_warning(postgres, caplog):
    query = "statement_timeout=7s&options=-c%20work_mem%3D9MB&max_idle=3&binary_parameters=yes"
    settings = "SELECT current_setting('statement_timeout') || current_setting('work_mem')"
    assert await ours(f"{postgres.url}?{query}", settings) == "7s9MB"
    with PgBouncer(postgres) as bouncer:
        assert await ours(f"{bouncer.url}?pgbouncer=true&prepare=false", "SELECT 1") == 1
    assert sorted(message.split("`")[1] for message in caplog.messages) == ["binary_parameters", "max_idle", "prepare"]


@pytest.mark.parametrize(
    "query",
    [
        "sslmode=allow&schema=mine&listen=postgresql://u:p@direct/db?connect_timeout=5&sslmode=require",
        "listen=postgresql://u:p@direct/db?sslmode=require&schema=mine&connect_timeout=5&sslmode=allow",
        f"listen={quote('postgresql://u:p@direct/db?connect_timeout=5&sslmode=require', '')}&sslmode=allow&schema=mine",
    ],
)
def test_a_listen_url_keeps_all_its_parameters(query):
    address = Address(f"postgresql://u:p@pooler/db?{query}")
    assert (address.name, address.settings["sslmode"]) == ("postgresql://pooler/db?schema=mine", "allow")
    assert address.listen.name == "postgresql://direct/db"
    assert address.listen.settings.items() >= {"connect_timeout": "5", "sslmode": "require"}.items()
    assert "connect_timeout" not in address.settings


@pytest.mark.parametrize(
    "demand", ["sslmode=require", "ssl=true", "requiressl=1", "channel_binding=require", "require_auth=scram-sha-256"]
)
@pytest.mark.parametrize("query", ["{demand}&listen={url}", "listen={url}?connect_timeout=3&{demand}"])
async def test_neither_connection_sends_a_password_in_the_clear_against_a_demand(query, demand):
    heard = []

    async def ask_for_a_plain_password(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError), closing(writer):
            while len(await reader.readexactly(int.from_bytes(await reader.readexactly(4)) - 4)) == 4:
                writer.write(b"N")  # no TLS
            writer.write(b"R" + (8).to_bytes(4) + (3).to_bytes(4))
            heard.append(await reader.read(200))

    async def leaks(address):
        heard.clear()
        with pytest.raises(psycopg.OperationalError):
            await asyncio.to_thread(Connector(address).connect)
        return PASSWORD.encode() in b"".join(heard)

    async with await asyncio.start_server(ask_for_a_plain_password, "127.0.0.1", 0) as server:
        url = f"postgresql://jobs:{PASSWORD}@127.0.0.1:{server.sockets[0].getsockname()[1]}/app"
        address = Address(f"{url}?{query.format(url=url, demand=demand)}")
        assert [await leaks(each) for each in (Address(url), address, address.listen)] == [True, False, False]


@pytest.mark.parametrize(
    ("ledgers", "listens", "expected"),
    [
        ("sslmode=verify-full&sslrootcert=a", "sslmode=disable", "sslmode=verify-full&sslrootcert=a"),
        ("sslmode=require", "sslmode=verify-full&sslrootcert=b", "sslmode=verify-full&sslrootcert=b"),
        ("sslmode=require&sslrootcert=a", "sslrootcert=missing", "sslmode=verify-ca&sslrootcert=missing"),
        ("sslrootcert=system", "sslmode=require", "sslmode=verify-full"),
        ("service=strict", "sslmode=allow", "sslmode=verify-ca&sslcrl=revoked"),
        ("sslmode=require", "service=strict", "sslmode=verify-ca"),
        ("channel_binding=require", "channel_binding=disable", "channel_binding=require"),
        ("gssencmode=require", "gssencmode=prefer", "gssencmode=require"),
        ("ssl_min_protocol_version=TLSv1.3", "ssl_min_protocol_version=TLSv1", "ssl_min_protocol_version=TLSv1.3"),
        ("require_auth=md5,scram-sha-256", "require_auth=password,md5", "require_auth=md5"),
        ("require_auth=scram-sha-256", "require_auth=password", "require_auth=scram-sha-256"),
        ("require_auth=!password", "require_auth=password,md5", "require_auth=md5"),
        ("require_auth=!password", "require_auth=!md5", "require_auth=!md5,!password"),
    ],
)
def test_listen_is_never_less_strict_than_the_ledger(home, ledgers, listens, expected):
    (home / ".pg_service.conf").write_text("[strict]\nsslmode=verify-ca\nsslcrl=revoked\n")
    address = Address(f"postgresql://pooler/db?{ledgers}&listen=postgresql://direct/db?{listens}")
    assert address.listen.settings.items() >= dict(parse_qsl(expected)).items()


def test_what_follows_listen_never_relaxes_the_ledger(monkeypatch):
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    address = Address("postgresql://pooler/db?listen=postgresql://direct/db?connect_timeout=3&sslmode=disable")
    assert address.settings["sslmode"] == address.listen.settings["sslmode"] == "verify-full"


async def test_listen_verifies_its_server_with_the_ledgers_root(database, connect, caplog):
    ledger = filled(f"{URL}?sslmode=verify-full&sslrootcert={{root}}&listen={URL}", database)
    trusting = await connect(ledger)
    await until(lambda: trusting.database._signals._listening)
    await connect(f"{ledger}?host=127.0.0.1")
    await until(lambda: "not trusted" in caplog.text)
    assert PASSWORD not in caplog.text


def test_the_systems_roots_are_found_for_the_bundled_openssl(monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    settings = Address("postgresql://db/app?sslrootcert=system").settings
    assert settings["sslmode"] == "verify-full"
    assert ssl.create_default_context(cafile=settings["sslrootcert"]).get_ca_certs()


async def test_libpqs_variables_reach_the_server(postgres, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c work_mem=9MB")
    monkeypatch.setenv("PGTZ", "Asia/Tokyo")
    monkeypatch.setenv("PGCLIENTENCODING", "LATIN1")  # but for this one, which would garble text
    settings = "SELECT concat_ws(' ', current_setting('work_mem'), current_setting('timezone'), chr(233), $$é$$)"
    assert await ours(f"{postgres.url}?statement_timeout=7s", settings) == "9MB Asia/Tokyo é é"


async def test_a_services_host_counts_before_the_environments(postgres, home, monkeypatch):
    (home / ".pg_service.conf").write_text(f"[jobs]\nhost=127.0.0.1\nport={postgres.port}\nuser=postgres\n")
    monkeypatch.setenv("PGHOST", "127.0.0.2")
    assert await ours("service=jobs") == "plain"


@pytest.mark.parametrize("password", ["100%", "a b", "a#b&c=d+e:f", "%zz"])
def test_a_password_needs_only_the_escapes_that_the_manual_asks_for(password):
    assert Address(f"postgresql://u:{password}@h/db").settings["password"] == password


@given(st.text("a1 \n'\"\\@/?#[]:;&=+%,é😀", min_size=1))
def test_any_password_comes_through_each_form(password):
    escaped = password.replace("\\", "\\\\").replace("'", "\\'")
    for text in (
        f"postgresql://u:{quote(password, '')}@h/db",
        f"postgresql://h/db?password={quote(password, '+')}",
        f"password='{escaped}' host=h",
    ):
        assert Address(text).settings["password"] == password

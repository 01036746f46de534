"""Connection strings as people paste them, with psql as the judge of what is safe."""

import asyncio
import itertools
import os
import ssl
import subprocess
import traceback
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.ledger.drivers.location import database_at
from mcp_jobs.ledger.drivers.postgres import binding
from mcp_jobs.ledger.drivers.postgres.address import SSL_MODES, Address
from mcp_jobs.ledger.drivers.postgres.link import Connector, Link
from mcp_jobs.model.errors import LedgerError
from tests.ledger.support import start
from tests.ledger.tls import PASSWORD, Certificate, TlsPostgres
from tests.support.processes import free_port
from tests.support.services import PgBouncer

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
        return await link.run(lambda connection: connection.fetchval(statement))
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


async def test_channel_binding_finds_a_relay_that_tls_alone_does_not(database, home, monkeypatch):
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
        assert await ours(url) == "tls"
        with pytest.raises(LedgerError, match="channel binding"):
            await ours(f"{url}&channel_binding=require")

        prove = binding.proven_certificate

        def let_only_the_proof_by(host, *arguments, **options):
            return prove(host._replace(port=database.port), *arguments, **options)

        monkeypatch.setattr(binding, "proven_certificate", let_only_the_proof_by)
        with pytest.raises(LedgerError, match="certificate changed"):
            await ours(f"{url}&channel_binding=require")


@pytest.mark.parametrize(
    ("text", "named"),
    [
        *((f"{URL}?{name}=require", f"`{name}`") for name in ("gssencmode", "sslcertmode", "sslidentity", "tls")),
        (f"{URL}?require_auth=scram-sha-256", "`require_auth`"),
        (f"{URL}?requirepeer=postgres", "`requirepeer`"),
        (f"{URL}?ssl_mode=verify-full", "Did you mean `sslmode`"),
        (f"{URL}?shema=mine", "Did you mean `schema`"),
        (f"{URL}?sslmode=verify-full", "no root.crt: set `sslrootcert`"),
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


@given(st.text("a1 \n'\"\\@/?#[]:;&=+%,é😀", min_size=1))
def test_any_password_comes_through_each_form(password):
    escaped = password.replace("\\", "\\\\").replace("'", "\\'")
    for text in (
        f"postgresql://u:{quote(password, '')}@h/db",
        f"postgresql://h/db?password={quote(password, '+')}",
        f"password='{escaped}' host=h",
    ):
        assert Address(text).settings["password"] == password

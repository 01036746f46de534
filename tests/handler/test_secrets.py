import base64
import html
import json
import logging
from collections import deque
from typing import Annotated
from urllib.parse import quote

import pytest
from mcp import Client
from mcp.server.mcpserver import Resolve
from pydantic import AfterValidator, BaseModel, SecretStr

from mcp_jobs import Job, JobError
from mcp_jobs.handler.output.text_order import TextStream
from mcp_jobs.handler.secrets import Redactor
from tests.support.app import new_server
from tests.support.driving import events_of, of_type, payloads_of, refusal

OLD, NEW = "an old key of some length", "a new key of some length"
SECRET = "sk live/51c0ffee"


class Login(BaseModel):
    user: str
    password: SecretStr


async def length(token: SecretStr) -> int:
    return len(token.get_secret_value())


def test_a_secret_parameter_needs_a_key_and_a_key_needs_length():
    with pytest.raises(ValueError, match="secret_key"):
        new_server().job()(length)
    with pytest.raises(ValueError, match="16 random characters"):
        new_server(secret_key="short")


@pytest.mark.parametrize("ending", ["error", "crash"])
async def test_a_secret_reaches_the_handler_and_nothing_else(tmp_path, caplog, ending):
    caplog.set_level(logging.DEBUG, "mcp_jobs")
    server = new_server(ledger=tmp_path / "ledger.db", secret_key=NEW)
    seen = []

    def from_request() -> SecretStr:
        return SecretStr(SECRET + "3")

    @server.job(wait=20)
    async def leaky(token: SecretStr, login: Login, own: Annotated[SecretStr, Resolve(from_request)], job: Job) -> None:
        seen.extend(secret.get_secret_value() for secret in (token, login.password, own))
        seen.append("secrets" in await payloads_of(server, job.id))
        text = " ".join(seen[:3])
        job.progress(5, stage=text, message=text)
        job.partial(text, {"url": [f"?key={quote(text)}"]})
        job.log(text)
        logging.getLogger("some.library").warning("GET %s", text, exc_info=ConnectionError(text))
        raise JobError("denied", text, text) if ending == "error" else RuntimeError(text)

    async with Client(server) as client:
        answer = await client.call_tool(
            "leaky", {"token": SECRET + "1", "login": {"user": "u", "password": SECRET + "2"}}
        )
        job_id = answer.structured_content["jobId"]
        assert "secrets" not in await payloads_of(server, job_id)
        shown = repr(answer) + repr(await events_of(server.jobs, job_id)) + caplog.text
        stored = b"".join(file.read_bytes() for file in tmp_path.glob("ledger.db*") if file.is_file())
    assert seen == [SECRET + "1", SECRET + "2", SECRET + "3", True]
    assert "GET *****" in caplog.text
    assert "51c0ffee" not in shown and b"51c0ffee" not in stored and job_id.encode() in stored


@pytest.mark.parametrize("container", [list, set, frozenset, deque])
async def test_a_secret_is_masked_in_any_container(ledger, container):
    server = new_server(ledger=ledger, secret_key=NEW)

    @server.job()
    async def leaky(tokens: container[SecretStr], job: Job) -> list[int]:
        job.log(", ".join(token.get_secret_value() for token in tokens))
        return [len(token.get_secret_value()) for token in tokens]

    async with server.jobs as jobs:
        job_id = (await jobs.submit("leaky", {"tokens": container([SecretStr(SECRET)])})).job_id
        assert await jobs.result(job_id) == [len(SECRET)]
        assert [event.message for event in of_type(await events_of(jobs, job_id), "system.log")] == ["*" * 10]


async def test_a_refusal_of_arguments_does_not_quote_the_secret(ledger):
    server = new_server(ledger=ledger, secret_key=NEW)

    def check(token):
        raise ValueError(f"{token.get_secret_value()} is expired")

    @server.job()
    async def strict(token: Annotated[SecretStr, AfterValidator(check)]) -> None: ...

    async with server.jobs as jobs:
        error = await refusal(jobs.submit("strict", {"token": SECRET}))
    assert "is expired" in error.message and SECRET not in error.message


@pytest.mark.parametrize(("keys", "outcome"), [([NEW, OLD], len(SECRET)), (NEW, "secret_unavailable")])
async def test_keys_rotate_and_a_job_whose_key_is_gone_says_so(ledger, keys, outcome):
    before, after = new_server(ledger=ledger, secret_key=OLD, concurrency=0), new_server(ledger=ledger, secret_key=keys)
    before.job()(length)
    after.job()(length)
    async with before.jobs as jobs:
        job_id = (await jobs.submit("length", {"token": SecretStr(SECRET)})).job_id
    async with after.jobs as jobs:
        job = await jobs.wait(job_id)
        assert (job.error.code if job.error else await jobs.result(job_id)) == outcome


async def test_a_key_with_another_secret_is_a_conflict_also_after_a_rotation(ledger):
    ids = set()
    for keys in (OLD, [NEW, OLD]):
        server = new_server(ledger=ledger, secret_key=keys)
        server.job()(length)
        async with server.jobs as jobs:
            ids.add((await jobs.submit("length", {"token": "work"}, key="one")).job_id)
            assert (await refusal(jobs.submit("length", {"token": "home"}, key="one"))).code == "conflict"
    assert len(ids) == 1


def test_an_emoji_whose_halves_are_written_apart_arrives_whole():
    stream, sent = TextStream("", 100), ""
    for text in ("Ready \ud83d", "\ude80 go \ud83d", "!"):
        stream.append(text)
        sent += stream.next_part(Redactor())[1]
    assert sent == "Ready \U0001f680 go ?!"


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_secret_is_found_however_it_is_spelt(user):
    secret = 'pä "ss"/w<rd?>\n'
    redactor = Redactor([secret])
    basic = base64.b64encode(f"{user}:{secret}".encode()).decode()
    for text in (secret.strip(), quote(secret, safe=""), html.escape(secret), json.dumps(secret), basic):
        assert "*****" in redactor.text(text) and redactor.held_in(json.dumps([text]).encode()) == [secret]
    assert redactor.held_in(b'"password"') == []

import asyncio

from mcp import Client

from mcp_jobs.ledger.operator.operator import Operator
from mcp_jobs.ledger.operator.retry import retry
from tests.cli.shop import ended, shop
from tests.support.app import lines
from tests.support.waiting import until


async def retried(server, cli, job_id, *flags):
    return await server.jobs.wait((await cli("retry", job_id, *flags)).stdout.strip())


async def cleaned_up(cli, job_id):
    async def has_run():
        return (await cli.json("show", job_id)).get("cleanup") == "ran"

    await until(has_run)


async def test_retries_keep_steps_step_keys_and_the_owner(server, cli, gate, effects):
    first = await ended(server, "order", owner="ada", gate=str(gate), effects=effects)
    before = await server.jobs.get(first)
    second = await retried(server, cli, first)
    gate.touch()
    third = await retried(server, cli, second.job_id)

    assert await server.jobs.result(third.job_id, owner="ada") == "shipped"
    reserve, *shipments = lines(effects)
    assert reserve.startswith("reserve") and shipments == [shipments[0]] * 3
    assert await server.jobs.get(first) == before
    middle = await cli.json("show", second.job_id)
    assert (middle["status"], middle["retryOf"], middle["retriedAs"]) == ("failed", first, third.job_id)


async def test_from_the_start_repeats_steps_under_new_keys(server, cli, gate, effects):
    await retried(server, cli, await ended(server, "order", gate=str(gate), effects=effects), "--from-start")

    assert [line.split()[0] for line in set(lines(effects))].count("reserve") == 2


async def test_retrying_one_job_twice_makes_one_new_job(server, cli, ledger):
    job_id = await ended(server, "refuse")
    async with Operator.open(ledger, None) as one, Operator.open(ledger, None) as another:
        racers = await asyncio.gather(retry(one, job_id), retry(another, job_id))

    again = await cli("retry", job_id)
    assert "retried already" in again.stderr
    assert {racer.job.id for racer in racers} == {again.stdout.strip()}
    assert len(await cli.ids()) == 2


async def test_an_answer_is_kept_and_a_refused_question_is_asked_anew(server, cli, gate):
    statuses = []
    for answer, flags in (({"ok": True}, []), (None, []), ({"ok": True}, ["--from-start"])):
        job_id = await ended(server, "order", gate=str(gate), ask=True)
        await server.jobs.answer(job_id, {"sure": answer})
        assert (await server.jobs.wait(job_id)).status == "failed"
        statuses.append((await retried(server, cli, job_id, *flags)).status)

    assert statuses == ["failed", "waiting", "waiting"]


async def test_a_retry_gets_the_whole_deadline_again(server, cli, gate):
    job = await retried(server, cli, await ended(server, "gated_briefly", gate=str(gate)))

    assert "deadline of 0.5 s" in job.error.message


async def test_a_retry_stays_in_its_folder_and_a_repeated_call_joins_it(ledger, cli):
    server = shop(ledger, concurrency=0)
    async with Client(server) as client:

        async def call():
            answer = await client.call_tool("add", {"a": 1, "b": 2}, meta={"mcp-jobs/wait": 0})
            return answer.structured_content["jobId"]

        old = await cli.json("cancel", await call())
        new = await cli.json("retry", old["jobId"])
        assert await call() == new["jobId"] != old["jobId"]
        assert new["folder"] == old["folder"]


async def test_what_cannot_be_retried_is_refused_with_its_reason(server, cli):
    jobs = {
        "The job is completed": await ended(server, "add", a=1, b=2),
        "cancel it first": await ended(server, "confirm"),
        "secret arguments": await ended(server, "with_secret", token="made-up-token"),
    }
    for reason, job_id in jobs.items():
        assert reason in (await cli("retry", job_id, exits=4)).stderr
        assert "made-up-token" not in (await cli("show", job_id, "--json")).stdout
    assert len(await cli.ids()) == 3


async def test_after_a_cleanup_the_operator_says_whether_the_steps_stand(server, cli, gate, effects):
    job_id = await ended(server, "order_undone", gate=str(gate), effects=effects)
    await cleaned_up(cli, job_id)

    assert "--from-start" in (await cli("retry", job_id, exits=4)).stderr
    new = (await retried(server, cli, job_id, "--keep-steps")).job_id
    await cleaned_up(cli, new)
    assert sum(line.startswith("reserve") for line in lines(effects)) == 1
    reserve, release = (await cli.json("show", new))["steps"]
    assert (reserve["key"], release["byCleanup"], release["value"]) == ("reserve", True, new)


async def test_a_job_that_owes_its_cleanup_is_not_retried(ledger, cli, gate):
    server = shop(ledger)
    async with server.jobs:
        job_id = await ended(server, "order_undone", gate=str(gate), ask=True)

    assert (await cli.json("cancel", job_id))["cleanup"] == "owed"
    assert "cleanup has not finished" in (await cli("retry", job_id, "--from-start", exits=4)).stderr
    assert sum((await cli.json("stats"))["counts"].values()) == 1

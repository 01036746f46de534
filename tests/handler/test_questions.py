from typing import Literal

import pytest
from mcp import Client
from pydantic import BaseModel, Field, SecretStr, field_validator

from mcp_jobs import BlockingJob, Job, JobError
from tests.support.app import Confirmation, add, confirm, new_server
from tests.support.driving import events_of, of_type, refusal, result_of, skip_ahead, types


class Delivery(BaseModel):
    speed: Literal["slow", "fast"]
    floor: int | None = Field(None, ge=0)
    code: str = "ok"

    @field_validator("code")
    @classmethod
    def known(cls, code):
        if code != "ok":
            raise ValueError("unknown code")
        return code


def two_questions(job: BlockingJob) -> list[str]:
    answers = job.ask_all({"how": ("How?", Delivery), "sure": ("Sure?", Confirmation)})
    return [answers["how"].speed, str(answers["sure"].ok)]


async def waiting(jobs, tool, arguments=None):
    job = await jobs.wait((await jobs.submit(tool, arguments)).job_id)
    assert job.status == "waiting"
    return job


async def test_a_waiting_job_holds_no_worker_and_survives_a_restart(ledger):
    server = new_server(ledger=ledger, concurrency=1)
    server.job()(confirm)
    server.job()(add)
    async with server.jobs as jobs:
        job = await waiting(jobs, "confirm")
        assert await result_of(server, "add", {"a": 1, "b": 2}) == 3
    async with server.jobs as jobs:
        await jobs.answer(job.job_id, {"sure": Confirmation(ok=True)})
        assert await jobs.result(job.job_id) is True
        assert types(await events_of(jobs, job.job_id))[2:] == ["job.input_required", "job.resumed", "job.completed"]


async def test_answers_may_be_partial_wrong_or_repeated(server):
    server.job()(two_questions)
    async with server.jobs as jobs:
        job = await waiting(jobs, "two_questions")
        assert job.questions["how"].answer_schema["properties"]["floor"] == {
            "minimum": 0,
            "title": "Floor",
            "type": "integer",
        }
        wrong = await refusal(jobs.answer(job.job_id, {"sure": {"ok": True}, "how": {"speed": "warp"}}))
        assert wrong.code == "invalid_arguments" and "speed" in wrong.message and "warp" in wrong.message
        assert "'how', 'sure'" in (await refusal(jobs.answer(job.job_id, {"other": {}}))).hint
        assert await jobs.get(job.job_id) == job
        left = await jobs.answer(job.job_id, {"sure": {"ok": True}})
        assert [*left.questions] == ["how"]
        assert await jobs.answer(job.job_id, {"sure": {"ok": False}}) == left
        await jobs.answer(job.job_id, {"how": {"speed": "fast", "floor": None}})
        assert await jobs.result(job.job_id) == ["fast", "True"]
        assert (await jobs.answer(job.job_id, {"how": None})).status == "completed"
        asked = of_type(await events_of(jobs, job.job_id), "job.input_required")
    assert [[*event.questions] for event in asked] == [["how", "sure"], ["how"]]


async def test_an_answer_that_only_the_model_can_refuse_is_asked_for_again(server):
    server.job()(two_questions)
    async with server.jobs as jobs:
        job_id = (await waiting(jobs, "two_questions")).job_id
        await jobs.answer(job_id, {"sure": {"ok": True}, "how": {"speed": "fast", "code": "bad"}})
        again = await jobs.wait(job_id)
        assert [*again.questions] == ["how"] and "unknown code" in again.questions["how"].message
        await jobs.answer(job_id, {"how": {"speed": "slow"}})
        assert await jobs.result(job_id) == ["slow", "True"]


async def test_a_question_can_be_declined_or_time_out_and_the_handler_may_catch_that(server):
    server.job()(confirm)

    @server.job()
    async def patient(job: Job) -> str:
        try:
            return str(await job.ask("sure", "Sure?", Confirmation, by="app", timeout=60))
        except Exception as error:
            return error.code

    async with server.jobs as jobs:
        declined, ignored = await waiting(jobs, "confirm"), await waiting(jobs, "patient")
        skip_ahead(server, 61)
        assert await jobs.result(ignored.job_id) == "unanswered"
        await jobs.answer(declined.job_id, {"sure": None})
        assert (await refusal(jobs.result(declined.job_id))).code == "declined"


class Nested(BaseModel):
    delivery: Delivery


async def in_a_step(job: Job) -> None:
    await job.step("ask", job.ask, "sure", "Sure?", Confirmation)


async def not_flat(job: Job) -> None:
    await job.ask("how", "How?", Nested)


class Password(BaseModel):
    password: SecretStr


async def for_a_secret(job: Job) -> None:
    await job.ask("password", "Your password?", Password)


async def under_a_number(job: Job) -> None:
    await job.ask(1, "Sure?", Confirmation)


async def without_a_model(job: Job) -> None:
    await job.ask("sure", "Sure?", bool)


@pytest.mark.parametrize("handler", [in_a_step, not_flat, for_a_secret, under_a_number, without_a_model])
async def test_a_question_that_cannot_be_asked_is_an_error(server, handler):
    server.job()(handler)
    assert (await refusal(result_of(server, handler.__name__))).code == "invalid_question"


async def test_a_model_answers_through_the_tools_but_never_an_approval(server):
    server.job(wait=20)(confirm)
    async with Client(server) as client:
        asked = (await client.call_tool("confirm")).structured_content
        answer = asked["next"]["arguments"] | {"answers": {"sure": {"ok": True}}}
        follow = (await client.call_tool(asked["next"]["tool"], answer)).structured_content["next"]
        assert (await client.call_tool(follow["tool"], follow["arguments"])).structured_content["result"] is True

        approval = (await client.call_tool("confirm", {"by": "app"})).structured_content
        assert approval["questions"]["sure"]["by"] == "app" and "next" not in approval
        for given in ({"ok": True}, None):
            refused = await client.call_tool("job_answer", {"jobId": approval["jobId"], "answers": {"sure": given}})
            assert refused.is_error and refused.structured_content["error"]["code"] == "forbidden"
        await server.jobs.answer(approval["jobId"], {"sure": {"ok": False}})
        assert await server.jobs.result(approval["jobId"]) is False


@pytest.mark.parametrize(("by", "length", "kept"), [("caller", 3, True), ("app", 3, False), ("caller", 99_999, False)])
async def test_a_refused_answer_comes_back_in_the_form_unless_it_is_private_or_huge(server, by, length, kept):
    @server.job()
    async def deliver(job: Job) -> None:
        await job.ask("how", "How?", Delivery, by=by)

    async with server.jobs as jobs:
        job_id = (await waiting(jobs, "deliver")).job_id
        await jobs.answer(job_id, {"how": (values := {"speed": "fast", "code": "x" * length})})
        again = (await jobs.wait(job_id)).questions["how"]
    assert again.message == "How? (The last answer was refused: code: unknown code)"
    assert again.answer_schema["x-form"]["problems"] == {"code": "unknown code"}
    assert again.answer_schema["x-form"].get("values") == (values if kept else None)


async def test_a_decline_ends_ask_all_at_once_and_a_withdrawn_question_can_be_asked_again(server):
    @server.job()
    async def persistent(job: Job) -> str:
        try:
            await job.ask_all({"how": ("How?", Delivery), "sure": ("Sure?", Confirmation)})
        except JobError as error:
            return f"{error.code}, {(await job.ask('how', 'Only how?', Delivery)).speed}"
        return "both"

    async with server.jobs as jobs:
        job_id = (await waiting(jobs, "persistent")).job_id
        assert (await jobs.answer(job_id, {"sure": None})).questions is None
        assert (await jobs.wait(job_id)).questions["how"].message == "Only how?"
        await jobs.answer(job_id, {"how": {"speed": "slow"}})
        assert await jobs.result(job_id) == "declined, slow"

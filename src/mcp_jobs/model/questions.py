"""A question to a job's user, from being asked to being answered, and the check of an answer against its form."""

import secrets
from collections.abc import Mapping
from enum import Enum
from typing import Literal, NamedTuple, NotRequired, TypedDict

from pydantic_core import to_json

from mcp_jobs.model.errors import JobError
from mcp_jobs.model.forms.check import in_lines, meant, problems_with
from mcp_jobs.model.values.answers import SentAnswer
from mcp_jobs.model.wire import Json

Answerer = Literal["caller", "user", "app"]
"""Who answers: whoever calls the tools, which may be a model; a person; or the app's own code and its operator."""

WHERE_A_PERSON_ANSWERS = "in the job's widget, in `mcp-jobs dashboard`, or with `mcp-jobs answer`"


class Asked(NamedTuple):
    message: str
    schema: Json
    by: str
    timeout: float
    group: str | None = None  # shared by the questions of one `ask_all`
    public_key: str | None = None  # if its job knows a secret, which the answer may hold


class OpenQuestion(TypedDict):
    message: str
    schema: Json
    by: str
    expires_at: float
    group: NotRequired[str]
    public_key: NotRequired[str]
    form_token: NotRequired[str]  # the widget gets it where no model reads, and shows by it that a person answers
    in_place: NotRequired[bool]  # its handler waits for it where it is
    job: NotRequired[str]  # on a root: the descendant that asks, and its own key for the question
    key: NotRequired[str]


class Answer(TypedDict, total=False):
    """It has neither a value nor a refusal if its question was withdrawn, which the handler may ask again."""

    value: Json
    repair: str  # for a model that its JSON alone would not bring back
    sealed: str  # the value and its repair, encrypted, if the question has a `public_key`
    by_app: bool  # to a question that no caller may answer
    at: float  # when it was settled, which decides a race with other waits
    refusal: str  # "declined" or "unanswered"


class Dismissal(Enum):
    """The form was closed without an answer. For `Context.elicit`, that differs from declining."""

    DISMISSED = "dismissed"


def withdrawn(questions: Mapping[str, OpenQuestion], answers: Mapping[str, Answer]) -> dict[str, Answer]:
    """`ask_all` raises at one refusal, so nobody need answer the questions that were asked with it."""
    groups = {questions[key].get("group") for key, answer in answers.items() if "refusal" in answer} - {None}
    return {key: Answer() for key, asked in questions.items() if asked.get("group") in groups and key not in answers}


def as_shown(asked: OpenQuestion) -> Json:
    return {
        "message": asked["message"],
        "schema": asked["schema"],
        **({} if asked["by"] == "caller" else {"by": asked["by"]}),
    }


def answer_to(questions: Mapping[str, OpenQuestion], key: str, value: object, *, by: Answerer) -> Answer:
    """None declines. Raises `JobError` unless the question is open, and this is an answer that it takes."""
    if key not in questions:
        hint = f"Its open questions are {', '.join(map(repr, questions))}." if questions else "It asks nothing now."
        raise JobError("invalid_arguments", f"The job has not asked {key[:80]!r}.", hint)
    if questions[key]["by"] == "app" and by != "app":
        message = f"The question {key!r} can be answered only in the app itself."
        raise JobError("forbidden", message, "Tell the user what it asks, and wait for them to answer there.")
    if questions[key]["by"] == "user" and by == "caller":
        hint = f"Tell them what it asks. They can answer {WHERE_A_PERSON_ANSWERS}."
        raise JobError("forbidden", f"Only the user can answer the question {key!r}.", hint)
    if value is Dismissal.DISMISSED:
        return Answer(refusal="unanswered")
    answer = Answer(refusal="declined") if value is None else checked_answer(key, value, questions[key]["schema"])
    if "value" in answer and (public_key := questions[key].get("public_key")):
        from mcp_jobs.model.public_keys import encrypt_for  # most commands start quicker without it

        answer = Answer(value={}, sealed=encrypt_for(public_key, to_json(answer)))
    return answer | {"by_app": True} if questions[key]["by"] == "app" else answer


def checked_answer(key: str, value: object, schema: Json) -> Answer:
    if isinstance(value, dict):
        repair = value.repair if isinstance(value, SentAnswer) else ""
        value = meant(value, schema)
        if not (problems := problems_with(value, schema)):
            return Answer(value=value, repair=repair) if repair else Answer(value=value)
    else:
        problems = {key: "Send an object, with a value for each field."}
    message = f"The answer to {key!r} does not fit its schema.{in_lines(problems)}"
    raise JobError("invalid_arguments", message, "The job is still waiting. Answer again.")


def opened(asked: Asked, now: float, earlier: OpenQuestion | None) -> OpenQuestion:
    expires_at = earlier["expires_at"] if earlier else now + asked.timeout
    question = OpenQuestion(message=asked.message, schema=asked.schema, by=asked.by, expires_at=expires_at)
    if asked.by == "user":
        question["form_token"] = (earlier and earlier.get("form_token")) or secrets.token_hex(16)
    if asked.group is not None:
        question["group"] = asked.group
    if asked.public_key:
        question["public_key"] = asked.public_key
    return question

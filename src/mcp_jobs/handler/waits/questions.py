"""Questions to a job's user: their forms, and the suspension that waits for them."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from mcp_jobs.handler.secrets import Redactor
from mcp_jobs.model.errors import JobError
from mcp_jobs.model.forms.schema import filled_in, form_of, is_flat, with_notes
from mcp_jobs.model.forms.words import rule_of
from mcp_jobs.model.questions import Answer, Asked
from mcp_jobs.model.values.answers import as_model
from mcp_jobs.model.wire import Json

_LONGEST_REASON = 500


class Suspended(BaseException):
    """Unwinds a handler that waits, with its open questions if it has any. `except Exception` lets it by."""

    def __init__(self, questions: dict[str, Asked]) -> None:
        super().__init__(questions)
        self.questions = questions


def answers_to(
    questions: Mapping[str, tuple[str, type[BaseModel]]],
    given: Mapping[str, Answer],
    by: str,
    timeout: float,
    redactor: Redactor,
    event_limit: int,
) -> dict[str, Any]:
    """The answers as models, or `Suspended` with the questions that are still open."""
    answers, still_open = {}, {}
    for key, (message, model) in questions.items():
        if not (isinstance(key, str) and isinstance(model, type) and issubclass(model, BaseModel)):
            hint = 'Write job.ask("key", "The question?", Model), with a pydantic model of the answer.'
            raise JobError("invalid_question", f"The question {key!r} needs a string key and a model.", hint)
        message, answer = redactor.text(message), given.get(key, {})
        if refusal := answer.get("refusal"):
            ending = "was declined" if refusal == "declined" else "was not answered in time"
            raise JobError(refusal, f"The question {message!r} {ending}.", "Start the job again to be asked anew.")
        if "value" not in answer:
            still_open[key] = Asked(message, _form(model, redactor), by, timeout)
            continue
        try:
            answers[key] = as_model(key, answer["value"], answer.get("repair"), model)
        except ValidationError as error:  # a rule of the model's that its schema cannot state
            room = event_limit // (4 * len(questions))  # so that kept values never make the questions too large
            asked = Asked(message, _form(model, redactor), by, timeout)
            still_open[key] = _again(asked, answer["value"], error, redactor, room)
    if still_open:
        group = next(iter(still_open)) if len(still_open) > 1 else None
        raise Suspended({key: asked._replace(group=group) for key, asked in still_open.items()})
    return answers


def _form(model: type[BaseModel], redactor: Redactor) -> Json:
    form: Json = redactor.of_unique().data(form_of(model))
    for name, field in form["properties"].items():
        if field.get("format") == "password":
            hint = "Answers are stored as they are, and a model may read them. Take it as a SecretStr parameter."
            raise JobError("invalid_question", f"{model.__name__}.{name} is a secret, which no form may ask for.", hint)
        if not is_flat(field):
            hint = "Ask with text, numbers, booleans, choices and lists of choices only."
            raise JobError("invalid_question", f"{model.__name__}.{name} cannot be a field of a form.", hint)
    return form


def _again(asked: Asked, values: Json, error: ValidationError, redactor: Redactor, room: int) -> Asked:
    """The question once more, with the reasons, and with the values that everyone who sees the job may see."""
    fields, problems = asked.schema["properties"], dict[str, str]()
    for problem in error.errors():
        name = str(problem["loc"][0]) if problem["loc"] and problem["loc"][0] in fields else ""
        words = problem["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ")
        is_misspelt = name and problem["type"].endswith(("_parsing", "_pattern_mismatch"))
        problems.setdefault(name, rule_of(fields[name]) if is_misspelt else redactor.text(words)[:_LONGEST_REASON])
    sent = to_json(values).decode()
    is_kept = asked.by != "app" and len(sent.encode()) <= room and redactor.text(sent) == sent
    form = with_notes(filled_in(asked.schema, values if is_kept else {}), problems=problems, question=asked.message)
    reasons = "; ".join(f"{name}: {words}" if name else words for name, words in problems.items())
    return asked._replace(message=f"{asked.message} (The last answer was refused: {reasons})", schema=form)

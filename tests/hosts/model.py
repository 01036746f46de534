"""A mock model. It has no memory and no way to the server: each move follows from what the host has just sent."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

DONE = "That is all."
TRIES = 3  # of one call, when the host reports that it failed
HOST_ERROR = re.compile(r"error occurred|timed out|timeout", re.IGNORECASE)
NOTICE = re.compile(r"the job (job_\w+) .*Call job_wait with that jobId")
BACKGROUND_RESULT = re.compile(r"<task-notification>.*?<result>(.*?)</result>", re.DOTALL)  # from Claude Code


class Call(NamedTuple):
    tool: str
    arguments: dict


class Shown(NamedTuple):
    """One request of a host's, in no API's words."""

    prompt: str
    tools: list[str]
    history: list[tuple[Call, str]]


def decide(shown):
    """The next call, or the last words."""
    request = re.search(r"Use (\w+) with (\{.*?\})\. If asked, say (\{.*?\})\.", shown.prompt)
    if not request or not shown.tools:
        return "Nothing to do."  # a host's own errand, such as a title for the chat
    history = [(call, reply) for call, reply in shown.history if call.tool != "ToolSearch"]
    call = follow_up(history, json.loads(request[3])) if history else Call(request[1], json.loads(request[2]))
    if call := call or after_a_notice(shown.prompt, history):
        return as_offered(call, shown)
    return "\n".join([report(history), *BACKGROUND_RESULT.findall(shown.prompt), DONE])


def after_a_notice(prompt, history):
    """The call that a wake's message asks for, once for each message."""
    calls = [Call("job_wait", {"jobId": job_id}) for job_id in NOTICE.findall(prompt)]
    made = sum(call.tool.endswith("job_wait") and "poll" not in call.arguments for call, _ in history)
    return calls[made] if made < len(calls) else None


def follow_up(history, facts):
    last, reply = history[-1]
    if call := advised(reply):
        return Call(call.tool, call.arguments | answers(reply, facts)) if call.tool == "job_answer" else call
    if HOST_ERROR.search(reply) and [call for call, _ in history].count(last) < TRIES:
        return last
    made = [call.tool for call, _ in history]
    if not any(tool.endswith("job_retry") for tool in made):  # it has read what there is, and takes up the offer
        return next((call for _, earlier in history for call in all_advised(earlier) if call.tool == "job_retry"), None)
    return None


def advised(reply):
    return next(all_advised(reply), None)


def all_advised(reply):
    for part in parts(reply):
        if isinstance(part, dict) and isinstance(part.get("next"), dict):
            yield Call(part["next"]["tool"], part["next"]["arguments"])
        if isinstance(part, str):
            for tool, arguments in re.findall(r"call (job_\w+) with (\{[^{}\\]*\})", part, re.IGNORECASE):
                yield Call(tool, json.loads(arguments))


def answers(reply, facts):
    questions = next((part["questions"] for part in parts(reply) if isinstance(part, dict) and "questions" in part), {})
    forms = {key: question["schema"]["properties"] for key, question in questions.items()}
    return {"answers": {key: {name: facts.get(name) for name in form} for key, form in forms.items()}}


def as_offered(call, shown):
    """Hosts put the server's name before a tool's, and one lists a tool only once it has been searched for."""
    for name in shown.tools:
        if re.search(rf"(^|[_.-]){call.tool}$", name):
            return Call(name, call.arguments)
    search = Call("ToolSearch", {"query": call.tool, "max_results": 5})
    searches = [reply for call, reply in shown.history if call == search]
    if "ToolSearch" in shown.tools and all("still connecting" in reply for reply in searches):
        return search
    return f"I was offered no tool called {call.tool}."


def report(history):
    """The pages that it read, joined, and the last reply unless that is one of them."""
    pages = [page_in(reply) for call, reply in history if call.tool.endswith("job_result")]
    return "".join(pages) + ("" if history[-1][0].tool.endswith("job_result") else history[-1][1])


def page_in(reply):
    for part in parts(reply):
        if isinstance(part, dict) and "page" in part and "text" in part:
            return part["text"]
        if isinstance(part, str) and (page := re.search(r"^Page \d+ of .*\n(.*)", part, re.MULTILINE)):
            return page[1]
    return reply


def parts(value):
    """A reply and all that is inside it, as hosts wrap a reply in JSON, and JSON in words."""
    yield value
    if isinstance(value, str):
        for start in re.finditer(r"(^|(?<=response: ))[\[{]", value, re.MULTILINE):
            with suppress(ValueError):
                yield from parts(json.JSONDecoder().raw_decode(value, start.start())[0])
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts(item)

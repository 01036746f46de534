"""Compares what each side got in the wrapped run of a script with what it got in the bare one."""

import re

from tests.laws.transparency.wire import parse, same, write

RELATED_TASK = "io.modelcontextprotocol/related-task"
OUR_WORDS = re.compile(r"Job job_\w+ |Page \d+ of \d+ of |Wait, and do not|Job play ")
OUR_NOTIFICATIONS = ("notifications/job/", "notifications/system/", "notifications/tasks/status")


def differences(script, bare, wrapped, heard_bare, heard_wrapped):
    """One line for each."""
    yield from _compare("the server heard", _heard(script, heard_bare), _heard(script, heard_wrapped))
    yield from _compare("the host was asked", bare.requests, wrapped.requests)
    is_job = script.way in ("job", "task")
    yield from _compare("the host was notified", *(_notifications(told, is_job) for told in (bare, wrapped)))
    if not bare.replies:
        if "has exited" not in write(wrapped.replies[-1]):
            yield f"the server's death was told as {write(wrapped.replies[-1])[:300]}"
    elif script.way == "job":
        yield from _of_job(bare.replies[0], [reply["result"] for reply in wrapped.replies[1:]])
    else:
        yield from _compare("the reply", bare.replies[0], _without_task(wrapped.replies[-1]))


def of_handshake(bare, wrapped):
    """`wrap` may only add: to the capabilities, and to the tools."""
    theirs, ours = bare.greeting["result"], wrapped.greeting["result"]
    yield from _compare(
        "the greeting", theirs, ours | {"capabilities": _within(theirs["capabilities"], ours["capabilities"])}
    )
    theirs, ours = bare.tools["result"], wrapped.tools["result"]
    own = [{name: value for name, value in tool.items() if name != "execution"} for tool in ours["tools"]]
    yield from _compare(
        "the tools", theirs, ours | {"tools": [tool for tool in own if not tool["name"].startswith("job_")]}
    )


def _within(theirs, ours):
    if not (isinstance(theirs, dict) and isinstance(ours, dict)):
        return ours
    return {name: _within(value, ours[name]) for name, value in theirs.items() if name in ours}


def _compare(what, bare, wrapped):
    if not same(bare, wrapped):
        one, other = write(bare), write(wrapped)
        start = max(0, next((i for i, pair in enumerate(zip(one, other, strict=False)) if len({*pair}) > 1), 0) - 80)
        yield f"{what}: bare {one[start : start + 300]!a}, wrapped {other[start : start + 300]!a}"


def _heard(script, lines):
    """A request's id may change, and `wrap` itself serves a task of 2025. A death brings a handshake on either side."""
    kept = []
    for message in map(parse, lines):
        if message.get("method") in ("initialize", "server/discover", "notifications/initialized", "tools/list"):
            continue
        if "method" in message:
            message.pop("id", None)
            if script.way == "task":
                message.get("params", {}).pop("task", None)
        kept.append(message)
    return kept


def _notifications(told, is_job):
    """A call that has been answered with a job has no progress of its own any more."""
    dropped = (*OUR_NOTIFICATIONS, "notifications/progress") if is_job else ()
    late = OUR_NOTIFICATIONS  # of an earlier script's job
    return [message for message in told.notifications if not message["method"].startswith((*dropped, *late))]


def _without_task(reply):
    if RELATED_TASK not in (meta := reply.get("result", {}).get("_meta", {})):
        return reply
    meta = {name: value for name, value in meta.items() if name != RELATED_TASK}
    rest = {name: value for name, value in reply["result"].items() if name != "_meta"}
    return {"result": rest | ({"_meta": meta} if meta else {})}


def _of_job(bare, results):
    blocks = [block for result in results for block in result["content"] if not OUR_WORDS.match(block.get("text", ""))]
    if "error" in bare:
        yield from _compare("the error", bare["error"], parse("".join(block["text"] for block in blocks)))
    else:
        yield from _of_blocks(bare["result"]["content"], blocks)
        yield from _of_structured_data(bare["result"], results)
        said = "".join(block.get("text", "") for result in results for block in result["content"])
        said += "".join(write(result["structuredContent"]) for result in results)
        for block in bare["result"]["content"]:
            if (data := block.get("data") or block.get("resource", {}).get("blob")) and data in said:
                yield f"a block of the type {block['type']} was also sent as text"
    yield from _compare(
        "isError", "error" in bare or bare["result"].get("isError", False), results[-1].get("isError", False)
    )


def _of_blocks(bare, wrapped):
    """A text that is longer than a page comes in pieces, in which half an emoji is replaced."""
    rest = iter(wrapped)
    for block in bare:
        got, whole = next(rest, None), _text(block)
        if got is not None and len(_text(got)) < len(whole):
            text = _text(got)
            while len(text) < len(whole) and (piece := next(rest, None)):
                text += _text(piece)
            yield from _compare("a text in pieces", _well_formed(whole), text)
            block, got = _with_no_text(block), _with_no_text(got)
        yield from _compare("a block", block, got)
    yield from _compare("further blocks", [], [*rest])


def _of_structured_data(bare, results):
    """In pages it is JSON that any reader can take, so there a number that a float cannot hold may be changed."""
    if "structuredContent" not in bare:
        return
    theirs, last = bare["structuredContent"], results[-1]["structuredContent"]
    if "pages" not in last:
        yield from _compare("the structured data", theirs, last.get("result"))
        return
    paged = parse("".join(result["structuredContent"].get("text", "") for result in results))
    yield from _compare("the structured data's text", _well_formed(theirs["log"]), paged["log"])
    yield from _compare("the structured data's names", sorted(theirs), sorted(paged))


def _text(block):
    return block.get("text") or block.get("resource", {}).get("text") or ""


def _with_no_text(block):
    return block | ({"text": ""} if "text" in block else {"resource": block.get("resource", {}) | {"text": ""}})


def _well_formed(text):
    return re.sub("[\ud800-\udfff]", "\ufffd", text)

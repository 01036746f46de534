"""A real `wrap` answers every request, whatever type either side gives to any field of a message."""

import asyncio
import copy
import os
import random
import sys

import pytest

from tests.wrap.conftest import hosts  # noqa: F401
from tests.wrap.host import CAPABILITIES, PREFIX

# It sends what a request's field `says` holds, and then answers with its field `answer`.
MIRROR = """
import json, sys
for request in map(json.loads, sys.stdin):
    if "id" in request and "method" in request:
        for said in [*request.get("says", ()), request.get("answer", {"result": {}}) | {"id": request["id"]}]:
            print(json.dumps({"jsonrpc": "2.0", **said}), flush=True)
"""
WRONG = [None, True, 0, -1, 1.5, "", "x", "\ud800", [], [None], [[]], [{}], {}, {"x": None}]
JOB = "job_" + "a" * 26
CLIENT = {"protocolVersion": "2025-11-25", "capabilities": CAPABILITIES, "clientInfo": {"name": "a", "version": "1"}}
ENVELOPE = {"protocolVersion": "2026-07-28", "clientCapabilities": CAPABILITIES, "clientInfo": CLIENT["clientInfo"]}
META = {"progressToken": 1, "mcp-jobs/wait": 5, "threadId": "a"}
OFFERS = {"tools": {}, "resources": {"subscribe": True}, "tasks": {"requests": {"tools": {}}}, "extensions": {"a": {}}}
TOOL = {
    "name": "work",
    "inputSchema": {"type": "object", "properties": {"a": {"format": "password"}}},
    "outputSchema": {"type": "object", "properties": {"a": {"$ref": "#/properties/b"}}},
    "annotations": {"readOnlyHint": True},
    "execution": {"taskSupport": "optional"},
    "_meta": {"ui": {"visibility": ["model"]}},
}
EXCHANGES = [
    ("initialize", CLIENT, {"protocolVersion": "2025-11-25", "capabilities": OFFERS, "serverInfo": {"name": "a"}}),
    ("server/discover", {}, {"supportedVersions": ["2026-07-28"], "capabilities": OFFERS}),
    ("tools/list", {"cursor": "a"}, {"tools": [TOOL], "nextCursor": "b"}),
    ("tools/call", {"name": "work", "arguments": {"a": 1}}, {"content": [{"type": "text", "text": "a"}]}),
    ("tools/call", {"name": "job_wait", "arguments": {"jobId": JOB}}, {}),
    ("resources/subscribe", {"uri": "a:b"}, {}),
    ("resources/read", {"uri": f"job://{JOB}"}, {"contents": []}),
    ("logging/setLevel", {"level": "info"}, {}),
    ("tasks/get", {"taskId": JOB}, {}),
    ("tasks/list", {"cursor": "a"}, {"tasks": []}),
    ("events/poll", {"name": "job.failed", "arguments": {"jobId": JOB}}, {}),
    ("subscriptions/listen", {"notifications": {"resourceSubscriptions": ["a:b"], "taskIds": ["a"]}}, {}),
]
SAID = [
    {"method": "notifications/progress", "params": {"progressToken": 1, "progress": 1, "total": 2}},
    {"method": "notifications/message", "params": {"level": "info", "_meta": {f"{PREFIX}subscriptionId": 1}}},
    {"method": "notifications/cancelled", "params": {"requestId": 1}},
]


def with_a_wrong_type(dice, value):
    """A copy in which one part, at any depth, is something else."""
    if not (value and isinstance(value, dict | list)) or dice.random() < 0.25:
        return dice.choice(WRONG)
    changed, place = copy.copy(value), dice.choice([*value] if isinstance(value, dict) else range(len(value)))
    changed[place] = with_a_wrong_type(dice, value[place])
    return changed


@pytest.mark.slow
@pytest.mark.parametrize("era", ["legacy", "modern"])
async def test_no_field_of_a_wrong_type_leaves_a_request_unanswered(hosts, tmp_path, era):  # noqa: F811
    host, dice = await hosts(era, [sys.executable, "-S", "-c", MIRROR], greets=False), random.Random(33)
    meta = META | {PREFIX + name: value for name, value in ENVELOPE.items() if era == "modern"}
    for number in range(100 * int(os.environ.get("FUZZ_TIMES", "1"))):
        method, params, result = dice.choice(EXCHANGES)
        said = dice.choice(SAID)
        parts = {"params": params | {"_meta": meta}, "result": result, "said": said["params"]}
        name = dice.choice([*parts])
        parts[name] = with_a_wrong_type(dice, parts[name])
        fields = {"params": parts["params"], "answer": {"result": parts["result"]}}
        answer = host.answer_to(id=number, method=method, says=[said | {"params": parts["said"]}], **fields)
        done, _ = await asyncio.wait([answer], timeout=20)
        log = (tmp_path / "log").read_text()
        assert done and "Traceback" not in log and answer.result().get("id") == number, f"{method} {parts!a}\n{log}"

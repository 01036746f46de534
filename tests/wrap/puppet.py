"""A server with no SDK, which starts at once and does as its tools' arguments say. `puppet.py ERA NOTES`"""

import itertools
import json
import os
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

ERA, NOTES = sys.argv[1:3]
PREFIX = "io.modelcontextprotocol/"
CAPABILITIES = {"tools": {"listChanged": True}, "resources": {"subscribe": True}, "logging": {}}
CAPABILITIES |= json.loads(os.environ.get("PUPPET_OFFERS", "{}"))
INFO = {"name": "puppet", "version": "1"}
TREE = {"type": "object", "properties": {"n": {"type": "integer"}, "m": {"$ref": "#/properties/n"}}, "required": ["n"]}
TOOLS = [
    {"name": "act"},
    {"name": "look", "annotations": {"readOnlyHint": True}},
    {"name": "typed", "outputSchema": TREE},
    {"name": "viewed", "_meta": {"ui": {"resourceUri": "ui://puppet/view"}}},
    *({"name": name, "description": "The puppet's own."} for name in sys.argv[3:]),
]
TOOLS = [tool | {"inputSchema": {"type": "object"}} for tool in TOOLS]
writing, numbers, replies, streams = threading.Lock(), itertools.count(1000), {}, {}


def write(line):
    with writing:
        sys.stdout.buffer.write(line + b"\n")
        sys.stdout.buffer.flush()


def send(**message):
    write(json.dumps({"jsonrpc": "2.0", **message}).encode())


def note(line):
    with Path(NOTES).open("a") as notes:
        notes.write(f"{line}\n")


def tell(method, params):
    if ERA != "modern" or method in ("notifications/message", "notifications/progress"):
        send(method=method, params=params)
        return
    for number, wanted in [*streams.items()]:
        if params.get("uri") in wanted.get("resourceSubscriptions", ()) or wanted.get("toolsListChanged", 0) > len(
            params
        ):
            send(method=method, params=params | {"_meta": {f"{PREFIX}subscriptionId": number}})


def act(number, params):
    """`script` is a list of [verb, ...]. The result's text is what was answered meanwhile."""
    answers = []
    note(f"call {os.getpid()}")
    for verb, *given in params.get("arguments", {}).get("script", ()):
        match verb:
            case "gate":
                while not Path(given[0]).exists():
                    time.sleep(0.01)
            case "progress":
                token = params["_meta"]["progressToken"]
                tell("notifications/progress", {"progressToken": token, "progress": given[0], "total": 10})
            case "tell":
                tell(*given)
            case "ask" if ERA == "modern":
                if "q" not in params.get("inputResponses", {}):
                    asking = {"q": {"method": given[0], "params": given[1]}}
                    return {"resultType": "input_required", "inputRequests": asking, "requestState": "kept"}
                answers += [params["inputResponses"]["q"]] if params["requestState"] == "kept" else []
            case "ask":
                replies[str(asked := next(numbers))] = queue.SimpleQueue()
                send(id=asked, method=given[0], params=given[1])
                answers.append(replies[str(asked)].get())
            case "stderr":
                print(given[0], file=sys.stderr, flush=True)
            case "print":
                write(bytes.fromhex(given[0]).replace(b"$ID", json.dumps(number).encode()))
            case "list":
                TOOLS[2:] = json.loads(given[0])
            case "die once" if not Path(given[0]).exists():
                Path(given[0]).touch()
                os._exit(3)
            case "leave a child":
                waits = f"import os, time\nwhile not os.path.exists({given[0]!r}): time.sleep(0.05)"
                subprocess.Popen([sys.executable, "-Sc", f"import signal; signal.alarm(60)\n{waits}"])
            case "pid":
                answers.append(os.getpid())
            case "params":
                answers.append({name: value for name, value in params.items() if name != "arguments"})
            case "environment":
                answers.append(os.environ.get(given[0]))
            case "fill":
                answers.append("x" * given[0])
            case "return":
                return given[0]
            case "stay silent":
                return None
    return {"content": [{"type": "text", "text": json.dumps(answers)}]}


def answer(number, method, params):
    match method:
        case "initialize" if ERA != "modern":
            note("handshake")
            return {"protocolVersion": params["protocolVersion"], "capabilities": CAPABILITIES, "serverInfo": INFO}
        case "server/discover" if ERA == "modern":
            return {
                "supportedVersions": ["2026-07-28"],
                "capabilities": CAPABILITIES,
                "_meta": {f"{PREFIX}serverInfo": INFO},
            }
        case "server/discover" if ERA == "fragile":
            os._exit(1)
        case "server/discover" if ERA == "deaf":
            return None
        case "tools/list":
            page = "cursor" in params
            tools = TOOLS[2:] if page else TOOLS[:2]
            return {"tools": tools} | ({} if page else {"nextCursor": os.environ.get("PUPPET_CURSOR", "1")})
        case "tools/call":
            return act(number, params)
        case "subscriptions/listen":
            streams[number] = params["notifications"]
            stamp = {f"{PREFIX}subscriptionId": number}
            return send(method="notifications/subscriptions/acknowledged", params=params | {"_meta": stamp})
        case "resources/subscribe" | "resources/unsubscribe" | "logging/setLevel":
            note(f"{method} {params.get('uri') or params['level']}")
            return {}
        case "tasks/get" if ERA == "modern":
            said = json.dumps(f"done by {params['taskId']}")
            return {"status": "completed", "result": {"content": [{"type": "text", "text": said}]}}
        case _ if method in os.environ.get("PUPPET_ECHOES", "").split():
            return {"heard": params, "tasks": [{"taskId": "its own"}]}
    return send(id=number, error={"code": -32601, "message": "Method not found"})


def serve(message):
    if (result := answer(message["id"], message["method"], message.get("params", {}))) is not None:
        send(id=message["id"], result={"resultType": "complete"} | result if ERA == "modern" else result)


note(f"start {os.getpid()}")
for message in map(json.loads, sys.stdin):
    if "method" not in message:
        replies.get(str(message["id"]), queue.SimpleQueue()).put(message.get("result") or message.get("error"))
    elif "id" in message:
        threading.Thread(target=serve, args=[message], daemon=True).start()
    else:
        note(message["method"])

"""A server with no SDK that plays scripts: `server.py ERA PLAYS HEARD`. It appends each line that it gets to HEARD."""

import os
import sys
from pathlib import Path

from wire import line_of, parse

ERA, PLAYS, HEARD = sys.argv[1], parse(Path(sys.argv[2]).read_bytes()), Path(sys.argv[3]).open("ab", buffering=0)  # noqa: SIM115
CAPABILITIES = {"tools": {}, "prompts": {}, "resources": {}, "logging": {}, "experimental": {"vendor/x": {"n": 1}}}
TOOLS = [{"name": "play", "inputSchema": {"type": "object"}, "vendorField": [1]}]
COMPLETE = {"resultType": "complete"} if ERA == "modern" else {}


def say(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def hear():
    if not (line := sys.stdin.buffer.readline()):
        sys.exit()
    HEARD.write(line)
    return parse(line)


def play(request):
    """In 2026 a request for input ends the answer, and the call's repeat goes on from its `requestState`."""
    number, params = request["id"], request["params"]
    moves = PLAYS[(params.get("arguments") or params)["script"]]
    for place in range(int(params.get("requestState", 0)), len(moves)):
        match moves[place]:
            case ["wait"]:
                while hear().get("method") != "test/go":
                    pass
            case ["print", text]:
                say(text.encode("latin-1"))
            case ["progress", fields]:
                token = params["_meta"]["progressToken"]
                say(line_of(method="notifications/progress", params={"progressToken": token, **fields}))
            case ["tell", method, fields]:
                say(line_of(method=method, params=fields))
            case ["ask", key, method, fields] if ERA == "modern":
                asking = {"inputRequests": {str(key): {"method": method, "params": fields}}}
                state = {"resultType": "input_required", "requestState": str(place + 1)}
                say(line_of(id=number, result=state | asking))
                return
            case ["ask", key, method, fields]:
                say(line_of(id=key, method=method, params=fields))
                while "method" in hear():
                    pass
            case ["die"]:
                os._exit(3)
            case ["answer", body]:
                say(line_of(id=number, **body))


while True:
    match message := hear():
        case {"method": "initialize", "id": number, "params": params}:
            greeting = {"protocolVersion": params["protocolVersion"], "serverInfo": {"name": "player", "version": "1"}}
            say(line_of(id=number, result=greeting | {"capabilities": CAPABILITIES, "vendorField": 1}))
        case {"method": "server/discover", "id": number}:
            say(
                line_of(
                    id=number, result=COMPLETE | {"supportedVersions": ["2026-07-28"], "capabilities": CAPABILITIES}
                )
            )
        case {"method": "tools/list", "id": number}:
            say(line_of(id=number, result=COMPLETE | {"tools": TOOLS}))
        case {"method": "test/sync", "id": number}:
            say(line_of(id=number, result=COMPLETE))
        case {"method": _, "id": _}:
            play(message)

"""Seeded scripts. One is a request of the host's, and all that the server does about it."""

import base64
import random
from dataclasses import dataclass

from tests.laws.transparency.wire import Literal

NUMBERS = [
    "0",
    "-1",
    "1.5",
    "1.10",
    "2E+3",
    "1e400",
    "-1e-400",
    "9007199254740993",
    "0.1234567890123456789012",
    "7" * 5000,
]
TEXTS = [
    "",
    "plain",
    "Grüße 🎁",
    "half \ud83c",
    "\udf81 half",
    "line\nline\r\n",
    "\0\x1b[31m",
    "\u2028",
    '{"a": 1}',
    "$ID",
]
NOISE = [
    "Listening…\n",
    "\xff\xfe\n",
    "\n",
    "50%\r",
    "{ not json ",
    '{"level": "info"}\n',
    '{"id": 1}',
    "[1, 2]\n",
    "\x1b[2K",
]
METHODS = ["prompts/get", "resources/read", "resources/list", "completion/complete", "vendor/anything", "ping"]
NOTIFICATIONS = ["notifications/message", "notifications/resources/updated", "notifications/vendor/news"]
FORM = {"type": "object", "properties": {"sure": {"type": "boolean", "title": "Sure?"}}, "required": ["sure"]}


@dataclass
class Script:
    name: str
    way: str
    """`quick`, or for a slow call `job`, `task` or `held`."""
    method: str
    params: dict
    moves: list
    answers: list
    """The host's, to the server's requests."""
    notification: dict | None
    """One that the host sends first."""


class Writer:
    def __init__(self, seed, era):
        self._dice, self._era, self._name = random.Random(seed), era, f"script {seed}"

    def script(self, *, may_be_held):
        dice = self._dice
        way = "held" if may_be_held and dice.random() < 0.04 else dice.choice(["quick", "job", "task"])
        method = dice.choice(METHODS) if way == "quick" and dice.random() < 0.4 else "tools/call"
        meta = self._unknown_fields("vendor/") | self._some({"progressToken": dice.choice([1, "1", "token"])})
        given = {"script": self._name, **self._unknown_fields()}
        params = {"name": "play", "arguments": given} if method == "tools/call" else given | self._some({"cursor": ""})
        moves = [self._move(method, "progressToken" in meta) for _ in range(dice.randrange(4))]
        moves += [["print", self._noise()]] if dice.random() < 0.2 else []
        moves = [*([] if way == "quick" else [["wait"]]), *moves, self._end(method)]
        answers = [self._answer_to(move[2]) for move in moves if move[0] == "ask"]
        notification = self._some({"script": self._name, "data": self._anything()}) or None
        return Script(self._name, way, method, params | {"_meta": meta}, moves, answers, notification)

    def _some(self, fields, chance=0.5):
        return fields if self._dice.random() < chance else {}

    def _anything(self, depth=0):
        dice, roll = self._dice, self._dice.random()
        if depth < 3 and roll < 0.2:
            return [self._anything(depth + 1) for _ in range(dice.randrange(3))]
        if depth < 3 and roll < 0.4:
            return {dice.choice([*TEXTS, "result"]): self._anything(depth + 1) for _ in range(dice.randrange(3))}
        return dice.choice([None, True, False, dice.choice(TEXTS), Literal(dice.choice(NUMBERS))])

    def _unknown_fields(self, prefix=""):
        return {f"{prefix}unknown{number}": self._anything() for number in range(self._dice.choice([0, 0, 1, 2]))}

    def _text(self):
        dice = self._dice
        lines = dice.choice([0, 0, 0, 0, 0, 150, 2500])  # more than a snapshot holds, and more than a page
        return "".join(f"PASSED test_{number} é\n" for number in range(lines)) + dice.choice(TEXTS)

    def _noise(self):
        return self._dice.choice(NOISE).encode(errors="replace").decode("latin-1").replace("Ã¿Ã¾", "\xff\xfe")

    def _block(self):
        dice = self._dice
        data = base64.b64encode(dice.randbytes(dice.choice([60, 60, 30_000]))).decode()
        block = dice.choice(
            [
                *({"type": "text", "text": self._text()} for _ in range(3)),
                {"type": "image", "mimeType": "image/png", "data": data},
                {"type": "audio", "mimeType": "audio/wav", "data": data},
                {"type": "resource_link", "uri": "file:///a b", "name": dice.choice(TEXTS)},
                {"type": "resource", "resource": {"uri": "notes://1", "text": self._text()}},
                {"type": "resource", "resource": {"uri": "notes://2", "mimeType": "application/pdf", "blob": data}},
                {"type": "video", "data": data},
            ]
        )
        block |= self._some({"annotations": {"audience": ["user"], "priority": Literal("0.50")}}, 0.2)
        return block | self._some({"_meta": {"vendor/x": self._anything()}}, 0.2) | self._some(self._unknown_fields())

    def _move(self, method, has_token):
        dice, roll = self._dice, self._dice.random()
        if roll < 0.25 and has_token:
            return [
                "progress",
                {"progress": Literal(dice.choice(NUMBERS)), **self._some({"message": self._anything()})},
            ]
        if roll < 0.5 and (self._era == "legacy" or method == "tools/call"):
            asked, params = dice.choice(
                [
                    ("elicitation/create", {"message": dice.choice(TEXTS), "requestedSchema": FORM}),
                    ("elicitation/create", {"mode": "url", "message": "Sign in.", "url": "https://example.com"}),
                    ("sampling/createMessage", {"messages": [], "maxTokens": 5}),
                    ("roots/list", {}),
                    ("ping" if self._era == "legacy" else "vendor/question", {}),
                ]
            )
            return ["ask", dice.choice([0, 1, 2, "q"]), asked, params | self._unknown_fields()]
        if roll < 0.65:
            return ["print", self._noise()]
        return ["tell", dice.choice(NOTIFICATIONS), {"level": "info", "data": self._anything()}]

    def _answer_to(self, method):
        if self._era == "legacy" and self._dice.random() < 0.2:
            return {"error": {"code": -1, "message": "The user said no.", "data": self._anything()}}
        form = {"action": "accept", "content": {"sure": True}} if method == "elicitation/create" else {}
        return {"result": form | self._unknown_fields()}

    def _end(self, method):
        dice, roll = self._dice, self._dice.random()
        if roll < 0.04:
            return ["die"]
        if roll < 0.2:
            error = {"code": dice.choice([-32042, -32603, 7]), "message": self._text()}
            return ["answer", {"error": error | self._some({"data": self._anything()})}]
        result = {"resultType": "complete"} if self._era == "modern" else {}
        result |= self._unknown_fields() | self._some({"_meta": {"vendor/x": self._anything()}}, 0.3)
        if method == "tools/call":
            result["content"] = [self._block() for _ in range(dice.choice([0, 1, 1, 2, 4]))]
            result |= self._some({"isError": dice.random() < 0.6})
            result |= self._some({"structuredContent": {"rows": self._anything(), "log": self._text()}}, 0.4)
        return ["answer", {"result": result}]

"""Made-up services, so that the examples run with no account anywhere. Nothing here is meant to be copied.

One loopback web server plays a research API, a rate-limited catalogue, a code reviewer, a CI system and a hosting
platform.
"""

import json
import math
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

PAGE_SIZE = 250


class Services(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, research_seconds=6.0, items=5000, requests_per_pause=2000):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.research_seconds, self.items, self.requests_per_pause = research_seconds, items, requests_per_pause
        self.studies, self.builds = {}, {}
        self.notes = {}
        self.traffic = {"v1": 100}
        self.lock = threading.Lock()
        self._requests, self._paused_until = 0, 0.0

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def answer(self, method, path, headers, body):
        """The status and the JSON of a response."""
        match method, path.strip("/").split("/"):
            case _, ["studies", *_] if not headers.get("Authorization", "").startswith("Bearer made-up"):
                return 401, {}
            case "POST", ["studies"]:  # the id is the start time, so a study outlives this process
                return 200, {"id": self.studies.setdefault(headers["Idempotency-Key"], str(time.time()))}
            case "GET", ["studies", study]:
                done = min(100, int(100 * (time.time() - float(study)) / self.research_seconds))
                noted = "".join(f" As asked: {note}" for note in self.notes.get(study, ()))
                report = f"Made-up findings of study {study}.{noted}"
                draft = report[: len(report) * done // 100]
                return 200, {"percent": done, "draft": draft, "report": report if done == 100 else None}
            case "PUT", ["studies", study, "notes"]:
                self.notes[study] = body
                return 200, {}
            case "GET", ["pages" | "items", _] if (wait := self._pause()) > 0:
                return 429, {"retryAfter": math.ceil(wait)}
            case "GET", ["pages", page]:
                first, end = int(page) * PAGE_SIZE, (int(page) + 1) * PAGE_SIZE
                return 200, {"ids": [*range(first, min(end, self.items))], "more": end < self.items}
            case "GET", ["items", item]:
                return (410, {}) if int(item) % 97 == 96 else (200, {"stock": int(item) % 10})
            case "POST", ["reviews"]:
                return 200, {"findings": ["A made-up finding."] if "7" in body["path"] else []}
            case "POST", ["builds"]:
                if self.builds.setdefault(headers["Idempotency-Key"], body) is body:
                    threading.Thread(target=self._report_build, args=(body["callback"],), daemon=True).start()
                return 200, {}
            case "GET", ["traffic"]:
                return 200, self.traffic
            case "PUT", ["traffic"]:
                self.traffic = body
                return 200, body
        return 404, {}

    def _report_build(self, callback):
        """As a CI system does: at each change, and again until the callback is taken."""
        for status in ("queued", "running", "passed"):
            request = urllib.request.Request(callback, json.dumps({"status": status}).encode())
            for _ in range(600):
                with suppress(OSError, HTTPException), urllib.request.urlopen(request):
                    break
                time.sleep(0.1)
            time.sleep(0.3)

    def _pause(self):
        if time.monotonic() >= self._paused_until:
            self._requests += 1
            if self._requests % self.requests_per_pause == 0:
                self._paused_until = time.monotonic() + 1
        return self._paused_until - time.monotonic()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # one packet for each response

    def respond(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        with self.server.lock:
            status, data = self.server.answer(self.command, self.path, self.headers, body)
        encoded = json.dumps(data).encode()
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(encoded)))
        if status == 429:
            self.send_header("Retry-After", str(data["retryAfter"]))
        self.end_headers()
        self.wfile.write(encoded)

    do_GET = do_POST = do_PUT = respond


def sign_in():
    """The auth arguments of a server on which the bearer token `made-up-NAME` signs in as NAME."""

    class Tokens:
        async def verify_token(self, token):
            name = token.removeprefix("made-up-")
            return AccessToken(token=token, client_id="example", subject=name, scopes=[]) if name != token else None

    return {"token_verifier": Tokens(), "auth": AuthSettings(issuer_url="http://127.0.0.1", resource_server_url=None)}

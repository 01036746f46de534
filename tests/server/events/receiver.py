"""A webhook receiver on loopback that a test can stop, stall and script."""

import asyncio
import base64
import json
import secrets
import socket
from dataclasses import dataclass

import anyio
import h11
from standardwebhooks import Webhook


def new_secret():
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


@dataclass
class Received:
    target: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def verified(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


class Receiver:
    """`respond(received)` gives a status, (status, headers, body), raw bytes, or None to hang up."""

    def __init__(self, respond=None, tls=None):
        self.respond = respond or self.accept
        self.echo = True
        self.requests = []
        self._tls = tls
        self._handlers = set()
        # Keeps the port ours while the receiver is down.
        self._reserved = self._bind(0)
        self.port = self._reserved.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/hook"

    @staticmethod
    def _bind(port):
        bound = socket.socket()
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(("127.0.0.1", port))
        return bound

    async def accept(self, received):
        return 200

    @property
    def deliveries(self):
        return [request for request in self.requests if request.body and "eventId" in request.json]

    @property
    def occurrences(self):
        return [delivery.json for delivery in self.deliveries]

    def controls(self, kind):
        return [request for request in self.requests if request.json.get("type") == kind]

    async def start(self):
        self._server = await asyncio.start_server(self._serve, sock=self._bind(self.port), ssl=self._tls)

    async def stop(self):
        self._server.close()
        for handler in self._handlers:
            handler.cancel()
        await asyncio.gather(*self._handlers, return_exceptions=True)

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        with anyio.CancelScope(shield=True):
            await self.stop()
        self._reserved.close()

    async def _serve(self, reader, writer):
        self._handlers.add(asyncio.current_task())
        try:
            while received := await self._read(reader):
                self.requests.append(received)
                if self.echo and received.body and received.json.get("type") == "verification":
                    answer = 200, {}, json.dumps({"challenge": received.json["challenge"]}).encode()
                elif (answer := await self.respond(received)) is None:
                    return
                writer.write(self._encode(answer))
                await writer.drain()
        except (ConnectionError, h11.RemoteProtocolError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    @staticmethod
    async def _read(reader):
        parser, request, body = h11.Connection(h11.SERVER), None, b""
        while not isinstance(event := parser.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                parser.receive_data(await reader.read(65536))
            elif isinstance(event, h11.Request):
                request = event
            elif isinstance(event, h11.Data):
                body += event.data
            else:
                return None
        return Received(request.target.decode(), {k.decode(): v.decode() for k, v in request.headers}, body)

    @staticmethod
    def _encode(answer):
        if isinstance(answer, bytes):
            return answer
        status, headers, body = (answer, {}, b"") if isinstance(answer, int) else answer
        lines = "".join(f"{name}: {value}\r\n" for name, value in {"Content-Length": len(body), **headers}.items())
        return f"HTTP/1.1 {status} Answer\r\n{lines}\r\n".encode() + body


def always(answer):
    async def respond(received):
        return answer

    return respond


async def hang(received):
    await anyio.sleep_forever()

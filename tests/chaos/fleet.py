"""The processes of a run, and the services beneath them."""

import asyncio
import gc
import multiprocessing
import os
import signal
import socket
import threading
from contextlib import ExitStack, suppress

from tests.chaos import app
from tests.support.processes import free_port
from tests.support.services import Postgres, Redis
from tests.support.waiting import until

SERVERS = 3
WORKERS = [("threads", 40), ("threads", 40), ("prefork", 2)]  # a Celery pool, and its slots
PATIENCE = 60

# Each process is forked from one that has only done the imports, which saves over a second of CPU for each restart.
FORKS = multiprocessing.get_context("forkserver")
IMPORTS = ["tests.chaos.fleet", "jsonschema", "uvicorn.protocols.http.auto", "uvicorn.lifespan.on", "httpcore2", "h11"]
IMPORTS += ["psycopg", "celery.bin.celery", "celery.apps.worker", "kombu.transport.redis"]


def collect_less_garbage():
    """A young process collects often, and a forked one copies each page that it looks at."""
    gc.freeze()
    gc.set_threshold(20_000)


def _live(log, target, settings):
    os.setpgid(0, 0)
    collect_less_garbage()
    with log.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    threading.Thread(target=_die_with_the_run, daemon=True).start()
    target(**settings)


def _die_with_the_run():
    multiprocessing.parent_process().join()
    os.killpg(0, signal.SIGKILL)


class Member:
    """A server or a worker, in a process group of its own with its children."""

    def __init__(self, name, target, **settings):
        self.name = name
        self.port = settings.get("port")
        self.process = None
        self._log = settings["folder"] / f"{name}.log"
        self._log.touch()
        self._arguments = self._log, target, settings

    async def start(self):
        self._fork()
        await until(self._is_up, PATIENCE)

    def _fork(self):
        self._logged_before = self._log.stat().st_size
        self.process = FORKS.Process(target=_live, args=self._arguments)
        self.process.start()

    def _is_up(self):
        if not self.process.is_alive():
            if b"cannot be reached" not in self._log.read_bytes()[self._logged_before :]:
                raise RuntimeError(f"{self.name} did not start: see {self._log}")
            self._fork()  # another fault has the database, and a server does not start without it
            return False
        if self.port is None:
            return os.getpgid(self.process.pid) == self.process.pid
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def signal_all(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    async def stop(self):
        self.process.terminate()
        try:
            await until(lambda: not self.process.is_alive(), PATIENCE)
        except TimeoutError:
            raise RuntimeError(f"{self.name} is still there {PATIENCE} s after SIGTERM") from None

    def kill(self):
        if self.process and self.process.is_alive():
            self.signal_all(signal.SIGKILL)
            self.process.kill()
            self.process.join()


class Fleet(ExitStack):
    def __init__(self, back_end, folder, lease, unfenced):
        super().__init__()
        self._back_end = back_end
        self.settings = {"folder": folder, "ledger": str(folder / "ledger.db"), "lease": lease, "unfenced": unfenced}
        self.database = self.broker = None
        self.servers, self.workers = [], []

    async def start(self):
        FORKS.set_forkserver_preload(IMPORTS)
        if self._back_end != "sqlite":
            self.database = self.enter_context(Postgres())
            self.settings["ledger"] = self.database.new_ledger()
        settings = self.settings | {"broker": None}
        if self._back_end == "celery":
            self.broker = self.enter_context(Redis())
            settings["broker"] = self.broker.url
            for n, (pool, slots) in enumerate(WORKERS):
                self.workers.append(Member(f"worker-{n}", app.work_for_celery, pool=pool, slots=slots, **settings))
        self.servers = [Member(f"server-{n}", app.serve, port=free_port(), **settings) for n in range(SERVERS)]
        for member in self.servers + self.workers:
            self.callback(member.kill)
        await asyncio.gather(*(member.start() for member in self.servers + self.workers))

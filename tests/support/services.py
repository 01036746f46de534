"""Throwaway PostgreSQL, PgBouncer, Redis, RabbitMQ, S3 and nginx, from the installed programs, on free loopback ports.

Each is a context manager. `stop()`, `kill()`, `start()` and `restart()` keep its port and its files.
The `postgres` and `redis` fixtures are shared by a whole test run: to break one, start your own.
"""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import needs
from tests.support.processes import free_port


class Service:
    stop_signal = signal.SIGTERM
    kill_signal = signal.SIGKILL

    def __init__(self):
        self.port = free_port()
        self.process = None
        # Not under pytest's folder, which only its owner may enter: PostgreSQL and PgBouncer refuse to be root.
        self.folder = Path(tempfile.mkdtemp(prefix=f"mcp-jobs-{type(self).__name__.lower()}-"))
        self.log = self.folder / "log"
        self.as_user = {"cwd": self.folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *exc_info):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        command = [str(word) for word in self.command()]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.as_user)
        deadline = time.monotonic() + 150
        while not self.is_ready():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.02)
        return self

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self._end(self.stop_signal)

    def kill(self):
        self._end(self.kill_signal)

    def restart(self, crash=False):
        self.kill() if crash else self.stop()
        return self.start()

    def _end(self, number):
        if self.process:
            self.process.send_signal(number)
            self.process.wait(60)

    def _write(self, name, text):
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o644)
        return self.folder / name


class Postgres(Service):
    """Without `fsync` it still survives `kill()`, as the kernel keeps what was written. Benchmarks turn it on."""

    stop_signal = signal.SIGINT  # does not wait for clients
    kill_signal = signal.SIGQUIT  # no checkpoint, so the next start is a crash recovery

    def __init__(self, fsync=False):
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(needs.program("initdb", *versions)).resolve().parent
        super().__init__()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._fsync = fsync
        self._data = self.folder / "data"
        self._schemas = itertools.count(1)

    def new_ledger(self, url=None):
        """The URL of an empty ledger, which is a schema of its own. `url` may be a pooler's."""
        return f"{url or self.url}?schema=ledger_{next(self._schemas)}"

    def sql(self, statement):
        """Run a statement as the superuser, and return its rows as lines."""
        command = [self._programs / "psql", self.url, "--no-psqlrc", "-qAt", "-c", statement]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

    def dump(self, *options):
        command = [self._programs / "pg_dump", *options, self.url]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    def command(self):
        if not self._data.exists():
            options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
            initdb = [self._programs / "initdb", *options, self._data]
            subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self.as_user)
            # Any other user needs a password, so that tests can give a wrong one.
            rules = "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
            (self._data / "pg_hba.conf").write_text(rules)
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "max_connections": 300,
            "fsync": "on" if self._fsync else "off",
        }
        return [self._programs / "postgres", "-D", self._data, *(f"--{k}={v}" for k, v in settings.items())]

    def is_ready(self):
        status = self._data / "postmaster.pid"
        return super().is_ready() and status.read_text().split()[-1] == "ready"


class PgBouncer(Service):
    """In transaction mode, and handing out its connections in turn, so that session state is soon missed."""

    def __init__(self, postgres):
        self._program = needs.program("pgbouncer")
        super().__init__()
        self._postgres = postgres
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def command(self):
        settings = f"""
[databases]
postgres = host=127.0.0.1 port={self._postgres.port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {self.port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
server_login_retry = 1
max_client_conn = 300
"""
        return [self._program, self._write("pgbouncer.ini", settings)]


class Redis(Service):
    """Keeps nothing on disk, so a restart loses every message."""

    def __init__(self):
        self._program = needs.program("redis-server")
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [self._program, "--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", self.folder]

    def flush(self):
        with socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(b"FLUSHALL\r\n")
            assert connection.recv(16) == b"+OK\r\n"


class RabbitMQ(Service):
    """Closes a consumer that has held a message for `consumer_timeout` seconds."""

    def __init__(self, consumer_timeout):
        self._erl, self._epmd = needs.program("erl"), needs.program("epmd")
        plugins = next(Path("/usr/lib/rabbitmq/lib").glob("*/plugins"), None) or needs.missing("RabbitMQ is missing")
        super().__init__()
        self._timeout = consumer_timeout
        self.url = f"amqp://127.0.0.1:{self.port}"
        self.as_user["env"] = {
            **dict.fromkeys(["HOME", "RABBITMQ_MNESIA_BASE", "RABBITMQ_LOG_BASE"], str(self.folder)),
            "PATH": os.environ["PATH"],
            "ERL_LIBS": str(plugins),
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.config"),
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "plugins"),
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_NODENAME": "rabbit@localhost",
        }

    def __exit__(self, *exc_info):
        super().__exit__()
        env = self.as_user["env"]  # Erlang has started a name server of our own, which outlives it
        subprocess.run([self._epmd, "-kill"], env=env, capture_output=True, check=False)

    def command(self):
        listeners = f'{{tcp_listeners, [{{"127.0.0.1", {self.port}}}]}}'
        timeout = f"{{consumer_timeout, {self._timeout * 1000}}}, {{channel_tick_interval, 200}}"
        self._write("rabbitmq.config", f"[{{rabbit, [{listeners}, {timeout}]}}].")
        loopback = ["-kernel", "inet_dist_use_interface", "{127,0,0,1}"]
        return [self._erl, "-noinput", "+S", "1", *loopback, "-boot", "start_sasl", "-s", "rabbit", "boot"]


class S3(Service):
    """Moto's imitation of S3. `environment` leads a client to it, and to nothing else."""

    def __init__(self):
        super().__init__()
        self.as_user = {"cwd": self.folder}  # another user may be unable to read this Python
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "made-up",
            "AWS_SECRET_ACCESS_KEY": "made-up",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", self.port]


class Nginx(Service):
    """Round robin over `ports`. Each response's `X-Replica` header says who gave it."""

    kill_signal = signal.SIGTERM  # so that its worker ends too

    def __init__(self, ports):
        self._program = needs.program("nginx")
        super().__init__()
        self._ports = ports
        self.url = f"http://127.0.0.1:{self.port}/mcp"

    def command(self):
        scratch = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        settings = f"""
daemon off; pid nginx.pid; events {{ worker_connections 4096; }}
http {{
    access_log off; {scratch}
    upstream replicas {{ {" ".join(f"server 127.0.0.1:{port} max_fails=0;" for port in self._ports)} }}
    server {{
        listen 127.0.0.1:{self.port};
        location / {{
            proxy_pass http://replicas;
            proxy_http_version 1.1;
            proxy_set_header Host $http_host;
            proxy_buffering off;
            add_header X-Replica $upstream_addr always;
        }}
    }}
}}
"""
        return [self._program, "-p", self.folder, "-e", "stderr", "-c", self._write("nginx.conf", settings)]

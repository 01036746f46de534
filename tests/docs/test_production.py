"""The files of the production how-to run as they stand, with a real Prometheus."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from mcp_jobs import JobServer
from tests.support import needs
from tests.support.forking import start_python
from tests.support.processes import free_port
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs.posix_signals]

PAGE = (needs.ROOT / "docs" / "production.md").read_text("utf-8")
SETTINGS = """
global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs: [{job_name: reports, static_configs: [{targets: ["127.0.0.1:9464"]}]}]
"""
LABELS = {"mcp_jobs_server": "reports", "mcp_jobs_tool": "average"}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def folder(tmp_path):
    for name, text in zip(
        ["app.py", "alerts.yml", "prometheus.yml"], [*blocks("python"), *blocks("yaml"), SETTINGS], strict=True
    ):
        (tmp_path / name).write_text(text)
    return tmp_path


@contextmanager
def running(process):
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def fetched(port, path):
    with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}") as answer:
        return answer.read().decode()


def replace_in(path, changes):
    text = path.read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)


def test_the_alerts_fire_after_their_time_and_not_on_a_good_day(folder):
    def case(series, alert, at, labels):
        inputs = [
            {"series": f'mcp_jobs_{name}{{mcp_jobs_server="reports",mcp_jobs_tool="average"}}', "values": values}
            for name, values in series.items()
        ]
        fires = [{"labels": f"{{{','.join(f'{name}={value!r}' for name, value in each.items())}}}"} for each in labels]
        query = f'count without (__name__, alertname, alertstate) (ALERTS{{alertname="{alert}",alertstate="firing"}})'
        check = {"expr": query, "eval_time": at, "exp_samples": [each | {"value": 1} for each in fires]}
        return {"interval": "1m", "input_series": inputs, "promql_expr_test": [check]}

    waiting = {"queue_age_seconds": "0+60x20"}
    cases = [
        case(waiting, "JobsAreStuck", "7m", []),
        case(waiting, "JobsAreStuck", "9m", [LABELS]),
        case({}, "JobsAreStuck", "3m", [{}]),
        case({"jobs_failed_total": "0+5x20", "jobs_ended_total": "0+100x20"}, "JobsAreFailing", "15m", []),
        case({"jobs_failed_total": "0+0x20", "jobs_ended_total": "0+0x20"}, "JobsAreFailing", "15m", []),
        case({"jobs_failed_total": "0+20x20", "jobs_ended_total": "0+100x20"}, "JobsAreFailing", "15m", [LABELS]),
    ]
    (folder / "cases.yml").write_text(json.dumps({"rule_files": ["alerts.yml"], "tests": cases}))
    for words in (["check", "config", "prometheus.yml"], ["test", "rules", "cases.yml"]):
        subprocess.run([needs.program("promtool"), *words], cwd=folder, check=True)


async def test_the_probes_answer_and_prometheus_raises_both_alerts(folder):
    port, metrics_port, prometheus_port = free_port(), free_port(), free_port()
    env = os.environ | {"MCP_JOBS_URL": str(folder / "jobs.db"), "PORT": str(port), "METRICS_PORT": str(metrics_port)}
    env |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}", "no_proxy": "127.0.0.1"}
    # Only the port and the times differ from the page's, so that the test takes seconds.
    replace_in(folder / "prometheus.yml", {"9464": str(metrics_port), "15s": "200ms"})
    replace_in(folder / "alerts.yml", {"> 300": "> 0.001", "for: 2m": "for: 0s"})
    prometheus = [needs.program("prometheus"), "--config.file=prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    prometheus.append(f"--web.listen-address=127.0.0.1:{prometheus_port}")
    caller = JobServer("reports", ledger=env["MCP_JOBS_URL"], concurrency=0)

    @caller.job()
    async def average(numbers: list[float]) -> None: ...

    async def probes():
        script = blocks("sh")[1].replace("8000", str(port))
        ran = await asyncio.to_thread(subprocess.run, ["sh", "-c", script], env=env, capture_output=True, text=True)
        return ran.returncode, ran.stdout

    def fires(alert):
        alerts = json.loads(fetched(prometheus_port, "/api/v1/alerts"))["data"]["alerts"]
        return any(each["state"] == "firing" and each["labels"] == {"alertname": alert, **LABELS} for each in alerts)

    with (
        running(subprocess.Popen(prometheus, cwd=folder, stderr=subprocess.DEVNULL)),
        running(start_python(["app.py"], env=env, cwd=folder, log=folder / "log")),
    ):
        await until(lambda: fetched(port, "/ready"))
        await until(
            lambda: '"value"' in (fetched(prometheus_port, "/api/v1/query?query=mcp_jobs_jobs_failed_total") or "")
        )
        assert not (fires("JobsAreFailing") or fires("JobsAreStuck"))
        async with caller.jobs as jobs:
            await jobs.wait((await jobs.submit("average", {"numbers": []})).job_id)
            await jobs.pause("average")
            await jobs.submit("average", {"numbers": [1]})
        code, said = await probes()
        assert code == 0 and said.startswith("readyHealthy")
        await until(lambda: fires("JobsAreFailing") and fires("JobsAreStuck"))

    code, said = await probes()
    assert code == 1 and said.splitlines()[0] in PAGE

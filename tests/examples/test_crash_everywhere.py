"""An example gives its answer, and has each effect once, though it loses its worker in and after every step."""

import importlib.util
import sys
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from mcp_jobs.testing import harness
from tests.examples.remote import Remote
from tests.support.needs import ROOT

EXAMPLES = ROOT / "examples"
ITEMS = 25  # more than fan_out.py fetches at once


class RemoteWithoutCallbacks(Remote):
    def _report_build(self, callback):
        """The harness serves no HTTP, so the test sends that message itself."""


@pytest.fixture
def remote():
    with RemoteWithoutCallbacks(research_seconds=0.3, items=ITEMS).start() as services:
        yield services
        services.shutdown()


@pytest.fixture
def imported(remote, monkeypatch):
    """Imports an example against `remote`, and gives its module and a harness."""
    monkeypatch.syspath_prepend(EXAMPLES)
    for service in ("RESEARCH", "CATALOGUE", "PLATFORM", "REVIEWER", "CI"):
        monkeypatch.setenv(f"{service}_URL", remote.url)

    @asynccontextmanager
    async def imported(name):
        spec = importlib.util.spec_from_file_location("example", EXAMPLES / name)
        example = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "example", example)
        spec.loader.exec_module(example)
        try:
            async with harness(example.server) as h:
                yield example, h
        finally:
            if hasattr(example, "http"):
                await example.http.aclose()

    return imported


def crashes(job):
    return sum(event.type == "job.retrying" and event.code == "worker_lost" for event in job.events)


def requests(remote, method):
    return Counter(seen.path for seen in remote.seen if seen.method == method)


async def test_build(imported, remote):
    async with imported("build.py") as (example, h):
        job_id = await h.start("build", {"repo": "app", "commit": "abc"}, crash_everywhere=True)
        await h.settle(job_id)
        await example.server.jobs.send(job_id, "ci", {"status": "passed"})
        job = await h.finish(job_id)
    assert (job.result, crashes(job)) == ("abc has passed.", 2)
    assert (requests(remote, "POST"), len(remote.builds)) == ({"/builds": 2}, 1)


@pytest.mark.parametrize(
    ("answer", "status", "steps", "traffic"),
    [({"approver": "grace"}, "completed", 3, {"v2": 100}), (None, "failed", 2, {"v1": 100})],
    ids=["approved", "refused"],
)
async def test_deploy(imported, remote, answer, status, steps, traffic):
    async with imported("deploy.py") as (_, h):
        job = await h.run("deploy", {"version": "v2"}, answers={"promote": answer}, crash_everywhere=True)
    assert (job.status, crashes(job), remote.traffic) == (status, 2 * steps, traffic)


@pytest.mark.slow
async def test_fan_out(imported):
    async with imported("fan_out.py") as (_, h):
        job = await h.run("count_stock", crash_everywhere=True)
    assert job.result == {"items": ITEMS, "units": sum(item % 10 for item in range(ITEMS)), "unreadable": []}
    assert crashes(job) == 2 * (1 + ITEMS)


async def test_fleet(imported, monkeypatch):
    monkeypatch.setenv("STATE_KEY", "a made-up key, of more than 32 letters")
    monkeypatch.delenv("BROKER_URL", raising=False)
    async with imported("fleet/app.py") as (example, h):
        job = await h.run("count_primes", {"below": 100}, answers={"sure": {"go": True}}, crash_everywhere=True)
    assert (job.result["primes"], crashes(job)) == (25, 2 * example.SLICES)


async def test_order_paid(imported):
    async with imported("order_paid/server.py") as (_, h):
        order = {"order_id": "A1", "customer": "ada", "cents": 500}
        job = await h.run("pay_order", order, owner="shop", crash_everywhere=True)
    assert (job.result, job.steps) == ("Order A1 is paid.", {})  # so there is nowhere to crash


async def test_review(imported, remote):
    async with imported("review.py") as (example, h):
        example.changed_files = lambda: ["a.py", "b7.py", "c.py"]
        job = await h.run("review", crash_everywhere=True)
    assert job.result == {"findings": {"b7.py": ["A made-up finding."]}, "unreviewed": []}
    assert (crashes(job), requests(remote, "POST")) == (2, {"/reviews": 2 * 3})


@pytest.mark.slow
async def test_run_tests(imported, monkeypatch, tmp_path):
    (tmp_path / "test_it.py").write_text("def test_it():\n    with open('runs', 'a') as runs:\n        runs.write('x')")
    monkeypatch.setattr(sys, "argv", ["run_tests.py", str(tmp_path)])
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    async with imported("run_tests.py") as (_, h):
        job = await h.run("run_tests", crash_everywhere=True)
    assert (job.result["passed"], crashes(job), (tmp_path / "runs").read_text()) == (True, 2, "x")


@pytest.mark.slow
async def test_research_agent(imported):
    answers = {"research/tool:publish:1/approval": {"approved": True}}
    async with imported("research_agent.py") as (_, h):
        job = await h.run("research", {"question": "Why?"}, answers=answers, crash_everywhere=True)
    found = [f"Made-up findings in the {source} on 'Why?'." for source in ("papers", "news")]
    assert job.result == f"Published: {' '.join(found)}" and crashes(job) == 2 * len(job.steps)
    said = ["I will search the papers and the news.", "Both agree, so I will publish a report.", job.result]
    assert job.partials["research"] == "\n\n".join(said)


async def test_research(imported, remote):
    async with imported("research.py") as (_, h):
        job_id = await h.start("research", {"question": "Why?", "token": "made-up-token"}, crash_everywhere=True)
        await h.steer(job_id, "Be brief.")
        job = await h.finish(job_id)
    [study] = remote.studies.values()
    assert job.result == f"Made-up findings of study {study}. As asked: Be brief."
    assert requests(remote, "POST") == {"/studies": 2}

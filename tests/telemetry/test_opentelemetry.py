"""One process accepts the calls and exits. Another runs the jobs."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support.needs import ROOT
from tests.telemetry.traced import SECRET


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")

    def play(scene):
        command = [sys.executable, "-m", "tests.telemetry.traced", scene, folder / "ledger.db", folder / scene]
        subprocess.run(command, cwd=ROOT, check=True, timeout=120)
        return json.loads((folder / scene).read_text())

    front, worker = play("accept"), play("work")
    return SimpleNamespace(front=front, worker=worker, spans=front["spans"] + worker["spans"], folder=folder, play=play)


def named(seen, name):
    return [span for span in seen.spans if span["name"] == name]


def ancestry(seen, span):
    by_id = {other["context"]["span_id"]: other for other in seen.spans}
    line = [span]
    while line[-1]["parent_id"]:
        line.append(by_id[line[-1]["parent_id"]])
    assert len({member["context"]["trace_id"] for member in line}) == 1
    return [member["name"] for member in reversed(line)]


def points(process, name, *labels, field="value", zeros=False):
    return {
        tuple(point["attributes"].get(label if "." in label else f"mcp_jobs.{label}") for label in labels): point[field]
        for point in process["metrics"][f"mcp_jobs.{name}"]
        if zeros or point[field]
    }


def test_one_trace_runs_from_the_call_to_the_last_step_in_another_process(seen):
    call = ["tools/call report", "start report", "attempt report"]
    failed, passed = named(seen, "step fetch?token=**********")
    assert ancestry(seen, passed) == [*call, passed["name"]]
    assert failed["context"]["trace_id"] == passed["context"]["trace_id"]
    assert failed["parent_id"] != passed["parent_id"]


def test_a_child_descends_from_its_parents_attempt_and_links_to_it(seen):
    family = SimpleNamespace(**seen.play("family"))
    [child] = named(family, "attempt child")
    assert ancestry(family, child) == ["start parent", "attempt parent", "attempt child"]
    assert [link["context"]["span_id"] for link in child["links"]] == [child["parent_id"]]
    assert child["attributes"]["mcp_jobs.parent.id"] == family.parent


def test_a_replayed_step_has_no_span_and_the_apps_spans_nest_under_the_step(seen):
    [_], [query] = named(seen, "step load"), named(seen, "query")
    assert ancestry(seen, query)[-3:] == ["attempt report", "step load", "query"]


@pytest.mark.slow
def test_attempts_and_steps_say_how_they_ended(seen):
    def told(name):
        return [(span["status"]["status_code"], span["attributes"].get("error.type")) for span in named(seen, name)]

    assert told("attempt report") == [("ERROR", "internal_error"), ("UNSET", None)]
    assert told("step fetch?token=**********") == [("ERROR", "ConnectionError"), ("UNSET", None)]
    assert told("attempt refuse") == [("ERROR", "no_stock")]


def test_a_call_that_joins_a_job_links_to_its_trace(seen):
    first, second = named(seen, "start report")
    assert [span["attributes"]["mcp_jobs.joined"] for span in (first, second)] == [False, True]
    assert second["links"][0]["context"]["span_id"] == first["context"]["span_id"]


def test_the_trace_reaches_into_an_isolated_process(seen):
    [step] = named(seen, "step draw")
    assert ancestry(seen, step) == ["tools/call render", "start render", "attempt render", "step draw"]
    assert seen.worker["results"]["render"] == step["context"]["trace_id"]


def test_a_job_submitted_outside_any_span_is_one_trace_across_a_crash(seen):
    [a], [b] = named(seen, "step a"), named(seen, "step b")
    assert a["context"]["trace_id"] == b["context"]["trace_id"]
    assert [span["attributes"]["mcp_jobs.attempt"] for span in (a, b)] == [1, 2]


def test_no_secret_owner_or_baggage_is_exported_or_stored(seen):
    exported = json.dumps([seen.front, seen.worker])
    assert SECRET not in exported and "ada@" not in exported and "postgres://" not in exported
    assert not any(b"a-cookie" in path.read_bytes() for path in seen.folder.glob("ledger.db*"))


def test_the_queue_is_measured_by_a_process_that_runs_nothing(seen):
    waiting = {("report",), ("render",)}
    depths, ages = points(seen.front, "queue.depth", "tool", zeros=True), points(seen.front, "queue.age", "tool")
    assert depths == {tool: int(tool in waiting) for tool in depths} and ("add",) in depths
    assert {tool for tool, age in ages.items() if 0 < age < 120} == waiting
    assert points(seen.front, "jobs.created", "tool") == dict.fromkeys(waiting, 1)
    assert points(seen.front, "handlers.running", "server", zeros=True) == {("test",): 0}


def test_counters_are_exported_before_anything_has_gone_wrong(seen):
    def add_has(name, *labels):
        return {key[1:]: n for key, n in points(seen.front, name, "tool", *labels, zeros=True).items() if "add" in key}

    assert add_has("jobs.failed") == add_has("recoveries") == add_has("jobs.created") == {(): 0}
    assert add_has("jobs.ended", "status", "error.type")["failed", "internal_error"] == 0
    assert add_has("retries", "reason")["timeout",] == 0
    assert points(seen.front, "webhook.deliveries", "outcome", zeros=True)["abandoned",] == 0


def test_outcomes_retries_recoveries_and_durations_are_counted_where_they_happen(seen):
    worker = seen.worker
    assert points(worker, "jobs.ended", "tool", "status", "error.type") == {
        ("report", "completed", None): 1,
        ("render", "completed", None): 1,
        ("two_steps", "completed", None): 1,
        ("add", "completed", None): 1,
        ("refuse", "failed", "no_stock"): 1,
    }
    assert points(worker, "retries", "reason") == {("internal_error",): 1, ("worker_lost",): 1}
    assert points(worker, "jobs.failed", "tool") == {("refuse",): 1}
    assert points(worker, "recoveries", "tool") == {("two_steps",): 1}
    assert points(worker, "attempt.duration", "tool", "outcome", field="count")["report", "internal_error"] == 1
    waited = points(worker, "queue.wait", "tool", field="sum")["report",]
    assert points(worker, "job.duration", "tool", field="sum")["report",] >= waited + 1 > 1  # the back-off
    assert points(worker, "webhook.deliveries", "outcome") == {("retrying",): 1, ("delivered",): 1}
    assert "mcp_jobs.queue.depth" not in worker["metrics"], "a closed ledger has no gauges"

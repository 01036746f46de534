"""Judges a run by what the clients saw and what the handlers did.

It imports nothing of the product and never opens the ledger, so a bug there cannot excuse itself here.
It compares no clocks either: attempt numbers and sequence numbers give all the order that it needs.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field

ENDS = {"job.completed": "completed", "job.failed": "failed", "job.canceled": "canceled"}
UNFINISHED = ("pending", "running", "waiting")
# An event's type: the states that it may come in, and the state that it leads to, if that is another.
MOVES = {
    "job.created": ((None,), "pending"),
    "job.started": (("pending",), "running"),
    "job.progress": (("running",), None),
    "job.partial": (("running",), None),
    "job.file": (("running",), None),
    "job.text": (("running",), None),
    "job.retrying": (("running",), None),
    "job.suspended": (("running",), None),
    "job.input_required": (("running", "waiting"), "waiting"),
    "job.resumed": (("waiting", "running"), "running"),
    "job.cancel_requested": (UNFINISHED, None),
    "job.completed": (("running",), "completed"),
    "job.failed": (UNFINISHED, "failed"),
    "job.canceled": (UNFINISHED, "canceled"),
    "system.warning": (UNFINISHED, None),
    "system.log": (UNFINISHED, None),
}
# How each kind of job may end, if not only by completing.
OUTCOMES = {
    "refuse": {"refused"},
    "cancel": {"canceled", "completed"},
    "once": {"worker_lost", "completed"},
    "felled": {"canceled"},
    "retried": {"refused"},
}
# These run again with no event, if what they wait for comes just as they are being suspended.
SIGNALLED = ("tree", "felled", "messages")
WITHOUT_CLEANUP = ("retried", "retry")


@dataclass
class Finding:
    unit: str
    examined: int = 0
    violations: list[str] = field(default_factory=list)


@dataclass(slots=True)
class History:
    """All that is known of one job."""

    start: dict | None = None
    versions: dict = field(default_factory=lambda: defaultdict(list))  # by sequence; sound readers agree on one
    snapshots: list = field(default_factory=list)
    deeds: list = field(default_factory=list)
    client_deeds: list = field(default_factory=list)
    replayed: bool = False

    @property
    def events(self):
        return [self.versions[sequence][0] for sequence in sorted(self.versions)]

    def did(self, what):
        return [deed for deed in self.deeds if deed["what"] == what]

    def client_did(self, what):
        return [deed for deed in self.client_deeds if deed["what"] == what]


class Evidence:
    def __init__(self, seen, deeds):
        self.jobs = defaultdict(History)
        self.readers = {}
        self.received = defaultdict(list)
        self.surprises = []
        self.children = {}  # the last snapshots of children and of scheduled jobs
        self.asked_for = {}
        self.ticks = []
        for place, line in enumerate(seen):
            self._note(line | {"line": place} if line["what"] in ("started", "asked for") else line)
        for place, deed in enumerate(deeds):
            (self.ticks if "tick" in deed else self.jobs[deed["job"]].deeds).append(_shared(deed | {"line": place}))
        self.started = {job_id: job for job_id, job in self.jobs.items() if job.start}

    def of_kind(self, *kinds):
        return {job_id: job for job_id, job in self.started.items() if job.start["kind"] in kinds}

    def _note(self, line):
        match line["what"]:
            case "started":
                self.jobs[line["job"]].start = _shared(line)
            case "snapshot":
                snapshots = self.jobs[line["snapshot"]["jobId"]].snapshots
                if line["snapshot"] not in snapshots[-1:]:
                    snapshots.append(_shared(line["snapshot"]))
            case "unlisted":
                self.children[line["snapshot"]["jobId"]] = _shared(line["snapshot"])
            case "asked for":
                self.asked_for[line["number"]] = line["line"]
            case "reader":
                self.readers[line["reader"]] = _shared(line)
            case "event":
                event = line["event"]
                versions = self.jobs[event["jobId"]].versions[event["sequence"]]
                if event not in versions:
                    versions.append(_shared(event))
                self.received[line["reader"]].append((sys.intern(event["jobId"]), event["sequence"]))
            case "replayed":
                self.jobs[line["job"]].replayed = True
            case "surprise":
                self.surprises.append(line["message"])
            case "downloaded" | "steering" | "steered" | "retried":
                self.jobs[line["job"]].client_deeds.append(line)


def _shared(value):
    """With one copy of each string, which halves the memory of a long run."""
    if isinstance(value, dict):
        return {sys.intern(key): _shared(each) for key, each in value.items()}
    return sys.intern(value) if isinstance(value, str) else value


def check(seen, deeds, further=()):
    """The findings by name, and counts that show what the run went through. `further` is as `wait_checks.CHECKS`."""
    evidence = Evidence(seen, deeds)
    checks = {
        "jobs lost": lost,
        "jobs with two ends": two_ends,
        "illegal sequences": illegal_sequences,
        "finished steps repeated": repeated_steps,
        "events missed": missed_events,
        "wrong outcomes": wrong_outcomes,
    }
    findings = {name: judge(evidence) for name, judge in checks.items()}
    findings |= {name: Finding(unit, *judge(evidence)) for name, (unit, judge) in dict(further).items()}
    return findings, counts(evidence)


def lost(evidence):
    finding = Finding("jobs", len(evidence.started))
    for job_id, job in evidence.started.items():
        if not any(event["type"] in ENDS for event in job.events):
            finding.violations.append(f"{job_id} never ended")
        elif not job.replayed:
            finding.violations.append(f"{job_id} could not be read back after the faults")
    return finding


def two_ends(evidence):
    finding = Finding("jobs", len(evidence.started))
    for job_id, job in evidence.started.items():
        events = [event for versions in job.versions.values() for event in versions]
        ends = {(ENDS[event["type"]], event["sequence"]) for event in events if event["type"] in ENDS}
        ends |= {(shot["status"], shot["sequence"]) for shot in job.snapshots if shot["status"] not in UNFINISHED}
        results = [shot["result"] for shot in job.snapshots if "result" in shot]
        if len(ends) > 1 or any(result != results[0] for result in results):
            finding.violations.append(f"{job_id} ended as {sorted(ends)}, with the results {results}")
    return finding


def illegal_sequences(evidence):
    finding = Finding("events", sum(len(job.versions) for job in evidence.started.values()))
    uses = Counter(event["eventId"] for job in evidence.jobs.values() for event in job.events)
    for job_id, job in evidence.started.items():
        if flaw := next(_flaws(job, uses), None):
            finding.violations.append(f"{job_id}: {flaw}")
    return finding


def _flaws(job, uses):
    state, percentage, attempt, moments, is_suspended = None, 0, 0, {}, False
    for sequence, event in enumerate(job.events, 1):
        kind = event["type"]
        allowed, leads_to = MOVES.get(kind, ((), None))
        if event["sequence"] != sequence:
            yield f"nobody, not even the replay, saw event {sequence}"
        if len(job.versions[event["sequence"]]) > 1:
            yield f"readers disagree on event {sequence}: {job.versions[event['sequence']]}"
        if uses[event["eventId"]] > 1:
            yield f"the id of event {sequence} is used twice"
        if state not in allowed:
            yield f"event {sequence} is {kind}, in the state {state}"
        if event.get("percentage", percentage) < percentage:
            yield f"event {sequence} falls from {percentage}% to {event['percentage']}%"
        if kind == "job.resumed" and state == "running" and not is_suspended:
            yield f"event {sequence} resumes a job that waits for nothing"
        attempt += kind in ("job.started", "job.retrying", "job.suspended") or (kind, state) == (
            "job.resumed",
            "waiting",
        )
        is_suspended = kind == "job.suspended" or (is_suspended and kind != "job.resumed")
        if job.start["kind"] in SIGNALLED:
            attempt = max(attempt, event.get("attempt", 0), _author(event) or 0)
        if event.get("attempt", attempt) != attempt:
            yield f"event {sequence} announces attempt {event['attempt']}, where {attempt} is next"
        if (author := _author(event)) not in (None, attempt):
            yield f"event {sequence} ({kind}) comes from attempt {author}, while attempt {attempt} has the job"
        state = leads_to or state
        percentage = 100 if state == "completed" else event.get("percentage", percentage)
        moments[sequence] = state, percentage
    for shot in job.snapshots:
        if moments.get(shot["sequence"]) != (shot["status"], shot["percentage"]):
            yield f"a snapshot at event {shot['sequence']} says {shot['status']} at {shot['percentage']}%"


def _author(event):
    """The handlers sign what they report as `attempt N`."""
    signature = {"job.progress": "message", "job.partial": "data", "job.completed": "summary"}.get(event["type"])
    is_signed = signature in event and " of " not in event[signature]  # a map's count is the ledger's
    is_signed &= "log" not in event  # any attempt may show a command's output
    return int(event[signature].removeprefix("attempt ")) if is_signed else None


def repeated_steps(evidence):
    """Once `job.step` has returned a value, no attempt after the one that made it may run that step."""
    finding = Finding("steps")
    for job_id, job in evidence.started.items():
        for step, values in _stored_steps(job).items():
            finding.examined += 1
            first = min(values)
            runs = [deed["attempt"] for deed in job.did("step ran") if deed["step"] == step]
            if any(attempt > first for attempt in runs) or len(runs) != len(set(runs)) or len(values) > 1:
                message = f"was stored by attempt {first}, ran in attempts {runs} and had the values {sorted(values)}"
                finding.violations.append(f"{job_id}: step {step} {message}")
    return finding


def _stored_steps(job):
    """The values that each step was read as. A value is the number of the attempt that made it.

    Who read it says nothing: a worker that froze just after its claim wakes to find its successor's steps.
    """
    steps = defaultdict(set)
    for deed in job.did("step stored"):
        steps[deed["step"]].add(deed["value"])
    return steps


def missed_events(evidence):
    """Each reader must get all that it asked for and nothing else. Repeats aside, a job's events come in order."""
    finding = Finding("deliveries")
    for name, reader in evidence.readers.items():
        owed = _owed(evidence, reader)
        received = dict.fromkeys(evidence.received[name])
        finding.examined += len(owed)
        finding.violations += [f"{name} missed event {n} of {job_id}" for job_id, n in sorted(owed - received.keys())]
        latest = {}
        for job_id, sequence in received:
            if (job_id, sequence) not in owed:
                finding.violations.append(f"{name} got event {sequence} of {job_id}, which was not for it")
            elif sequence < latest.get(job_id, 0):
                finding.violations.append(f"{name} got event {sequence} of {job_id} after event {latest[job_id]}")
            latest[job_id] = sequence
    return finding


def _owed(evidence, reader):
    if "job" in reader:
        job_ids = [reader["job"]]
    else:
        job_ids = [job_id for job_id, job in evidence.started.items() if job.start["owner"] == reader["owner"]]
    wanted = {"job.event": "job.", "job.finished": tuple(ENDS), None: ""}[reader.get("topic")]
    events = (event for job_id in job_ids for event in evidence.jobs[job_id].events)
    return {(event["jobId"], event["sequence"]) for event in events if event["type"].startswith(wanted)}


def wrong_outcomes(evidence):
    """Without this, a server that failed every job at once would pass."""
    finding = Finding("jobs", len(evidence.started), [*evidence.surprises])
    for job_id, job in evidence.jobs.items():
        if job.start is None:
            finding.violations.append(f"{job_id} exists, but no start was answered with it: a retry made a second job")
        elif end := next((event for event in job.events if event["type"] in ENDS), None):
            finding.violations += [f"{job_id} ({job.start['kind']}) {wrong}" for wrong in _wrongs(job, end)]
    return finding


def _wrongs(job, end):
    kind, outcome = job.start["kind"], end.get("code", ENDS[end["type"]])
    runs = [deed["attempt"] for deed in job.did("handler ran")]
    if outcome not in OUTCOMES.get(kind, {"completed"}):
        yield f"ended as {outcome}"
    if len(runs) != len(set(runs)) or (kind == "once" and len(runs) > 1):
        yield f"ran as attempts {runs}"
    owes_cleanup = outcome != "completed" and any(event["type"] == "job.started" for event in job.events)
    if kind not in WITHOUT_CLEANUP and owes_cleanup != bool(job.did("cleaned up")):
        yield f"ended as {outcome}, and was cleaned up {len(job.did('cleaned up'))} times"
    if outcome == "completed":
        steps = {step: min(values) for step, values in _stored_steps(job).items()}
        expected = {"number": job.start["number"], "attempt": _author(end), "steps": steps}
        if (result := next((shot["result"] for shot in job.snapshots if "result" in shot), None)) != expected:
            yield f"gave {result}, not {expected}"


def counts(evidence):
    jobs = evidence.started.values()
    deliveries, cut_short = Counter(), 0
    for name, reader in evidence.readers.items():
        deliveries[reader["channel"]] += len(set(evidence.received[name]))
    for job in jobs:
        runs = job.did("step ran")
        cut_short += len(runs) - len({deed["step"] for deed in runs})
    return {
        "ends": Counter(ENDS[event["type"]] for job in jobs for event in job.events if event["type"] in ENDS),
        "runs again": Counter(event["code"] for job in jobs for event in job.events if event["type"] == "job.retrying"),
        "deliveries": deliveries,
        "allowed repeats": {
            "deliveries": sum(len(received) - len(set(received)) for received in evidence.received.values()),
            "runs of a step that did not store it": cut_short,
        },
    }

"""Judges texts, commands, files, steering and owners' retries, in the manner of `wait_checks.py`."""

import hashlib
import random

HEADING = "\n§ "
STOP = "stop"


def words_of(step, attempt):
    """Signed, so that the words of a run that did not store the step would show."""
    return [f"Step {step} ", "🎁 ", f"by attempt {attempt}", "."]


def upload_of(number):
    return random.Random(number).randbytes(3000)


def digest(data):
    return hashlib.sha256(data).hexdigest()


def wrong_texts(evidence):
    writers, violations = evidence.of_kind("text"), []
    for job_id, job in writers.items():
        text = ""
        for event in job.events:
            if event["type"] == "job.text":
                if event["offset"] > len(text):
                    violations.append(f"{job_id} left a gap before event {event['sequence']}")
                text = text[: event["offset"]] + event["text"]
        authors = {deed["step"]: deed["value"] for deed in job.did("step stored")}
        expected = "".join(HEADING + "".join(words_of(step, authors[step])) for step in sorted(authors))
        if text != expected:
            violations.append(f"{job_id} wrote {text!r}, not {expected!r}")
    return len(writers), violations


def wrong_commands(evidence):
    """No fault kills a supervisor, so a command runs once, however often its job is interrupted."""
    runners, violations = evidence.of_kind("text"), []
    for job_id, job in runners.items():
        pids, tails = [deed["pid"] for deed in job.did("command ran")], {d["tail"] for d in job.did("command ended")}
        if len(pids) != 1 or tails != {f"began\n{pids[0]}"}:
            violations.append(f"{job_id} ran its command as the processes {pids}, and saw {sorted(tails)}")
    return len(runners), violations


def wrong_files(evidence):
    handlers, violations = evidence.of_kind("file"), []
    for job_id, job in handlers.items():
        expected = [["reversed.bin", digest(upload_of(job.start["number"])[::-1])]]
        downloads = [line["files"] for line in job.client_did("downloaded")]
        if not downloads or any(files != expected for files in downloads):
            violations.append(f"{job_id} gave the files {downloads}, not {expected}")
    return len(handlers), violations


def wrong_steering(evidence):
    """Each try sends another text. One that got no answer may arrive late, or never."""
    steered, violations = evidence.of_kind("steered"), []
    for job_id, job in steered.items():
        looks = {}
        for deed in job.did("looked"):
            if looks.setdefault(deed["look"], deed["texts"]) != deed["texts"]:
                violations.append(f"{job_id} found {looks[deed['look']]} in look {deed['look']}, then {deed['texts']}")
        read = [text for look in sorted(looks) for text in looks[look]]
        sent = {line["text"] for line in job.client_did("steering")}
        accepted = [line["text"] for line in job.client_did("steered") if not line["text"].startswith(STOP)]
        if len(read) != len(set(read)) or not sent.issuperset(read):
            violations.append(f"{job_id} read {read}, but was sent {sorted(sent)}")
        if [text for text in read if text in accepted] != accepted:
            violations.append(f"{job_id} read {read}, but had accepted {accepted}")
    return len(steered), violations


def wrong_retries(evidence):
    failed, violations = evidence.of_kind("retried"), []
    for job_id, job in failed.items():
        retries = sorted({line["retry"] for line in job.client_did("retried")})
        if len(retries) != 1:
            violations.append(f"{job_id} was retried as {retries}")
            continue
        kept, retry = {deed["step"]: deed["value"] for deed in job.did("step stored")}, evidence.jobs[retries[0]]
        if again := sorted(kept.keys() & {deed["step"] for deed in retry.did("step ran")}):
            violations.append(f"{retries[0]} repeated the steps {again} of {job_id}")
        if not kept.items() <= {(deed["step"], deed["value"]) for deed in retry.did("step stored")}:
            violations.append(f"{retries[0]} did not find the steps {kept} of {job_id}")
    return len(failed), violations


CHECKS = {
    "wrong texts": ("texts", wrong_texts),
    "wrong commands": ("commands", wrong_commands),
    "wrong files": ("jobs with files", wrong_files),
    "wrong steering": ("steered jobs", wrong_steering),
    "wrong retries": ("retried jobs", wrong_retries),
}

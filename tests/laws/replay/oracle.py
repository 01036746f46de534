"""Judges a case by its attempts' notes and its jobs' events. It imports nothing of the library, and reads no clock.

A value that a step or a wait gave is binding at once. A choice, a caught failure or a cancel is binding only once the
handler has built on it, since until then a crash may lose it and the library may drop it. The handler has built on
all that it had seen when it began:

- a step that then ran and returned in the same attempt, or
- any new step or wait in its own task, if the attempt did not crash.

Nothing more becomes binding once the failure or the snooze that ends an attempt is on its way.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

CHOSE_OTHERWISE = "chose otherwise"
THREADS_REORDERED = "threads ended in another order"
OTHER_VALUE = "got another value"
EFFECT_REPEATED = "a finished step ran again"
FAILED_RAN = "a step whose failure was caught ran again"
CANCELLED_RAN = "a cancelled step ran again"
SAID_TWICE = "reported twice"
REPORT_LOST = "a log line was lost"
SKIPPED = "replay skipped an entry"
BROKE = "an error that nobody planned"
UNFINISHED = "the job did not complete"


class Violation(NamedTuple):
    kind: str
    detail: str


def judge(notes, jobs):
    """`jobs` has the events of the first job and of each retry, as they go over the wire."""
    attempts = defaultdict(list)
    for note in notes:
        attempts[note["attempt"]].append(note)
    violations = [*_inconsistencies(attempts), *(found for events in jobs for found in _repeated_reports(events))]
    violations += [Violation(SKIPPED, note["value"]) for note in notes if note["what"] == "skipped"]
    said = [event.get("message", "") for events in jobs for event in events if event["type"].startswith("system.")]
    violations += [Violation(SKIPPED, message) for message in said if " is skipped " in message]
    end = jobs[-1][-1]
    if end["type"] == "job.failed" and "asyncio.timeout" in f"{end['message']} {end.get('hint')}":
        return violations  # the library may refuse a timeout around a wait, if it says so
    violations += [Violation(BROKE, note["value"]) for note in notes if note["what"] == "broke"]
    if end["type"] != "job.completed":
        return [*violations, Violation(UNFINISHED, f"its last event is {end['type']}: {end.get('message', '')}")]
    logged = [note["value"] for note in attempts[max(attempts)] if note["what"] == "logged"]
    return violations + [Violation(REPORT_LOST, words) for words in logged if words not in said]


def _inconsistencies(attempts):
    binding, cancelled, begun = {}, {}, set()
    for number, notes in sorted(attempts.items()):
        for note in notes:
            what, key = note["what"], note.get("key")
            earlier = binding.get(key)
            if what in ("got", "chose") and earlier and earlier["value"] != note["value"]:
                kind = OTHER_VALUE if earlier["what"] == "got" else CHOSE_OTHERWISE
                detail = (
                    f"{key} was {earlier['value']} in attempt {earlier['attempt']}, and {note['value']} in {number}"
                )
                yield Violation(THREADS_REORDERED if note.get("by_threads") else kind, detail)
            if what == "ran" and earlier:
                kind = EFFECT_REPEATED if earlier["what"] == "got" else FAILED_RAN
                yield Violation(kind, f"{key} ended in attempt {earlier['attempt']}, and ran in {number}")
            if what == "ran" and key in cancelled:
                yield Violation(CANCELLED_RAN, f"{key} was cancelled in attempt {cancelled[key]}, and ran in {number}")
        built_on = _built_on(number, notes, begun)
        for place, note in enumerate(notes):
            if note["what"] == "got" or (note["what"] == "chose" and place < built_on):
                binding.setdefault(note["key"], note)
            if note["what"] == "cancelled" and place < built_on:
                cancelled.setdefault(note["key"], number)
        begun |= {note["key"] for note in notes if note["what"] == "began"}


def _built_on(number, notes, begun_before):
    """How many of an attempt's first notes the handler has built on."""
    has_crashed = any(note["what"] == "crashing" for note in notes)
    began_at, count = {}, 0
    for place, note in enumerate(notes):
        if note["what"] == "ending":
            break
        if note["what"] == "began":
            began_at[note["key"]] = place
            if note["is_main"] and not has_crashed and note["key"] not in begun_before:
                count = place
        if note["what"] == "got" and note["value"] == {"made by": number}:
            count = max(count, began_at[note["key"]])
    return count


def _repeated_reports(events):
    said, texts = Counter(), defaultdict(str)
    for event in events:
        if event["type"] == "job.text":
            texts[event["key"]] = texts[event["key"]][: event["offset"]] + event["text"]
        elif event["type"] in ("job.progress", "job.partial", "system.log"):
            said.update((event["type"], words) for words in _own_words(event.get("data") or event.get("message")))
    said.update(("job.text", words) for text in texts.values() for words in _own_words(text))
    return [
        Violation(SAID_TWICE, f"{kind} {words}, {count} times") for (kind, words), count in said.items() if count > 1
    ]


def _own_words(text):
    """A program's reports stand in angle brackets, which tells them from the library's."""
    return re.findall("<[^>]+>", text or "")

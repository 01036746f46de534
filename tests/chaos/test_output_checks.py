"""Each check of texts, files, steering and retries can fail: a sound account is spoiled in one way at a time."""

import pytest

from tests.chaos import checker, output_checks
from tests.chaos.output_checks import digest, upload_of


class Account:
    def __init__(self):
        self.parts = [(0, "\n§ Step 0 🎁 by attempt 1"), (23, "2"), (24, ".")]
        self.files = [["reversed.bin", digest(upload_of(7)[::-1])]]
        self.downloads = [self.files]
        self.sent, self.accepted = ["left 0", "left 1", "right 2", "stop 3"], ["left 1", "right 2", "stop 3"]
        self.looks = [(1, []), (2, ["left 1"]), (2, ["left 1"]), (3, ["right 2", "left 0", "stop 3"])]
        self.retries = ["retry", "retry"]
        self.deeds = [{"what": "step stored", "job": job, "step": "0", "value": 2} for job in ("text", "retried")]
        self.deeds += [{"what": "step stored", "job": "retry", "step": "0", "value": 2}]
        self.deeds += [{"what": "step ran", "job": "retry", "step": "1"}]
        self.deeds += [{"what": "command ran", "job": "text", "pid": 7}]
        self.deeds += [{"what": "command ended", "job": "text", "tail": "began\n7"}]

    def violations(self):
        kinds = ("text", "file", "steered", "retried", "retry")
        seen = [{"what": "started", "job": kind, "kind": kind, "number": 7} for kind in kinds]
        for sequence, (offset, text) in enumerate(self.parts, 1):
            event = {"jobId": "text", "type": "job.text", "sequence": sequence, "offset": offset, "text": text}
            seen.append({"what": "event", "reader": "", "event": event})
        seen += [{"what": "downloaded", "job": "file", "files": files} for files in self.downloads]
        seen += [{"what": "steering", "job": "steered", "text": text} for text in self.sent]
        seen += [{"what": "steered", "job": "steered", "text": text} for text in self.accepted]
        seen += [{"what": "retried", "job": "retried", "retry": retry} for retry in self.retries]
        looks = [{"what": "looked", "job": "steered", "look": look, "texts": texts} for look, texts in self.looks]
        evidence = checker.Evidence(seen, self.deeds + looks)
        return {name: check(evidence) for name, (_, check) in output_checks.CHECKS.items()}


SPOILERS = {
    "wrong texts": {
        "by attempt 1.', not": lambda a: a.parts.pop(1),
        "by attempt 2..', not": lambda a: a.parts.append((25, ".")),
        "left a gap": lambda a: a.parts.append((26, "")),
    },
    "wrong commands": {
        "processes [7, 7]": lambda a: a.deeds.append(a.deeds[4]),
        "saw ['began']": lambda a: a.deeds[5].update(tail="began"),
    },
    "wrong files": {
        "gave the files [], not": lambda a: a.downloads.clear(),
        "[]], not": lambda a: a.downloads.append([]),
        digest(b"cut"): lambda a: a.downloads.append([["reversed.bin", digest(b"cut")]]),
    },
    "wrong steering": {
        "found [] in look 1, then ['left 1']": lambda a: a.looks.append((1, ["left 1"])),
        "'left 1'], but was sent": lambda a: a.looks.append((4, ["left 1"])),
        "'up'], but was sent": lambda a: a.looks.append((4, ["up"])),
        "had accepted ['right 2', 'left 1']": lambda a: a.accepted.reverse(),
        "had accepted ['left 1', 'right 2', 'lost']": lambda a: a.accepted.append("lost"),
    },
    "wrong retries": {
        "retried as ['retry', 'twin']": lambda a: a.retries.append("twin"),
        "retried as []": lambda a: a.retries.clear(),
        "repeated the steps ['0']": lambda a: a.deeds[3].update(step="0"),
        "did not find the steps {'0': 2}": lambda a: a.deeds[2].update(value=1),
    },
}


def test_a_sound_account_passes():
    assert [*Account().violations().values()] == [(1, [])] * 5


@pytest.mark.parametrize(("name", "words"), [(name, words) for name in SPOILERS for words in SPOILERS[name]])
def test_a_spoiled_account_is_caught(name, words):
    account = Account()
    SPOILERS[name][words](account)
    assert words in " ".join(account.violations()[name][1])

"""The check of the jobs that choose can fail."""

import pytest

from tests.chaos import checker
from tests.chaos.choice_checks import CHOICES, two_branches

STARTED = {"what": "started", "job": "one", "number": 1, "kind": "choosing", "owner": "ada"}


def took(branch, choices=CHOICES):
    return [{"what": "took a branch", "job": "one", "choice": choice, "branch": branch} for choice in choices]


def judged(deeds):
    return two_branches(checker.Evidence([STARTED], deeds))


def test_the_same_branches_in_each_attempt_pass():
    assert judged(took("left") + took("left")) == (1, [])


@pytest.mark.parametrize("choice", CHOICES)
def test_a_second_branch_is_caught(choice):
    assert judged(took("left") + took("right", [choice])) == (1, [f"one took ['left', 'right'] after {choice}"])


def test_a_choice_that_was_never_made_is_caught():
    assert judged(took("left", CHOICES[1:])) == (1, ["one took [] after two steps"])

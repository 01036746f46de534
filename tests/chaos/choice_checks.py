"""Judges the jobs that choose. The check has the form of those in `wait_checks.py`."""

from collections import defaultdict

CHOICES = ("two steps", "a step or a sleep", "a failure")


def two_branches(evidence):
    """A branch counts once its step is stored. Until then a crash may lose the choice, and the step with it."""
    choosers, violations = evidence.of_kind("choosing"), []
    for job_id, job in choosers.items():
        taken = defaultdict(set)
        for deed in job.did("took a branch"):
            taken[deed["choice"]].add(deed["branch"])
        violations += [
            f"{job_id} took {sorted(taken[choice])} after {choice}" for choice in CHOICES if len(taken[choice]) != 1
        ]
    return len(choosers), violations


CHECKS = {"two branches taken": ("jobs that choose", two_branches)}

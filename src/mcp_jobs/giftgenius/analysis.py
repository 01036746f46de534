"""The four stages of an analysis. The work of each is in steps, so after a crash none that has finished runs again."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from mcp_jobs import BlockingJob
from mcp_jobs.giftgenius.catalog import Catalog
from mcp_jobs.giftgenius.interests import BETWEEN_ANSWERS, Taste
from mcp_jobs.giftgenius.matching import Matcher
from mcp_jobs.giftgenius.report import GiftReport, Recipient
from mcp_jobs.giftgenius.roster import Employee, Roster
from mcp_jobs.giftgenius.text import tidy

PARSING = "Parsing the file"
EXTRACTING = "Extracting interests and departments"
MATCHING = "Matching gifts"
BUILDING = "Building the result"

BATCH = 200  # employees in a step: a crash costs one batch, and a step costs one write to disk
MAX_DEPARTMENT_CARDS = 200
SAMPLE_SIZE = 3

T = TypeVar("T")


def analyse(job: BlockingJob, roster: Roster, budget: float, catalog: Catalog) -> GiftReport:
    count = len(roster.employees)
    job.progress(10, stage=PARSING, message=f"{count:,} employees")
    if len({*roster.currencies, catalog.currency} - {None}) > 1:
        prices = f", and prices in {catalog.currency}" if catalog.currency else ""
        message = f"Budgets are in {', '.join(roster.currencies)}{prices}. Amounts are compared without conversion."
        job.warn(message, code="currency_mismatch")
    if roster.skipped:
        first, rows = roster.skipped[0], count + len(roster.skipped)
        message = f"Skipped {len(roster.skipped):,} of {rows:,} rows. Row {first.row}: {first.reason}"
        job.warn(message, code="rows_skipped")

    # A department's people go through together, so that its card can appear as soon as they are done.
    order = sorted(range(count), key=lambda place: roster.employees[place].department)
    employees = [roster.employees[place] for place in order]
    matcher = Matcher(catalog)

    job.progress(10, stage=EXTRACTING)
    tastes: list[list[Taste]] = []
    for start, batch in _batches(employees):
        tastes += job.step(f"interests:{start}", _extract, matcher, batch)
        job.progress(10 + 30 * len(tastes) / count, message=f"{len(tastes):,} of {count:,}")

    job.progress(40, stage=MATCHING)
    cards = _DepartmentCards(job, employees)
    recipients: list[Recipient] = []
    for start, batch in _batches(employees):
        matched = job.step(f"gifts:{start}", _match, matcher, batch, tastes[start : start + BATCH])
        cards.add(matched)
        recipients += matched
        job.progress(40 + 30 * len(recipients) / count, message=f"{len(recipients):,} of {count:,}")

    job.progress(70, stage=BUILDING)
    in_file_order = [recipient for _, recipient in sorted(zip(order, recipients, strict=True))]
    job.progress(85)
    report = GiftReport(
        employees=in_file_order,
        skipped=roster.skipped,
        totalCost=_cost(recipients),
        budget=budget,
        currency=catalog.currency,
        columns=roster.columns,
    )
    job.summary = report.summary()
    job.progress(100)
    return report


def _batches(items: Sequence[T]) -> Iterator[tuple[int, Sequence[T]]]:
    return ((start, items[start : start + BATCH]) for start in range(0, len(items), BATCH))


def _extract(matcher: Matcher, employees: Sequence[Employee]) -> list[list[Taste]]:
    vocabulary = matcher.vocabulary
    return [
        vocabulary.tastes_in(employee.interests)
        + ([vocabulary.refusal_of(employee.dislikes)] if employee.dislikes else [])
        for employee in employees
    ]


def _match(matcher: Matcher, employees: Sequence[Employee], tastes: Sequence[list[Taste]]) -> list[Recipient]:
    return [
        Recipient(
            name=employee.name,
            department=employee.department,
            interests=[taste.phrase for taste in own if taste.phrase],
            budget=employee.budget,
            gifts=matcher.choose(own, employee.budget),
            declined=any(taste.declines for taste in own),
            review=_own_words(employee) if _needs_a_look(own) else "",
        )
        for employee, own in zip(employees, tastes, strict=True)
    ]


def _needs_a_look(tastes: list[Taste]) -> bool:
    """Someone who asks for no gift and also names a wish may have meant either."""
    torn = any(taste.declines for taste in tastes) and any(taste.likes for taste in tastes)
    return torn or any(taste.unclear for taste in tastes)


def _own_words(employee: Employee) -> str:
    dislikes = f"\nDislikes: {employee.dislikes}" if employee.dislikes else ""
    lines = (employee.interests + dislikes).replace(BETWEEN_ANSWERS, "\n").splitlines()
    return " / ".join(filter(None, map(tidy, lines)))


def _cost(recipients: Sequence[Recipient]) -> float:
    return round(math.fsum(person.gifts[0].price for person in recipients if person.gifts), 2)


class _DepartmentCards:
    """Publishes a partial result for each of the largest departments, when its last person has gifts."""

    def __init__(self, job: BlockingJob, employees: Sequence[Employee]) -> None:
        self._job = job
        self._sizes = dict(Counter(employee.department for employee in employees).most_common(MAX_DEPARTMENT_CARDS))
        self._done: dict[str, list[Recipient]] = {department: [] for department in self._sizes}

    def add(self, recipients: Sequence[Recipient]) -> None:
        for recipient in recipients:
            if (done := self._done.get(recipient.department)) is not None:
                done.append(recipient)
                if len(done) == self._sizes[recipient.department]:
                    self._publish(recipient.department, done)

    def _publish(self, department: str, people: list[Recipient]) -> None:
        sample = [{"name": person.name, "gift": person.gifts[0].name} for person in people if person.gifts]
        card = {"department": department, "count": len(people), "sample": sample[:SAMPLE_SIZE]}
        self._job.partial(department or "No department", card)

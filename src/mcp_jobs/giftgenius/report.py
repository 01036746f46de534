"""The result of an analysis, and its form as a spreadsheet.

Employees are in the file's order. `interests` and `matched` are the person's own words, in lower case. `gifts` is empty
if the person wants none or nothing fits the budget, and `totalCost` sums the first choices. In the spreadsheet, text
that would run as a formula gets a leading `'`.
"""

import csv
import io
import re

from pydantic import BaseModel, ConfigDict, Field

from mcp_jobs.giftgenius.columns import Columns
from mcp_jobs.giftgenius.roster import Skipped


class Gift(BaseModel):
    id: str
    name: str
    price: float
    matched: list[str] = Field(description="The person's interests behind this gift; empty for a general gift.")


class Recipient(BaseModel):
    name: str
    department: str
    interests: list[str]
    budget: float | None = Field(default=None, description="The row's own budget, or else the job's.")
    gifts: list[Gift] = Field(description="Up to three, best first, each within the person's budget.")
    declined: bool = Field(default=False, description="The person asked for no gift, and has none.")
    review: str = Field(default="", description="The person's answer, if part of it was not understood.")

    def notes(self) -> list[str]:
        without = "Wants no gift." if self.declined else "No gift fits the budget."
        return [without] * (not self.gifts) + [f"Needs a look: {self.review}"] * bool(self.review)


class GiftReport(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    employees: list[Recipient]
    skipped: list[Skipped]
    total_cost: float = Field(alias="totalCost", description="The sum of everyone's first choice.")
    budget: float | None = Field(default=None, description="The most for a gift, unless a row has its own budget.")
    currency: str | None = Field(default=None, description="Of all amounts, such as USD, if the catalogue names one.")
    columns: Columns | None = None

    def summary(self) -> str:
        """One line for people, which owns up to anyone left out."""
        without = sum(not person.gifts for person in self.employees)
        declined = sum(person.declined for person in self.employees)
        unclear = sum(bool(person.review) for person in self.employees)
        parts = [f"Gifts for {_counted(len(self.employees) - without, 'employee')}, {self.total_cost:,.2f} in total"]
        parts += [f"no gift wanted by {declined:,}"] if declined else []
        parts += [f"nothing within budget for {without - declined:,}"] if without > declined else []
        parts += [f"{_counted(unclear, 'answer')} to look at"] if unclear else []
        parts += [f"{_counted(len(self.skipped), 'row')} skipped"] if self.skipped else []
        ignored = self.columns.about_ignored() if self.columns else []
        return " ".join(["; ".join(parts) + "." + self._terms(), *ignored])

    def _terms(self) -> str:
        if self.budget is None:
            return ""
        budget = f"{self.budget:,.2f} {self.currency or ''}".strip()
        own = sum(person.budget not in (None, self.budget) for person in self.employees)
        others = f", except for {own:,} with their own" if own else ""
        return f" The total counts first choices. The budget is {budget} a gift{others}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def to_csv(report: GiftReport) -> str:
    """One row for each employee, then one for each skipped row. No cell can become a formula."""
    parts = ("", " id", " price", " matched")
    header = ["Name", "Department", "Interests", *(f"Gift {n}{part}" for n in (1, 2, 3) for part in parts)]
    rows = [[*header, "Note", "Budget", "Currency"]]
    for person in report.employees:
        row = [person.name, person.department, ", ".join(person.interests)]
        for gift in person.gifts:
            row += [gift.name, gift.id, f"{gift.price:.2f}", ", ".join(gift.matched)]
        note = " ".join(person.notes())
        budget = "" if person.budget is None else f"{person.budget:.2f}"
        rows.append([*row, *[""] * (len(header) - len(row)), note, budget, report.currency or ""])
    for skipped in report.skipped:
        rows.append([*[""] * len(header), f"Row {skipped.row} was skipped. {skipped.reason}", "", ""])
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: str) -> str:
    # Also after a semicolon, where a spreadsheet in a locale with decimal commas starts a new cell.
    return re.sub(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", cell)

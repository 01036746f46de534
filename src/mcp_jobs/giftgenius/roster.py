"""Reads the employees from a table. Every row that is not blank becomes an employee, or is skipped with a reason.

A row is skipped, under the number that a spreadsheet shows, if it has no name, an unreadable budget or more cells than
the header, or if it is a total or the header again. First and last names in two columns are joined, and several columns
of interests merged. A budget that is empty, `-` or `n/a` takes the default.
"""

import re
from collections import Counter
from collections.abc import Iterator

from pydantic import BaseModel

from mcp_jobs import JobError
from mcp_jobs.giftgenius.columns import Columns, columns_of, employee_layout
from mcp_jobs.giftgenius.interests import BETWEEN_ANSWERS
from mcp_jobs.giftgenius.money import currency_of, decimal_mark_of, parse_amount
from mcp_jobs.giftgenius.table import Layout, Table, read_table
from mcp_jobs.giftgenius.text import quoted, words

MAX_EMPLOYEES = 50_000
MAX_NAME = 200
EMPLOYEES = employee_layout()

_NO_BUDGET = {"", "-", "–", "—", "n/a", "na", "null", "н/д", "n/d"}
_YES = {"yes", "y", "x", "true", "1", "✓", "да", "sì", "si", "sim"}
_TOTAL = re.compile(r"(grand |sub)?totals?|totale|total geral|sum|итого|итог|всего")


class Employee(BaseModel):
    name: str
    department: str
    interests: str
    budget: float
    dislikes: str = ""


class Skipped(BaseModel):
    row: int
    reason: str


class Roster(BaseModel):
    employees: list[Employee]
    skipped: list[Skipped]
    currencies: list[str]  # those that the budgets name
    columns: Columns | None = None


def read_roster(text: str, default_budget: float, layout: Layout = EMPLOYEES) -> Roster:
    table = read_table(text, layout)
    if len(table.rows) > MAX_EMPLOYEES:
        message = f"The file has {len(table.rows):,} rows, and the most is {MAX_EMPLOYEES:,}."
        raise JobError("file_too_large", message, "Split it, say by department.")
    budgets = [table.cell(cells, "budget") for _, cells in table.rows]
    decimal_mark = decimal_mark_of(budgets)
    employees, skipped = [], []
    for number, cells in table.rows:
        try:
            employees.append(_read_employee(table, layout, cells, default_budget, decimal_mark))
        except ValueError as problem:
            skipped.append(Skipped(row=number, reason=str(problem)))
    if not employees:
        message = f"No row can be used. Row {skipped[0].row}: {skipped[0].reason}"
        raise JobError("no_employees", message, "Correct the rows, and try again.")
    _unify_departments(employees)
    currencies = {currency_of(text) for text in {*budgets, table.cell(table.header, "budget")}}
    return Roster(
        employees=employees, skipped=skipped, currencies=sorted(filter(None, currencies)), columns=columns_of(table)
    )


def _read_employee(
    table: Table, layout: Layout, cells: list[str], default_budget: float, decimal_mark: str | None
) -> Employee:
    last = max(table.columns["interests"] + table.columns.get("dislikes", []))
    if not any(title.strip() for title in table.header[last + 1 :]):
        # A list typed without quotes, with no column after it to disturb.
        cells = [*cells[:last], ",".join(cells[last:]), *cells[last + 1 :]]
    elif table.overflows(cells):
        raise ValueError("The row has more cells than the header: put quotes around a value that holds the separator.")

    interests = [cells[position] for position in table.columns["interests"]]
    name, surname = table.cell(cells, "name"), table.cell(cells, "surname")
    if name == table.cell(table.header, "name") and layout.is_header(cells):
        raise ValueError("The row repeats the header.")
    if f" {surname} " not in f" {name} ":
        name = f"{name} {surname}".strip()
    if not name:
        raise ValueError("The name is missing.")
    if name.startswith("#") or (_TOTAL.fullmatch(" ".join(words(name))) and not any(map(str.isalpha, interests[0]))):
        raise ValueError(f"{quoted(name)} is not a person's name.")
    department = table.cell(cells, "department")
    if max(len(name), len(department)) > MAX_NAME:
        raise ValueError(f"The name or the department is longer than {MAX_NAME} characters.")

    written = table.cell(cells, "budget")
    try:
        budget = default_budget if written.lower() in _NO_BUDGET else parse_amount(written, decimal_mark)
    except ValueError as problem:
        raise ValueError(f"The budget {problem}.") from None
    dislikes = "\n".join(_dislikes(table, cells))
    answers = BETWEEN_ANSWERS.join(interests)
    return Employee(name=name, department=department, interests=answers, budget=budget, dislikes=dislikes)


def _dislikes(table: Table, cells: list[str]) -> Iterator[str]:
    for position in table.columns.get("dislikes", ()):
        if answer := cells[position].strip():
            # The header says what is turned down where the answer to "Allergic to nuts?" is "Yes".
            yield table.header[position] if answer.casefold().strip(".!") in _YES else answer


def _unify_departments(employees: list[Employee]) -> None:
    """Makes "Sales" and "SALES" one department, under its commonest spelling."""
    commonest: dict[str, str] = {}
    spelling = {
        written: commonest.setdefault(written.casefold().rstrip("."), written)
        for written, _ in Counter(employee.department for employee in employees).most_common()
    }
    for employee in employees:
        employee.department = spelling[employee.department]

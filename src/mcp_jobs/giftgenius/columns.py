"""Tells which column of a table of employees is which.

The headers of interests and dislikes are read as answers are: "Things you hate" is a refusal, and "Partner's hobbies"
is not understood as a wish. A header that the caller names counts as that column, whatever it says.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pydantic import BaseModel, Field

from mcp_jobs import JobError
from mcp_jobs.giftgenius.clauses import NEGATIONS, Stance
from mcp_jobs.giftgenius.interests import Vocabulary
from mcp_jobs.giftgenius.table import Layout, Table
from mcp_jobs.giftgenius.text import quoted, tidy, words

_PERSON = (
    "(employee|staff|staffmember|worker|person|colleague|recipient|teammember|сотрудника?|работника?"
    "|(del)?dipendente|collaboratore|(d[oa])?(funcionari[oa]|colaboradora?))"
)
_BUDGET = "(budget|бюджет|orcamento)"

_PATTERNS = {
    "name": [
        f"({_PERSON}s?|your)?(full(legal)?name|фио|полноеимя|nomecompleto|nominativo){_PERSON}?"
        "|name(and)?surname|first(name)?(and)?(last|sur)name|lastnamefirstname|фамилияи?имя(отчество)?|имяи?фамилия"
        "|nomee?(cognome|sobrenome)|cognomee?nome",
        f"({_PERSON}s?|your|whatisyour|ваше|seu)?(names?|имя|nome){_PERSON}?",
        f"{_PERSON}?(legal)?(first|given|fore)name|primeironome",
        f"{_PERSON}?(display|preferred|legal|preferredfirst)name",
        f"{_PERSON}s?|сотрудники",
        "whoareyou|как(вас|тебя)зовут|cometichiami|comosichiama|como(voce)?sechama",
    ],
    "surname": [f"{_PERSON}?(legal)?(last|family|sur)name|фамилия|cognome|sobrenome|apelido|ultimonome"],
    "department": [
        f"({_PERSON}|home|nome(d[oa]|del))?(department|dept|отделе?|департамент|подразделение|reparto|dipartimento"
        "|departamento|depto|setor|sector|settore)(name)?",
        "(team|команда|equipe|equipa|squadra)(name)?",
        "division|(business|org)?unit|area|ufficio",
    ],
    "budget": [
        f"(gift|personal|max)?{_BUDGET}(usd|eur|rub|руб|brl|gbp)?",
        f"(?!.*(code|owner|holder|year|department|dept|team|project|отдел)).*{_BUDGET}.*",
        "(gift|price|spend|spending)(limit|allowance)|max(imum)?(price|spend)|limit|лимит|limite|verba",
        "howmuch.*(spend|cost).*",
    ],
}
_HINT = (
    'Give the table a header row such as "Name,Interests", and optionally Department and Budget. Or say which columns '
    "are meant, with name_column and interests_column (--name-column and --interests-column in the demo)."
)
# These words name a column of interests even among words that we do not know, as in "Personal interests".
_ABOUT_INTERESTS = re.compile(
    r"interests|hobby|hobbies|pastimes|интересы|хобби|увлечени|interess[ie]|passatemp|passioni|(free|spare)time|forfun"
    r"|outside(of)?(work|theoffice)|свободноевремя|увлекае|tempolibero|tempolivre"
    r"|^(interest|интерес|passions|preferences|предпочтения|preferenze|preferencias|gostos)\d*$"
)
_LONGEST_HEADER = 200


class Columns(BaseModel):
    used: dict[str, list[str]] = Field(description="The headers that were read as name, interests, dislikes and so on.")
    ignored: list[str] = Field(description="The headers of all other columns. Nothing in them was read.")

    def about_used(self) -> str:
        used = "; ".join(f"{', '.join(map(quoted, titles))} as {column}" for column, titles in self.used.items())
        return f"Columns read: {used}."

    def about_ignored(self) -> list[str]:
        rest = f" and {len(self.ignored) - 10:,} more" if len(self.ignored) > 10 else ""
        return [f"Columns ignored: {', '.join(map(quoted, self.ignored[:10]))}{rest}."] if self.ignored else []


@dataclass(frozen=True)
class EmployeeLayout(Layout):
    named: Mapping[str, str] = field(default_factory=dict)  # the header that the caller chose for a column

    def columns_in(self, header: Sequence[str]) -> dict[str, list[int]]:
        chosen = {
            column: [n for n, cell in enumerate(header) if _plain(cell) == _plain(title)]
            for column, title in self.named.items()
        }
        taken = {n for positions in chosen.values() for n in positions}
        found = super().columns_in(["" if n in taken else cell for n, cell in enumerate(header)])
        if "name" in chosen:
            found.pop("name", None)
            found.pop("surname", None)
        taken.update(*found.values())
        for n, cell in enumerate(header):
            column = _read_header(cell[:_LONGEST_HEADER]) if n not in taken else None
            # Columns of dislikes add up, as to leave one out is to give what it lists.
            if column == "dislikes" or (column and column not in chosen):
                found.setdefault(column, []).append(n)
        for column, positions in chosen.items():
            if positions:
                found[column] = sorted(positions + found.get(column, []))
            else:
                found.pop(column, None)
        return found

    def missing_from(self, columns: Mapping[str, list[int]]) -> list[str]:
        return [
            f"column {quoted(self.named[column])}" if column in self.named else f"{column} column"
            for column in dict.fromkeys([*self.required, *self.named])
            if column not in columns
        ]


def employee_layout(name: str = "", interests: str = "", dislikes: str = "") -> Layout:
    """The arguments are the headers that a caller chose, if any."""
    given = {"name": name, "interests": interests, "dislikes": dislikes}
    named = {column: title for column, title in given.items() if title.strip()}
    if len({*map(_plain, named.values())}) < len(named):
        raise JobError("invalid_arguments", "One column was named for two purposes.", "Name each column only once.")
    return EmployeeLayout(_PATTERNS, ["name", "interests"], _HINT, named)


def columns_of(table: Table) -> Columns:
    titles = [tidy(cell)[:_LONGEST_HEADER] or f"Column {n}" for n, cell in enumerate(table.header, 1)]
    used = {n for positions in table.columns.values() for n in positions}
    unused = (n for n in range(len(titles)) if n not in used)
    return Columns(
        used={column: [titles[n] for n in at] for column, at in sorted(table.columns.items(), key=lambda c: c[1])},
        ignored=[titles[n] for n in unused if table.header[n].strip() or any(row[n].strip() for _, row in table.rows)],
    )


def _plain(title: str) -> str:
    return " ".join(words(title)) or tidy(title)


@cache
def _vocabulary() -> Vocabulary:
    return Vocabulary()


@lru_cache(maxsize=10_000)
def _read_header(header: str) -> str | None:
    """Whether a header asks for "interests" or for "dislikes"."""
    title = re.sub(r"^\W*(q\w*\s*)?\d+\W*|[(\[（].*|[?:.!]", " ", tidy(header), flags=re.IGNORECASE)
    clauses = _vocabulary().clauses_in(title)
    roles = [role for clause in clauses for role in clause.roles]
    about_interests = _ABOUT_INTERESTS.search("".join(words(title))) and "confli" not in title.lower()
    if negations := [at for at, role in enumerate(roles) if role in NEGATIONS and role != "no"]:
        # "Likes and dislikes" is a column of interests, in which the answer says which is which.
        before = [role for role in roles[: negations[0]] if role != "plain"]
        both = before[-1:] == ["liking"] and len(clauses) > 1
        return "interests" if both or before[-2:] in (["liking", "and"], ["liking", "or"]) else "dislikes"
    if roles[:1] == ["no"] and {*roles} & {"gift", "liking"}:  # by itself, "No" is the number of a row
        return "dislikes"
    if {*roles} & {"doubt", "hedge", "complaint", "person"}:
        return None
    asks_for_wishes = {*roles} & {"liking", "like"} and not any(clause.topics for clause in clauses)
    understood = all(clause.stance is Stance.WANTED for clause in clauses) and "unknown" not in roles
    return "interests" if about_interests or (asks_for_wishes and understood) else None

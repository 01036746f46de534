"""Finds the table in a CSV file or a workbook: its separator, its header, and which column is which.

A survey's question counts as a header, as in "What is your Full name?". In a workbook, the table is on the one visible
sheet that has such a header.
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from mcp_jobs import JobError
from mcp_jobs.giftgenius.text import quoted, tidy, words

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows
MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000

_SAVE_AGAIN = 'Save it from your spreadsheet as "CSV UTF-8" or as .xlsx, without a password.'
_DECORATION = re.compile(r"[\s|:=-]*|```\w*")  # blank, or the rules and fences of a table pasted from a chat
# The words that make a survey's question of a column's name.
_ASKING = frozenset(
    words(
        """what whats which s is are do does you your the a some please kindly enter type write state give provide tell
        share list select choose confirm fill us me here below in on of to for about with work working belong part
        currently current may can could we i have know required optional ваш ваше ваши ваша вы в каком какой какое
        укажите введите напишите пожалуйста работаете свое свой qual quale e il tuo tua inserisci lavori o seu sua em
        que voce trabalha informe digite"""
    )
)


@dataclass(frozen=True)
class Layout:
    """The columns that a kind of table has.

    Each has patterns for its header, the best first. They are matched against the header's letters and digits,
    without case, accents or a remark in brackets: "Full Name (legal)" is `fullname`.
    So is the question "2. What is your full name?".
    """

    patterns: Mapping[str, Sequence[str]]
    required: Sequence[str]
    hint: str

    def columns_in(self, header: Sequence[str]) -> dict[str, list[int]]:
        """The positions that fit each column best."""
        titles = {n: re.sub(r"[(\[（].*", "", tidy(cell)[:200]) for n, cell in enumerate(header) if cell}
        as_written = {n: "".join(words(title)) for n, title in titles.items()}
        as_asked = {n: _subject_of(title) for n, title in titles.items()}
        found = {}
        for column, patterns in self.patterns.items():
            for pattern in patterns:
                positions = [n for n, key in as_written.items() if re.fullmatch(pattern, key)]
                if positions := positions or [n for n, key in as_asked.items() if re.fullmatch(pattern, key)]:
                    found[column] = positions
                    break
        return found

    def is_header(self, cells: Sequence[str]) -> bool:
        return not self.missing_from(self.columns_in(cells))

    def missing_from(self, columns: Mapping[str, list[int]]) -> list[str]:
        """The required columns that were not found, as an error names them."""
        return [f"{column} column" for column in self.required if column not in columns]


def _subject_of(question: str) -> str:
    asked = re.split(r"[?:]", re.sub(r"^\W*(q\w*\s*)?\d+\W*", "", question, flags=re.IGNORECASE))[0]
    return "".join(word for word in words(asked) if word not in _ASKING)


@dataclass(frozen=True)
class Table:
    header: list[str]
    columns: dict[str, list[int]]
    rows: list[tuple[int, list[str]]]  # numbered as a spreadsheet shows them; none is blank or shorter than the header

    def position(self, column: str) -> int | None:
        """Where the column is, if the table has it. Two candidates are an error, as either could be meant."""
        positions = self.columns.get(column, [])
        if len(positions) > 1:
            names = " and ".join(quoted(self.header[position]) for position in positions[:2])
            raise JobError("ambiguous_columns", f"{names} could both be the {column} column.", "Rename or remove one.")
        return positions[0] if positions else None

    def cell(self, cells: Sequence[str], column: str) -> str:
        position = self.position(column)
        return "" if position is None else tidy(cells[position])

    def overflows(self, cells: Sequence[str]) -> bool:
        """Whether a row is wider than the header, as when a separator inside a value has shifted its cells."""
        return any(cell.strip() for cell in cells[len(self.header) :])


def as_csv(data: bytes, layout: Layout) -> str:
    """The text of a CSV file, or of the one sheet of an .xlsx workbook that has the layout's columns."""
    if data.startswith(b"PK\x03\x04"):
        return _sheet_as_csv(data, layout)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise JobError(
            "unreadable_file", "The file is neither UTF-8 text nor an .xlsx workbook.", _SAVE_AGAIN
        ) from None


def read_table(text: str, layout: Layout) -> Table:
    """The rows below the first row that names the layout's columns. Titles and notes above it are passed over."""
    lines = list(io.StringIO(text.removeprefix("\ufeff"), newline=None))
    if not text.strip():
        raise JobError("empty_file", "The file is empty.", layout.hint)
    separator, header_row, header = _find_header(lines, layout)
    if len(header) * len(lines) > MAX_CELLS:
        raise _too_large()
    rows = [
        (number, cells + [""] * (len(header) - len(cells)))
        for number, cells in enumerate(_records(lines, separator), 1)
        if number > header_row and not _DECORATION.fullmatch("".join(cells).strip())
    ]
    if not rows:
        raise JobError("empty_file", "The file has a header and no rows below it.", "Add the rows, and try again.")
    return Table(header, layout.columns_in(header), rows)


def _find_header(lines: list[str], layout: Layout) -> tuple[str, int, list[str]]:
    candidates = []
    for separator in SEPARATORS:
        try:
            for number, cells in enumerate(islice(_reader(lines, separator), HEADER_WITHIN), 1):
                columns = layout.columns_in(cells)
                missing = layout.missing_from(columns)
                # Short of a whole header, the closest and widest row makes the most useful error.
                candidates.append(((-len(missing), len(columns), len(cells), -number), separator, number, cells))
                if not missing:
                    break
        except csv.Error:
            continue  # a wrong separator can make the whole file one oversized cell
    if not candidates:
        raise JobError("unreadable_file", "The file is not a table.", _SAVE_AGAIN)
    _, separator, number, cells = max(candidates)
    if missing := layout.missing_from(layout.columns_in(cells)):
        seen = ", ".join(map(quoted, cells[:12]))
        message = f"The file has no {' and no '.join(missing)}. Row {number} has {seen}."
        raise JobError("missing_column", message, layout.hint)
    return separator, number, cells


def _reader(lines: Sequence[str], separator: str, *, strict: bool = False) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    reader, start = _reader(lines, separator), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A stray quote would swallow the rows after it, so a value with line breaks must be well formed.
                list(_reader([line.rstrip() for line in lines[start : reader.line_num]], separator, strict=True))
            start = reader.line_num
            yield cells
    except csv.Error:
        message = f"Line {start + 1} has a quotation mark that is never closed, or a value of over 131,072 characters."
        raise JobError("unreadable_file", message, "Correct that line, and try again.") from None


def _sheet_as_csv(data: bytes, layout: Layout) -> str:
    try:
        sheets = _read_sheets(data)
    except JobError:
        raise
    except Exception as error:  # openpyxl has no common class for the ways in which a file can be damaged
        raise JobError("unreadable_file", "The file is not a readable .xlsx workbook.", _SAVE_AGAIN) from error
    fitting = [name for name, rows in sheets.items() if any(map(layout.is_header, rows[:HEADER_WITHIN]))]
    if len(fitting) > 1:
        message = f"The sheets {quoted(fitting[0])} and {quoted(fitting[1])} could both be meant."
        raise JobError("ambiguous_sheets", message, "Put all rows on one sheet, or hide the other sheets.")
    text = io.StringIO()
    # With no fitting sheet, reading the longest one explains what it lacks.
    chosen = fitting[0] if fitting else max(sheets, key=lambda name: len(sheets[name]), default="")
    csv.writer(text).writerows(sheets.get(chosen, []))
    return text.getvalue()


def _read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    import openpyxl  # slow to import, and most files are CSV

    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
        raise _too_large()
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read
    sheets: dict[str, list[list[str]]] = {}
    cells = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some exporters state a wrong size, which would cut rows off
        rows = sheets[sheet.title] = []
        for values in sheet.iter_rows(values_only=True):
            cells += len(values) + 1
            if cells > MAX_CELLS:
                raise _too_large()
            filled = max((n for n, value in enumerate(values, 1) if value is not None), default=0)
            rows.append([_cell_text(value) for value in values[:filled]])
        # Cells cannot shift in a sheet, so a note beside the table must not look like an overflow.
        width = max(map(len, rows), default=0)
        for row in rows[:HEADER_WITHIN]:
            row += [""] * (width - len(row))
    return sheets


def _too_large() -> JobError:
    message = f"The table has over {MAX_CELLS:,} cells, or unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB."
    return JobError("file_too_large", message, "Keep only the sheet and the columns that are needed.")


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}".removesuffix(".00")  # never three decimals, which would read as ambiguous
    return "" if value is None else str(value)

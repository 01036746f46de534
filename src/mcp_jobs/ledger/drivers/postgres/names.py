"""Names the ledger's schema in each statement, as a pooler does not keep `search_path`."""

import re
from functools import lru_cache

from mcp_jobs.ledger.migrations import schema

_NEW_TABLE = re.compile(r"\b(?:CREATE (?:\w+ )*?(?:TABLE|VIEW)(?: IF NOT EXISTS)?|RENAME TO) (\w+)", re.IGNORECASE)
# Texts, quoted names, comments and dotted names are each one token, so nothing inside them is taken for a table.
_TOKEN = re.compile(r"""'[^']*'|--.*|(?:"[^"]*"|[\w.])+|\S""")
_BEFORE_A_TABLE = re.compile(
    r"(?<!\w)((?<!DISTINCT )FROM|JOIN|INTO|UPDATE|TRUNCATE|REFERENCES|USING|ONLY|(TABLE|VIEW)( IF( NOT)? EXISTS)?)$"
)
_STARTS_A_LIST = frozenset({"FROM", "USING", "TRUNCATE"})
_ENDS_A_LIST = frozenset(
    {"SELECT", "WHERE", "GROUP", "ORDER", "WINDOW", "LIMIT", "RETURNING", "SET", "CONFLICT", "FOR", ";"}
)


@lru_cache(maxsize=4)
def _tables(migrations: tuple[tuple[str, ...], ...]) -> frozenset[str]:
    words = " ".join(word for step in migrations for statement in step for word in statement.split())
    return frozenset({"LEDGER_FORMAT", *_NEW_TABLE.findall(words.upper())})


@lru_cache(maxsize=512)
def qualify(sql: str, schema_name: str) -> str:
    """Put the schema before every table that a migration makes. A column or an alias of that name is left alone."""
    tables = _tables(schema.MIGRATIONS)
    defines_columns = re.match(r"\s*(CREATE|ALTER)\s+TABLE", sql, re.IGNORECASE) and "COLLATE" not in sql.upper()
    is_on_a_table = re.match(r"\s*(CREATE|DROP)\s+(\w+\s+){0,2}(INDEX|TRIGGER)\b", sql, re.IGNORECASE)
    words = [""]
    in_list = [False]  # for each open bracket, whether a comma there leads to another table

    def rewrite(token: re.Match[str]) -> str:
        text, word, last = token[0], token[0].upper(), words[-1]
        if text.startswith("--"):
            return text
        if word in tables and (
            _BEFORE_A_TABLE.search(" ".join(words[-4:]))
            or (last == "," and in_list[-1])
            or (last == "ON" and is_on_a_table)
        ):
            text = f'"{schema_name}".{text}'
        elif text == "TEXT" and defines_columns:
            text = 'TEXT COLLATE "C"'  # SQLite's order, and the fastest
        elif word == "(":
            in_list.append(False)
        elif word == ")":
            in_list.pop()
        elif word in _STARTS_A_LIST | _ENDS_A_LIST and last != "DISTINCT":
            in_list[-1] = word in _STARTS_A_LIST
        words.append(word)
        return text

    return _TOKEN.sub(rewrite, sql)

"""A ledger as SQL text, written and read by the database's own tools."""

import re
import sqlite3
import tempfile
from contextlib import closing

SCHEMA = "released_ledger"


class SqliteStore:
    back_end = "sqlite"

    def __init__(self, path):
        self.location = str(path)

    def dump(self):
        with closing(sqlite3.connect(self.location)) as connection:
            connection.execute("BEGIN")
            return "\n".join(connection.iterdump()) + "\n"

    def load(self, sql):
        with closing(sqlite3.connect(self.location)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
            connection.executescript(sql)

    def rows(self, sql):
        with closing(sqlite3.connect(self.location)) as connection, connection:
            return ["|".join(map(str, row)) for row in connection.execute(sql)]

    def definitions(self):
        return sorted(row.split() for row in self.rows("SELECT name, sql FROM sqlite_master"))


class PostgresStore:
    back_end = "postgres"

    def __init__(self, postgres):
        self._postgres = postgres
        self.location = postgres.new_ledger()
        self._schema = self.location.rpartition("=")[2]

    def dump(self, *options):
        sql = self._postgres.dump(f"--schema={self._schema}", "--inserts", "--no-owner", *options)
        # Comments, settings and psql's commands differ between versions of PostgreSQL.
        sql = re.sub(r"^(--.*|SET .*|\\.*|SELECT pg_catalog.set_config.*|)\n", "", sql, flags=re.MULTILINE)
        return re.sub(rf"\b{self._schema}\b", SCHEMA, sql)

    def load(self, sql):
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as script:  # too long for a command's argument
            script.write(f"\\set ON_ERROR_STOP on\n\\encoding UTF8\n{sql.replace(SCHEMA, self._schema)}")
            script.flush()
            self._postgres.sql(f"\\include {script.name}")

    def rows(self, sql):
        return self._postgres.sql(f"SET search_path = {self._schema}; {sql}")

    def definitions(self):
        return self.dump("--schema-only").splitlines()

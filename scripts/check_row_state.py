"""Fails if code outside the ledger touches a row's `state`. `make lint` runs it."""

import ast
import sys
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src" / "mcp_jobs"
NAMES = {"state", "JobState", "new_payloads", "journal_changes", "new_files"}
# Things that have a `state` of their own.
OTHERS = {"app.state", "cycle.state", "core.state", "query.state", "self._cycle.state", "self.state"}


def touches(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name) if name in NAMES and ast.unparse(node) not in OTHERS:
                yield node.lineno
            case ast.alias(name="JobState"):
                yield node.lineno


if __name__ == "__main__":
    outside = [path for path in sorted(PACKAGE.rglob("*.py")) if PACKAGE / "ledger" not in path.parents]
    found = [f"{path}:{line}" for path in outside for line in touches(path.read_text("utf-8"))]
    for place in found:
        print(f"{place}: only the ledger touches a row's state. Add a property or a transition in ledger/record.")
    sys.exit(bool(found))

"""An editor has something to show for every public name, and for every member of the classes that users meet."""

import ast
import importlib
import inspect
import sys
from itertools import pairwise

import pytest

from mcp_jobs.core.jobs import Jobs
from mcp_jobs.model.events import EVENT_TYPES, AppEvent, Question
from mcp_jobs.model.snapshot import ErrorInfo, FileInfo, WarningInfo
from mcp_jobs.model.tracker import TrackedJob
from tests.released.surface import MODULES

HANDED_OUT = [Jobs, TrackedJob, Question, ErrorInfo, WarningInfo, FileInfo, AppEvent, *EVENT_TYPES.values()]
EXPORTED = {name: getattr(module, name) for module in map(importlib.import_module, MODULES) for name in module.__all__}
PUBLIC = EXPORTED | {kind.__name__: kind for kind in HANDED_OUT}


def definitions(body):
    """Each name with its docstring. An attribute's is the string after it, which exists only in the source."""
    for node, following in pairwise([*body, None]):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, ast.get_docstring(node)
            if node.name == "__init__":
                yield from ((name[5:], doc) for name, doc in definitions(node.body) if name.startswith("self."))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            doc = isinstance(following, ast.Expr) and ast.get_docstring(ast.Module([following], []))
            for target in getattr(node, "targets", None) or [node.target]:
                yield from ((ast.unparse(each), doc) for each in getattr(target, "elts", [target]))


def undocumented_members(kind):
    """A member that overrides another inherits its docstring. A framework's own members are its to document."""
    ours = [base for base in kind.__mro__ if base.__module__.partition(".")[0] == kind.__module__.partition(".")[0]]
    foreign = {name for base in kind.__mro__ if base not in ours for name in vars(base)}
    found = [each for base in ours for each in definitions(ast.parse(inspect.getsource(base)).body[0].body)]
    return {name for name, _ in found if not name.startswith("_")} - {name for name, doc in found if doc} - foreign


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_and_its_members_have_docstrings(name):
    value = PUBLIC[name]
    assert dict(definitions(ast.parse(inspect.getsource(sys.modules[value.__module__])).body))[name]
    assert not isinstance(value, type) or undocumented_members(value) == set()


class Sample:
    told: int
    """Said."""
    field: int

    def __init__(self):
        self.attribute = self._private = 1

    @property
    def shown(self): ...

    def method(self): ...


def test_each_kind_of_missing_docstring_is_noticed():
    assert undocumented_members(Sample) == {"field", "attribute", "shown", "method"}

"""The manual's programs and excerpts run, and its links lead somewhere. Guides have their own tests."""

import builtins
import importlib
import os
import re
import shutil
import symtable
import sys
import textwrap

import pytest
from mcp import Client, StdioServerParameters

from tests.docs.excerpt import readers_own, saved_files
from tests.server.events.conftest import certificate  # noqa: F401
from tests.support.forking import start_python
from tests.support.needs import ROOT

PAGES = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
MODULES = (
    "mcp_jobs",
    "mcp_jobs.testing",
    "mcp_jobs.fastmcp",
    "mcp_jobs.celery",
    "mcp_jobs.pydantic_ai",
    "mcp_jobs.openai_agents",
)
TESTED_ELSEWHERE = ("docs/tutorial.md", "docs/testing.md", "docs/patterns.md", "docs/fastmcp.md")
BLOCKS = {
    f"{name}-{number}": code
    for name, page in sorted(PAGES.items())
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page, re.DOTALL), 1)
    if name not in TESTED_ELSEWHERE
}


def undefined_names(code):
    top = symtable.symtable(f"async def block():\n{textwrap.indent(code, ' ')}", "block", "exec")  # allows `await`
    scopes, used = [top], set()
    for scope in scopes:
        scopes += scope.get_children()
        used |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return used - {*dir(builtins), "__file__"}


def test_a_missing_import_is_found():
    assert undefined_names("import json\n\ndef load(job: Job):\n    json.loads(os.name)\nawait load()") == {"Job", "os"}


@pytest.mark.parametrize("block", BLOCKS)
def test_a_block_imports_what_it_uses_and_runs(block, tmp_path, certificate):  # noqa: F811
    code = BLOCKS[block]
    left_to_the_reader = undefined_names(code)
    assert left_to_the_reader <= readers_own().keys(), "Import or define these, or add them to `readers_own`."
    for name, saved in saved_files(PAGES[block.rpartition("-")[0]]):
        (tmp_path / name).write_text(saved, "utf-8")
    (tmp_path / "example.py").write_text(code, "utf-8")
    (tmp_path / "importer.py").write_text("import example")
    shutil.copy(certificate.file, tmp_path / "our-ca.pem")
    if left_to_the_reader:
        arguments = ["-m", "tests.docs.excerpt", "example.py"]
    else:  # a server would take a port and run for ever, so that is only imported
        arguments = ["importer.py" if "__main__" in code else "example.py"]
    keys = dict.fromkeys(re.findall(r'environ\["(\w+)"]', code), "a made-up key, of more than 32 letters")
    env, log = os.environ | keys | {"PYTHONPATH": str(ROOT)}, tmp_path / "log"
    assert start_python(arguments, env=env, cwd=tmp_path, log=log).wait() == 0, log.read_text()


async def test_the_first_server_gives_its_result_to_a_host(tmp_path):
    (tmp_path / "reports.py").write_text(BLOCKS["README.md-1"])
    host = StdioServerParameters(command=sys.executable, args=[str(tmp_path / "reports.py")], env=dict(os.environ))
    async with Client(host) as client:
        answer = await client.call_tool("build_report", {"year": 101}, meta={"mcp-jobs/wait": 20})
    assert answer.structured_content == {"result": 5050}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    prose = re.sub(r"```.*?```", "", PAGES[name], flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        file, _, anchor = link.partition("#")
        target = (ROOT / name).parent / file if file else ROOT / name
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text("utf-8")), link
    assert name == "README.md" or f"({name})" in PAGES["README.md"]


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_in_the_manual(module):
    """As code: it begins a code span, or an example imports it. The same word in a sentence does not count."""
    manual = "".join(PAGES.values())
    spans = re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", manual, flags=re.DOTALL))
    named = {found[1] for span in spans if (found := re.match(rf"(?:{module}\.)?(\w+)(?:[(.]|$)", span))}
    named |= {name for line in re.findall(rf"^from {module} import (.*)", manual, re.M) for name in line.split(", ")}
    assert {*importlib.import_module(module).__all__} - named == set()

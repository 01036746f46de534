import csv
import json
import os
import subprocess
import sys

import openpyxl
import pytest
from typer.testing import CliRunner

from mcp_jobs.cli.main import app

# The first server stops short of the job's end, so that the kill cannot come too late.
CLI_WITH_A_HELD_SERVER = """
from mcp_jobs.cli import main
from mcp_jobs.cli.demo import run
run._LAUNCHER = '''
import os, sys, time
from mcp_jobs.giftgenius import analysis
if not os.path.exists(sys.argv[-1]):  # the file of its process id
    analysis._cost = lambda recipients: time.sleep(600)
''' + run._LAUNCHER
main.app()
"""


def demo(*arguments, cwd, cli=("-m", "mcp_jobs.cli"), **environment):
    command = [sys.executable, *cli, "demo", *arguments]
    env = {**os.environ, "COLUMNS": "120", **environment}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=150)


def test_the_sample_job_survives_a_kill_and_prints_its_result_alone(tmp_path):
    run = demo("--crash", "--json", cwd=tmp_path, cli=("-c", CLI_WITH_A_HELD_SERVER))
    assert run.returncode == 0, run.stderr
    employees = json.loads(run.stdout)["employees"]
    assert len(employees) == 2000
    assert all(person["gifts"] for person in employees)
    assert "Killed the server" in run.stderr
    assert "attempt 2, after worker_lost" in run.stderr
    assert "INFO" not in run.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_workbook_gives_a_table_and_a_spreadsheet_in_which_text_stays_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Full Name", "Hobbies"], ["[bold]Ольга", "шахматы"], ["@SUM(1)", "golf"], [None, "tea"]]:
        book.active.append(row)
    book.save(tmp_path / "staff.xlsx")
    run = demo("staff.xlsx", "--budget", "25,00", "--out", "gifts.csv", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert "[bold]Ольга" in run.stdout
    assert "Skipped row 4. The name is missing." in run.stdout
    assert "Gifts for 2 employees, 41.00 in total; 1 row skipped." in run.stdout
    with (tmp_path / "gifts.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["Name"], row["Gift 1"], row["Note"]) for row in csv.DictReader(file)]
    assert rows == [
        ("[bold]Ольга", "Magnetic travel chess set", ""),
        ("'@SUM(1)", "Golf divot tool and marker", ""),
        ("", "", "Row 4 was skipped. The name is missing."),
    ]


@pytest.mark.slow
def test_flags_name_the_columns(tmp_path):
    (tmp_path / "club.csv").write_text("Nick,Bio,Misc,Age\nann,kein Golf,blankets,30\nbo,no gift please,,40\n")
    run = demo("club.csv", "--name-column=Nick", "--interests-column=Bio", "--dislikes-column=Misc", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
    assert 'Columns read: "Nick" as name; "Bio" as interests; "Misc" as dislikes.' in run.stdout
    assert 'Columns ignored: "Age".' in run.stdout
    assert "ann needs a look: kein Golf" in run.stdout
    assert "Wants no gift" in run.stdout
    assert "throw blanket" not in run.stdout


@pytest.mark.slow
def test_a_failed_job_prints_its_message_and_hint(tmp_path):
    (tmp_path / "staff.csv").write_text("name,email\nAnn,ann@example.com\n")
    run = demo("staff.csv", "--json", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (1, "")
    assert "Error: The file has no interests column." in run.stderr
    assert "Hint: Give the table a header row" in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing.csv"], "nothing.csv cannot be read"),
        (["staff.csv", "--out", "staff.csv"], "the file of employees itself"),
        (["staff.csv", "--out", "nowhere/gifts.csv"], "existing folder"),
        (["staff.csv", "--budget", "1.200"], "could mean 1200 or 1.2"),
    ],
)
def test_a_mistaken_command_is_refused_before_any_work(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.csv").write_text("name,interests\nAnn,tea\n")
    result = CliRunner().invoke(app, ["demo", *arguments])
    assert result.exit_code == 1
    assert cause in result.output
    assert (tmp_path / "staff.csv").read_text() == "name,interests\nAnn,tea\n"

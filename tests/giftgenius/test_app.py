import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import openpyxl
import pytest

from mcp_jobs.giftgenius import app
from mcp_jobs.giftgenius.analysis import BUILDING, EXTRACTING, MATCHING, MAX_DEPARTMENT_CARDS, PARSING
from mcp_jobs.giftgenius.report import GiftReport, to_csv
from mcp_jobs.giftgenius.sample import sample_employees
from mcp_jobs.testing import harness

TOOL = "start_bulk_gift_analysis"


@pytest.fixture
async def h():
    async with harness(app.server) as running:
        yield running


@pytest.fixture
def uploads(tmp_path):
    """Serves `tmp_path` on loopback, and notes each download."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.downloads.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.downloads = []
        server.file = lambda name: {"download_url": f"http://127.0.0.1:{server.server_port}/{name}", "file_id": "f1"}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def of_type(job, name):
    return [event for event in job.events if event.type == name]


async def test_the_result_keeps_the_files_order_and_owns_up_to_skipped_rows(h):
    text = "name,department,interests,budget\nZoe,Sales,Espresso,\n,IT,tea,\nAl,IT,origami,10\nBo,Sales,golf,1\n"
    job = await h.run(TOOL, {"csv": text, "budget": 25})
    zoe, al, bo = job.result["employees"]
    assert (zoe["name"], zoe["department"], zoe["interests"]) == ("Zoe", "Sales", ["espresso"])
    cups = {"id": "GG-003", "name": "Pair of stoneware espresso cups", "price": 24, "matched": ["espresso"]}
    assert zoe["gifts"][0] == cups
    assert [(gift["price"], gift["matched"]) for gift in al["gifts"]] == [(9.5, []), (7, []), (3.5, [])]
    assert bo["gifts"] == []
    assert job.result["skipped"] == [{"row": 3, "reason": "The name is missing."}]
    assert job.result["totalCost"] == 33.5
    assert job.snapshot.summary == (
        "Gifts for 2 employees, 33.50 in total; nothing within budget for 1; 1 row skipped. "
        "The total counts first choices. The budget is 25.00 USD a gift, except for 2 with their own."
    )
    assert (job.result["budget"], job.result["currency"]) == (25, "USD")
    assert [person["budget"] for person in job.result["employees"]] == [25, 10, 1]
    assert [warning.code for warning in of_type(job, "system.warning")] == ["rows_skipped"]


@pytest.mark.parametrize("budget", ["20,00", "20.00", " 20 ", "$20"])
async def test_a_budget_sent_as_text_is_read_as_a_person_would(h, budget):
    job = await h.run(TOOL, {"csv": "name,interests\nAnn,tea", "budget": budget})
    assert (job.result["budget"], job.result["employees"][0]["gifts"][0]["price"]) == (20, 18)


async def test_a_surveys_column_of_dislikes_rules_gifts_out_and_a_negation_stays_in_its_column(h):
    header = "What is your Full name?,Hobby 1,Hobby 2,Anything you don't want?"
    job = await h.run(TOOL, {"csv": f'{header}\nAnn,no golf,chess,"Books, clocks"\nBo,wine,,alcohol\nCy,tea,,none'})
    ann, bo, cy = job.result["employees"]
    assert ann["interests"] == ["no golf", "chess"]
    assert [gift["id"] for gift in ann["gifts"]] == ["GG-324", "GG-322"]
    assert ann["review"] == "no golf / chess / Dislikes: Books, clocks"
    assert [[gift["matched"] for gift in person["gifts"]] for person in (bo, cy)] == [[[]] * 3, [["tea"]] * 3]


async def test_the_report_owns_up_to_unclear_answers_declined_gifts_and_ignored_columns(h):
    text = "Nick,Bio,Shoe size\nAnn,Chess. Dogs scare me,38\nBo,I do not want a gift,44\nCy,no wine,41\n"
    job = await h.run(TOOL, {"csv": text, "name_column": "Nick", "interests_column": "Bio"})
    people = job.result["employees"]
    assert [(p["review"], p["declined"], len(p["gifts"])) for p in people] == [
        ("Chess. Dogs scare me", False, 3),
        ("", True, 0),
        ("", False, 3),
    ]
    assert job.result["columns"] == {"used": {"name": ["Nick"], "interests": ["Bio"]}, "ignored": ["Shoe size"]}
    assert job.snapshot.summary.startswith("Gifts for 2 employees, 84.00 in total; no gift wanted by 1; 1 answer to")
    assert job.snapshot.summary.endswith('Columns ignored: "Shoe size".')
    sheet = job.files["gifts.csv"].read_text("utf-8-sig")
    assert "Needs a look: Chess. Dogs scare me" in sheet and "Wants no gift." in sheet


async def test_four_stages_reach_their_marks_and_each_department_gets_a_card(h):
    job = await h.run(TOOL, {"csv": sample_employees(500)})
    reached = {event.stage: event.percentage for event in of_type(job, "job.progress")}
    assert list(reached.items()) == [(PARSING, 10), (EXTRACTING, 40), (MATCHING, 70), (BUILDING, 100)]
    cards = {event.key: event.data for event in of_type(job, "job.partial")}
    people = job.result["employees"]
    assert {key: card["count"] for key, card in cards.items()} == Counter(person["department"] for person in people)
    first = next(person for person in people if person["department"] == "Sales")
    assert cards["Sales"]["sample"][0] == {"name": first["name"], "gift": first["gifts"][0]["name"]}


async def test_a_department_for_each_person_does_not_flood_the_view(h):
    text = "name,interests,team\n" + "".join(f"P{n},tea,T{n}\n" for n in range(MAX_DEPARTMENT_CARDS + 50))
    job = await h.run(TOOL, {"csv": text})
    assert len(of_type(job, "job.partial")) == MAX_DEPARTMENT_CARDS
    assert len(job.result["employees"]) == MAX_DEPARTMENT_CARDS + 50


async def test_crashes_change_neither_the_result_nor_the_cards(h):
    arguments = {"csv": sample_employees(500)}
    calm = await h.run(TOOL, arguments)
    crashed = await h.run(TOOL, arguments, crash_after=["parse", "gifts:200"], crash_in="interests:200")
    assert crashed.snapshot.attempt == 4
    assert crashed.result == calm.result
    cards = [[(event.key, event.data) for event in of_type(job, "job.partial")] for job in (calm, crashed)]
    assert cards[0] == cards[1]


@pytest.mark.parametrize(("budget", "warnings"), [("1 200 ₽", 1), ("$50", 0), ("50", 0)])
async def test_a_budget_in_another_currency_than_the_prices_is_pointed_out(h, budget, warnings):
    job = await h.run(TOOL, {"csv": f"name,interests,budget\nAnn,tea,{budget}"})
    assert [event.code for event in of_type(job, "system.warning")] == ["currency_mismatch"] * warnings


async def test_an_unusable_file_fails_the_job_with_a_hint(h):
    job = await h.run(TOOL, {"csv": "name,email\nAnn,ann@example.com"})
    assert (job.status, job.error.code) == ("failed", "missing_column")
    assert "Name,Interests" in job.error.hint


async def test_an_uploaded_workbook_is_downloaded_once_even_after_a_crash(h, uploads, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "PRIVATE_FILE_HOSTS", ["127.0.0.1"])
    book = openpyxl.Workbook()
    book.active.append(["Nome", "Interesses"])
    book.active.append(["João", "futebol"])
    book.save(tmp_path / "staff.xlsx")
    job = await h.run(TOOL, {"file": uploads.file("staff.xlsx")}, crash_after="parse")
    assert job.result["employees"][0]["gifts"][0]["matched"] == ["futebol"]
    assert uploads.downloads == ["/staff.xlsx"]

    expired = await h.run(TOOL, {"file": uploads.file("gone.csv")})
    assert expired.error.code == "download_failed"


async def test_a_link_into_the_servers_own_network_is_not_followed(h, uploads):
    job = await h.run(TOOL, {"file": uploads.file("staff.csv")})
    assert (job.error.code, uploads.downloads) == ("url_refused", [])


async def test_exactly_one_of_text_and_file_is_needed(h, uploads):
    both = await h.run(TOOL, {"csv": "name,interests\nAnn,tea", "file": uploads.file("staff.csv")})
    neither = await h.run(TOOL, {})
    assert (both.error.code, neither.error.code) == ("invalid_arguments", "empty_file")


async def test_a_file_goes_in_and_the_list_comes_out_as_one(h, tmp_path):
    (staff := tmp_path / "staff.csv").write_text("Name;Interests\nJoão;tea\n", "utf-8-sig")
    for given in (staff, "data:text/csv,name,interests%0AJo%C3%A3o,tea"):
        job = await h.run(TOOL, {"file": given})
        content = job.files["gifts.csv"].read_bytes()
        assert content == to_csv(GiftReport.model_validate(job.result)).encode("utf-8-sig")
        assert "João" in content.decode() and job.snapshot.files[0].mime_type == "text/csv"

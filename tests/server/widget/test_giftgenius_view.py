import json
import shutil

import pytest
from playwright.async_api import expect

from mcp_jobs.giftgenius.catalog import SAMPLE_CATALOG
from mcp_jobs.giftgenius.report import GiftReport, to_csv
from mcp_jobs.giftgenius.sample import sample_employees
from tests.server.widget.harness import Server
from tests.support.waiting import until

pytestmark = pytest.mark.slow

TOOL = "start_bulk_gift_analysis"
UNFINISHED = ("pending", "running")
LATER_FIELDS = ("budget", "currency", "columns", "declined", "review")
MARKUP = "<img src=x onerror=alert(1)>"
AWKWARD = f'''Name,Department,Interests,Budget
{MARKUP},{MARKUP},chess,
"=1+1;@SUM(A1) ""Zé""",Sales,"кофе, yoga",
Penny Less,Sales,golf,0.01
,Sales,tennis,
Vague,Sales,{MARKUP} wine,
Modest,Sales,I do not want a gift,
'''
LONG_NAME = "Maria Esperanza de los Ángeles Fernández-Villaverde"
STAFF = f"""Name,Department,Interests,Budget
Łukasz Wójcik,IT,chess,
Søren Holm,IT,"I don't drink alcohol, coffee or tea",30
Aoife O’Brien,Sales,knitting,
Lucia Novak,Sales,Italian cuisine,
John Smith,,carrom,
{LONG_NAME},Research and Development of the Southern Region,table tennis,
"""
SURVEY = """Discord Nick Name,Description,Team,Unwanted,Shoe size
Anna Sales,interior design,Legal,,38
Amina,Chess. Alcohol is against my religion,Sales,,39
Joël,I do not want a gift,Design,,44
Inès,What I don't want: wine,Design,"blankets, gift cards",37
"""
COLUMNS = {"name_column": "Discord Nick Name", "interests_column": "Description"}


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gifts")
    catalog = shutil.copy(SAMPLE_CATALOG, folder / "catalog.csv")
    async with Server(folder, "-m", "mcp_jobs.giftgenius", "--port", "{port}", "--catalog", catalog) as server:
        yield server


async def report_of(chat):
    resource = await chat.server.read(f"resource:gifts:{chat.job_id}")
    return GiftReport.model_validate_json(resource["contents"][0]["text"])


async def change_catalog(chat):
    """Adds a product, and lets the view's next check come round."""
    with (chat.server.folder / "catalog.csv").open("a") as catalog:
        catalog.write(f"{chat.job_id},Origami paper,5.00,origami\n")

    async def announced():
        return (await chat.server.call("job_events", {"jobId": chat.job_id}))["structuredContent"]["resourceUpdates"]

    await until(announced)
    await chat.page.clock.fast_forward(16_000)


async def test_departments_come_first_and_then_two_thousand_people_can_be_searched(chat):
    def stop_after_the_fourth_department(name, answer):
        """The job is too quick to catch in the middle, so the host holds its later events back."""
        page = answer["structuredContent"]
        fourth = [event for event in events if event["type"] == "job.partial"][3]["sequence"]
        latest = [event for event in events[:fourth] if event["type"] == "job.progress"][-1]
        snapshot = chat.answer["structuredContent"] | {"status": "running", "sequence": fourth}
        snapshot |= {name: latest[name] for name in ("percentage", "stage", "message") if name in latest}
        early = [event for event in page["events"] if event["sequence"] <= fourth]
        return answer | {"structuredContent": page | {"events": early, "snapshot": snapshot}}

    await chat.call(TOOL, csv=sample_employees(1999).replace("\n", f"\n{LONG_NAME},Design,chess,\n", 1))
    while (await chat.server.call("job_wait", {"jobId": chat.job_id}))["structuredContent"]["status"] in UNFINISHED:
        pass
    events = (await chat.server.call("job_events", {"jobId": chat.job_id}))["structuredContent"]["events"]
    chat.tamper = stop_after_the_fourth_department
    await chat.draw()
    await expect(chat.view.locator(".cards h2")).to_have_text(["Design", "Engineering", "Finance", "Legal"])
    await chat.check_looks("gifts-running")
    await chat.resize(320)
    cut_off = "(lines) => lines.filter((line) => line.scrollWidth > line.clientWidth).length"
    assert await chat.view.locator(".sample").count() == 12
    assert await chat.view.locator(".sample").evaluate_all(cut_off) == 0
    await chat.resize(720)
    chat.tamper = lambda name, answer: answer
    report = await report_of(chat)
    await chat.shows("1–6 of 2,000", f"{report.total_cost:,.2f}")
    await chat.check_looks("gifts-completed")
    assert await chat.view.locator("*").count() < 500
    await chat.button("Next").click()
    await expect(chat.view.locator(".people h2")).to_have_text([person.name for person in report.employees[6:12]])
    await chat.view.get_by_role("searchbox").fill("JOAO ivanov")
    await chat.shows(f"of {sum(person.name == 'João Ivanov' for person in report.employees)}")
    await expect(chat.view.locator(".people h2").first).to_have_text("João Ivanov")
    await chat.view.get_by_role("searchbox").fill("zzzz")
    await chat.shows("Nobody matches")


async def test_a_department_can_be_chosen_and_searched_within(chat):
    await chat.start(TOOL, csv=STAFF)
    names, departments = chat.view.locator(".people h2"), chat.view.get_by_role("combobox", name="Department")
    await departments.select_option(label="IT (2)")
    await expect(names).to_have_text(["Łukasz Wójcik", "Søren Holm"])
    await chat.view.get_by_role("searchbox").fill("knitting")
    await chat.shows("Nobody matches that search in this department.")
    await chat.check_looks("gifts-nobody")
    await departments.select_option(label="All departments")
    await expect(names).to_have_text(["Aoife O’Brien"])
    await chat.view.get_by_role("searchbox").clear()
    await departments.select_option(label="No department (1)")
    await expect(names).to_have_text(["John Smith"])


async def test_the_search_ignores_accents_apostrophes_and_the_order_of_names(chat):
    await chat.start(TOOL, csv=STAFF)
    for name, queries in {
        "Łukasz Wójcik": ["Lukasz", "wojcik", "ŁUK"],
        "Søren Holm": ["Soren", "sören"],
        "Aoife O’Brien": ["O'Brien", "obrien", "o brien", "O´Brien"],
        "Lucia Novak": ["Novak, Lucia", "Lucía"],
        LONG_NAME: ["fernandez villaverde"],
    }.items():
        for query in queries:
            await chat.view.get_by_role("searchbox").fill(query)
            await expect(chat.view.locator(".people h2")).to_have_text([name])
    await chat.view.get_by_role("searchbox").fill("IT")
    await expect(chat.view.locator(".people h2")).to_have_text(["Łukasz Wójcik", "Søren Holm"])


async def test_a_search_for_a_department_also_finds_names_and_interests(chat):
    await chat.start(TOOL, csv=SURVEY, **COLUMNS)
    for query, names in {"sales": ["Anna Sales", "Amina"], "design": ["Anna Sales", "Joël", "Inès"]}.items():
        await chat.view.get_by_role("searchbox").fill(query)
        await expect(chat.view.locator(".people h2")).to_have_text(names)


async def test_refusals_unclear_answers_and_the_columns_read_are_shown(chat):
    await chat.start(TOOL, csv=SURVEY, **COLUMNS)
    await chat.shows("“Description” as interests", "“Unwanted” as dislikes", "Columns ignored: “Shoe size”")
    _, amina, joel, ines = [chat.view.locator(".people > li").nth(at) for at in range(4)]
    await expect(amina.locator(".review")).to_have_text("Needs a look: Chess. Alcohol is against my religion")
    await expect(joel).to_contain_text("Wants no gift.")
    await expect(ines.locator(".gift")).to_have_text(["Dimmable desk lamp", "Slim power bank", "Windproof umbrella"])
    await expect(chat.view.locator(".totals b")).to_have_text(["4", "50.00 USD", "126.00 USD", "1"])
    await chat.check_looks("gifts-survey")
    await chat.view.get_by_role("checkbox", name="Show only these").check()
    await expect(chat.view.locator(".people h2")).to_have_text(["Amina"])


async def test_thirty_thousand_people_get_totals_and_a_search(chat):
    await chat.call(TOOL, csv=sample_employees(29_999) + "Zebedee Last,Sales,chess,\n")
    while (await chat.server.call("job_wait", {"jobId": chat.job_id}))["structuredContent"]["status"] in UNFINISHED:
        pass
    await chat.draw()
    await expect(chat.view.locator(".pager")).to_contain_text("1–6 of 30,000", timeout=120_000)
    await chat.shows("Total cost")
    await chat.view.get_by_role("searchbox").fill("zebedee")
    await expect(chat.view.locator(".people h2")).to_have_text(["Zebedee Last"])


async def test_the_budget_the_currency_and_what_the_total_counts_are_stated(chat):
    await chat.start(TOOL, csv=STAFF, budget="20,00")
    await chat.shows("first choice", "1 person has their own budget", "Own budget: 30.00 USD")
    total = sum(person.gifts[0].price for person in (await report_of(chat)).employees)
    await expect(chat.view.locator(".totals b")).to_have_text(["6", "20.00 USD", f"{total:.2f} USD"])
    await expect(chat.view.locator(".people .number").first).to_have_text("16.00 USD")
    await chat.check_looks("gifts-staff")


async def test_a_stored_result_that_states_no_budget_is_still_shown(chat):
    def as_first_released(fields):
        if "pages" in fields:
            fields["text"] = json.dumps(json.loads(fields["text"], object_hook=as_first_released))
        return {name: value for name, value in fields.items() if name not in LATER_FIELDS}

    chat.tamper = lambda name, answer: json.loads(json.dumps(answer), object_hook=as_first_released)
    await chat.start(TOOL, csv="Name,Interests\nAda,chess\n")
    await expect(chat.view.locator(".totals b")).to_have_text(["1", "49.00"])
    await expect(chat.view.get_by_role("combobox")).to_have_count(0)


async def test_awkward_rows_stay_text_and_the_download_is_the_demos_file(chat):
    await chat.start(TOOL, csv=AWKWARD)
    await chat.view.get_by_text("1 row was skipped").click()
    await chat.shows(MARKUP, "No gift fits the budget", "Row 5:", "Without a gift")
    await expect(chat.view.locator("img")).to_have_count(0)
    await chat.check_looks("gifts-skipped")
    await expect(chat.view.get_by_role("list", name="Files")).to_be_hidden()
    await chat.button("Download CSV").click()
    [download] = await chat.received("downloads", 1)
    assert download["contents"][0]["resource"]["text"] == "\ufeff" + to_csv(await report_of(chat))
    del chat.capabilities["downloadFile"]
    await chat.draw()
    await chat.shows("Penny Less", "gifts.csv")
    await expect(chat.button("Download CSV")).to_have_count(0)


async def test_a_new_catalogue_offers_a_new_list(chat):
    await chat.page.clock.install()
    await chat.start(TOOL, csv="Name,Interests\nAda,origami\n")
    await chat.shows("Total cost")
    await change_catalog(chat)
    await chat.shows("The catalogue has changed")
    await chat.check_looks("gifts-stale")
    await chat.button("Refresh gift list").click()
    await chat.shows("Origami paper")


async def test_refresh_renews_the_link_to_an_upload_or_asks_for_the_file_again(chat):
    await chat.page.clock.install()
    await chat.call(TOOL, csv="Name,Interests\nAda,chess\n")
    chat.arguments = {"file": {"download_url": "expired", "file_id": "file_1", "file_name": "staff.xlsx"}}
    await chat.draw()
    await chat.shows("Total cost")
    await change_catalog(chat)
    await chat.button("Refresh gift list").click()
    await chat.shows("attach staff.xlsx in the chat again")
    assert not chat.called(TOOL)
    link = f"{chat.server.url}/file_1"
    renew = "(url) => { window.openai = {getFileDownloadUrl: async ({fileId}) => ({downloadUrl: `${url}/${fileId}`})} }"
    await chat.page.frames[-1].evaluate(renew, chat.server.url)
    await chat.button("Refresh gift list").click()
    [call] = await until(lambda: chat.called(TOOL))
    assert call["arguments"] == {"file": chat.arguments["file"] | {"download_url": link}}


async def test_a_table_that_cannot_be_read_is_explained_and_offers_no_retry(chat):
    await chat.start(TOOL, csv=SURVEY)
    await chat.shows("Failed", "column")
    reply = await chat.server.call("job_events", {"jobId": chat.job_id})
    assert "offers" not in reply["structuredContent"]
    await expect(chat.view.get_by_role("button")).to_have_count(0)
    await chat.check_looks("gifts-failed")

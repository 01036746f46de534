"""A job's tree, what it waits for, keys and schedules: in the dashboard, and in the terminal."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from mcp_jobs import Job
from tests.cli.browsing import button, check_looks, link, lists, open_job, row_of, shows
from tests.cli.shop import ended, shop
from tests.handler.waits.support import children_of, children_where, started, suspended
from tests.support.driving import runtime_of
from tests.support.waiting import until

pytestmark = pytest.mark.slow

LINES = """(element) => {
  const lines = new Map(), texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) [...texts.currentNode.data].forEach((letter, at) => {
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + 1);
    const top = [...range.getClientRects()].at(-1).top;
    lines.set(top, (lines.get(top) ?? "") + letter);
  });
  return [...lines.values()];
}"""


async def review(path: str) -> int:
    if path == "src/37.py":
        raise SyntaxError("line 7 never ends")
    return 1


async def review_folder(files: int, job: Job, errors: str = "raise") -> int:
    return len(await job.map("files", review, [{"path": f"src/{n}.py"} for n in range(files)], errors=errors))


async def review_repo(job: Job, leaf: str = "") -> int:
    return await (job.call("leaf", leaf) if leaf else job.call("src", review_folder, {"files": 40}))


async def build(repo: str, job: Job) -> None:
    await job.receive("done", bool)


async def trial(job: Job) -> None:
    await job.sleep("week", timedelta(days=7))


async def builds(job: Job) -> None:
    await job.map("all", build, [{"repo": name} for name in "ab"], concurrency=1)


@pytest.fixture
async def server(ledger):
    server = shop(ledger)
    for handler in (review, review_folder, review_repo, trial, builds):
        server.job()(handler)
    server.job(exclusive="repo:{repo}")(build)
    server.job("nightly", cron="0 3 * * *", tz="Asia/Kolkata")(trial)
    async with server.jobs:
        yield server


async def test_the_failed_child_of_a_large_parent_is_one_click_away(page, server, cli):
    parent = await ended(server, "review_folder", files=60, errors="collect")
    children = [child.job_id for child in await children_of(server, parent)]

    await lists(page, parent)
    panel = await open_job(page, parent)
    await shows(panel.locator(".tree"), "1 failed59 completed", "and 48 more")
    await check_looks(page, "tree")
    await panel.get_by_role("link", name="src/37.py").click()
    await shows(panel, children[37], "SyntaxError: line 7 never ends")
    await panel.locator(".lineage").get_by_role("link", name="review_folder").click()
    await link(page, "59 completed").click()
    await lists(page, *[child for child in reversed(children) if child != children[37]][:25])
    await link(page, "failed 1").click()
    await lists(page, children[37])

    shown = (await cli("show", parent)).stdout
    assert re.search(rf"\nChildren\n  {children[37]} +review +failed .*src/37.py.*SyntaxError", shown)
    assert "1 failed, 59 completed" in shown and f"list --parent {parent}" in shown
    assert await cli.ids() == [parent]
    assert await cli.ids("--parent", parent, "--limit", "99") == children[::-1]
    assert await cli.ids("--children", "--status", "failed") == [children[37]]


async def test_a_failure_names_the_descendant_in_which_it_began(page, server, cli):
    root = await ended(server, "review_repo")
    [folder] = await children_of(server, root)
    culprit = (await children_of(server, folder.job_id))[37].job_id

    await shows(row_of(page, root), "SyntaxError: line 7 never ends")
    async with page.expect_response(f"**/jobs/{root}*") as sent:
        panel = await open_job(page, root)
    await shows(panel.locator(".failure"), "SyntaxError: line 7 never ends", "It began in the child review.")
    await check_looks(page, "deep")
    await panel.locator(".failure").get_by_role("link").click()
    await shows(panel.locator(".lineage"), f"review_repo › review_folder › {culprit}")
    in_page = await (await sent.value).json()
    assert in_page["failedChild"] == (await cli.json("show", root))["failedChild"] == folder.job_id
    assert f"\n    {culprit} " in (await cli("show", root)).stdout
    assert f"review_repo {root} > review_folder {folder.job_id}" in (await cli("show", culprit)).stdout


async def test_a_childs_question_names_its_asker_and_is_no_attempt_of_the_root(page, server, cli):
    root = await ended(server, "review_repo", leaf="confirm")
    [child] = await children_of(server, root)

    await shows((await open_job(page, root)).locator(".questions"), "Are you sure?", child.job_id)
    [key] = (await server.jobs.get(root)).questions
    await server.jobs.answer(root, {key: {"ok": True}})
    await server.jobs.result(root)
    assert [attempt["outcome"] for attempt in (await cli.json("show", root))["attempts"]] == ["suspended", "completed"]


async def test_each_wait_is_named_with_the_holder_of_a_key_and_the_schedules(page, server, cli):
    jobs = server.jobs
    holder, next_in_line = [await started(jobs, "build", {"repo": "a"}, owner=owner) for owner in ("ada", "bob")]
    sleeper, parent = await started(jobs, "trial"), await started(jobs, "builds")
    later = await started(jobs, "refuse", at=datetime.now(UTC) + timedelta(hours=2, minutes=30))
    for job_id, reason in ((holder, "message"), (sleeper, "sleep"), (parent, "children")):
        await suspended(jobs, job_id, reason)
    _, held_back = await children_where(server, parent, lambda children: len(children) == 2)

    for job_id, texts in {
        holder: ["Waiting for 'done'", "waits at most until"],
        next_in_line: ["In line for the key repo:a"],
        sleeper: ["Sleeping", "wakes at", "in 7 d"],
        parent: ["Waiting for its children: 0 of 2"],
        later: ["starts at", "in 2.5 h"],
    }.items():
        await shows(row_of(page, job_id), *texts)
        assert texts[0] in (await cli("show", job_id)).stdout
    await shows(page.locator("#side"), "repo:a2 in line", f"held by build {holder}", "0 3 * * * Asia/Kolkata", "03:00")
    await check_looks(page, "waits")
    await shows(await open_job(page, parent), "In line for room in its parent's map")
    await shows(await open_job(page, sleeper), "job.suspended")
    await expect(page.locator("body")).not_to_contain_text(re.compile(r"\dT\d\d:\d\d"))
    panel = await open_job(page, next_in_line)
    await panel.get_by_role("link", name=holder).click()
    await shows(panel, "repo:a, held by this job")

    stats = (await cli("stats")).stdout
    assert re.search(rf"repo:a +held by {holder} +build +2 in line", stats)
    assert re.search(r"nightly +0 3 \* \* \* Asia/Kolkata +next at ", stats)
    assert re.search(rf"Key held by +{holder}", (await cli("show", next_in_line)).stdout)
    assert (await cli.json("show", held_back.job_id))["inLine"] == "map"


async def test_a_parent_that_crashes_by_itself_blames_no_child_and_its_child_gives_advice_that_works(page, server, cli):
    @server.job()
    async def tally(job: Job) -> float:
        await job.map("files", review, [{"path": "src/37.py"}], errors="collect")
        return await job.step("average", lambda: 1 / 0)

    crashed, completed = await ended(server, "tally"), await ended(server, "review_folder", files=38, errors="collect")
    [of_crashed], of_completed = await children_of(server, crashed), (await children_of(server, completed))[37]

    panel = await open_job(page, crashed)
    await shows(panel.locator(".failure"), "ZeroDivisionError", "It failed in the step average.")
    await expect(panel.locator(".failure")).not_to_contain_text("child")
    await panel.get_by_role("link", name="src/37.py").click()
    await shows(panel, of_crashed.job_id, f"Retry {crashed}")
    await panel.locator(".actions").get_by_role("link").click()
    await expect(button(page, "Retry")).to_be_visible()
    await (await open_job(page, completed)).get_by_role("link", name="src/37.py").click()
    await shows(panel, of_completed.job_id, "has completed all the same")
    await expect(panel.locator(".actions")).not_to_contain_text("Retry")
    await expect(panel.locator(".actions").get_by_role("link")).to_have_text(completed)
    await check_looks(page, "child")

    assert f"Retry {crashed}." in (await cli("retry", of_crashed.job_id, exits=4)).output
    refused = " ".join((await cli("retry", of_completed.job_id, exits=4)).output.split())
    assert "has completed all the same" in refused and f"Retry {completed}" not in refused


async def test_a_map_that_moves_no_percentage_is_shown_by_its_count(page, server, cli):
    @server.job()
    async def mixed(job: Job) -> None:
        await job.map("all", review_repo, [{"leaf": "refuse"}, {"leaf": "trial"}], errors="collect")

    parent = await started(server.jobs, "mixed")

    await expect(row_of(page, parent).locator("progress")).to_have_attribute("value", "50")
    timeline = (await open_job(page, parent)).locator("section", has_text="Timeline")
    await shows(timeline, "1 of 2")
    await server.jobs.cancel((await children_of(server, parent))[1].job_id)
    await shows(timeline, "2 of 2 done")
    await expect(timeline).not_to_contain_text("0%")
    assert "0%" not in (await cli("show", parent)).stdout


async def test_a_long_tool_name_breaks_between_its_words(page, server):
    name = "reconcile_quarterly_international_subsidiary_statements_with_ledgers"
    server.job(name)(review)
    job_id = await ended(server, name, path="a")
    await page.set_viewport_size({"width": 320, "height": 800})

    lines = await page.locator(".tools").get_by_role("link", name=name).evaluate(LINES)
    assert len(lines) > 1 and all(line.endswith("_") for line in lines[:-1])
    await check_looks(page, "long-name")
    await page.set_viewport_size({"width": 320, "height": 800})
    lines = await (await open_job(page, job_id)).locator("h2").evaluate(LINES)
    assert len(lines) > 1 and all(line.endswith("_") for line in lines[:-1])


async def test_children_differ_by_their_arguments_and_a_count_leads_out_of_their_list(page, server):
    @server.job()
    async def greet(letter: str, name: str) -> None:
        pass

    @server.job()
    async def greet_all(job: Job) -> None:
        await job.map("all", greet, [{"letter": "Dear friend, " * 100, "name": name} for name in ("Ada", "Bob")])

    parent, sleeper = await ended(server, "greet_all"), await started(server.jobs, "trial")
    await suspended(server.jobs, sleeper, "sleep")

    await open_job(page, parent)
    await link(page, "2 completed").click()
    await expect(page.locator("#jobs .given")).to_have_text(
        [re.compile(f'^….{{14}}{name}"}}$') for name in ("Bob", "Ada")]
    )
    await check_looks(page, "children")
    await page.locator("#counts").get_by_role("link", name="running 1").click()
    await lists(page, sleeper)


async def test_all_held_keys_can_be_found_in_their_order(page, server):
    for repo in (*reversed(range(30)), 7):
        await started(server.jobs, "build", {"repo": str(repo)})
    card = page.locator("#side section", has_text="Exclusive keys")

    await shows(card, "20 of 30")
    await link(page, "Show all").click()
    await expect(card.locator("li > b")).to_have_text([f"repo:{n}" for n in (7, *range(7), *range(8, 30))])


async def test_only_scheduled_runs_that_will_happen_are_promised(page, server, ledger, cli):
    old, new = shop(ledger, name="reports"), shop(ledger, name="reports")
    old.job("digest", cron="0 3 * * *", tz="Asia/Kolkata")(trial)
    old.job("removed", cron="0 4 * * *")(trial)
    new.job("digest", cron="0 5 * * *", tz="Asia/Kolkata")(trial)
    entries = page.locator("#side section", has_text="Schedules").locator("li", has_text="reports/")

    async with old.jobs:
        await expect(entries).to_have_text([re.compile("digest.*next at .*03:00"), re.compile("removed")])
    async with new.jobs:
        await expect(entries).to_have_text([re.compile("digest.*next at .*05:00")])
        runtime = runtime_of(new)
        await runtime.ledger.transact(
            lambda tx: tx.execute("UPDATE schedules SET next_at = 1 WHERE server = 'reports'")
        )
        await runtime.scheduler.tick()
        await shows(entries, "skipped until its last job ends")
        assert "skipped until its last job ends" in (await cli("stats")).stdout
        [job] = await new.jobs.list()
        await new.jobs.cancel(job.job_id)
        await shows(entries, "next at", "canceled")
    await shows(entries, "05:00, but no server is running")


async def test_in_a_rolling_deploy_a_schedule_is_shown_for_as_long_as_a_process_has_it(ledger, cli):
    first, second, new = (shop(ledger) for _ in range(3))
    for old in (first, second):
        old.job("digest", cron="0 3 * * *")(trial)

    async def shown_after_ticks(*servers):
        for server in servers:
            await runtime_of(server).scheduler.tick()
        return [schedule["tool"] for schedule in (await cli.json("stats"))["schedules"]]

    async with new.jobs:
        async with second.jobs:
            async with first.jobs:
                await until(lambda: shown_after_ticks(first, second, new))
            await until(lambda: shown_after_ticks(second, new))
        assert await shown_after_ticks(new) == []

"""A job's files in the built-in widget."""

import base64

import httpx2
import pytest
from playwright.async_api import expect

from tests.server.widget.harness import PUPPET, Server

pytestmark = pytest.mark.slow

NAME = "<b>Résumé 100%.csv"


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("puppet"), *PUPPET, "{port}", 600) as server:
        yield server


def with_files(chat, change):
    """As another server would describe the same files."""

    def tamper(name, answer):
        for file in answer["structuredContent"].get("snapshot", {}).get("files", ()):
            file.update(change)
        return answer

    chat.tamper = tamper


async def test_a_file_is_offered_at_once_and_after_a_failure_by_its_link(chat, gate):
    chat.capabilities["openLinks"] = {}
    await chat.start("play", script=[["attach", NAME, 1500], ["gate", str(gate)], ["fail", "late", "It is too late."]])

    await chat.shows("Running", f"{NAME} 1.5 kB")
    gate.touch()
    await chat.shows("It is too late.")
    await chat.check_looks("files-failed")
    await chat.button(f"Download {NAME}").click()
    [opened] = await chat.received("links", 1)
    async with httpx2.AsyncClient(trust_env=False) as http:
        assert (await http.get(opened["url"])).content == b"x" * 1500


async def test_a_host_that_opens_no_links_is_given_the_bytes_or_for_a_large_file_the_link(chat):
    await chat.start("play", script=[["attach", "small.bin", 3], ["attach", "large.bin", 11_000_000], ["link"]])

    await chat.shows("Completed", "small.bin 3 bytes", "large.bin 11 MB")
    await expect(chat.view.get_by_text("Loading the result")).to_have_count(0)
    assert (await chat.view.locator("body").inner_text()).count("large.bin") == 1
    await chat.check_looks("files-completed")
    await chat.button("Download small.bin").click()
    [small] = (await chat.received("downloads", 1))[0]["contents"]
    assert (small["resource"]["uri"], base64.b64decode(small["resource"]["blob"])) == ("file:///small.bin", b"xxx")
    await chat.button("Download large.bin").click()
    [large] = (await chat.received("downloads", 2))[1]["contents"]
    assert (large["type"], large["name"], large["size"]) == ("resource_link", "large.bin", 11_000_000)


async def test_a_call_that_ended_at_once_offers_its_file_once(chat):
    await chat.start("shout", source="data:text/plain;name=a.txt,hello")

    assert chat.answer["_meta"]["mcp-jobs/kind"] == "result"
    await chat.shows("loud a.txt 5 bytes")
    await expect(chat.view.locator("body")).not_to_contain_text("Attached:")


@pytest.mark.parametrize(
    ("uri", "place"),
    [
        ("file:///home/zo%C3%AB/my%20list.csv", "/home/zoë/my list.csv"),
        ("file:///C:/Users/Ada/list.csv", r"C:\Users\Ada\list.csv"),
        ("https://jobs.example/list.csv", "https://jobs.example/list.csv"),
        ("job://files/list.csv", "Ask for it in the chat."),
    ],
)
async def test_a_host_that_cannot_download_shows_where_the_file_is(chat, uri, place):
    del chat.capabilities["downloadFile"]
    with_files(chat, {"uri": uri})
    await chat.start("play", script=[["attach", "list.csv", 1]])

    await expect(chat.view.locator(".files .place")).to_have_text(place)
    await expect(chat.view.locator(".files button")).to_have_count(0)


async def test_a_download_that_fails_says_so_and_many_files_come_a_part_at_a_time(chat):
    with_files(chat, {"uri": "file:///gone/list.csv"})
    await chat.start("play", script=[["attach", f"{number}.csv", 1] for number in range(35)])

    await chat.shows("Completed", "Show more (25 left)")
    await chat.button("Download 0.csv").click()
    await chat.shows("The file was not downloaded.")
    await chat.check_looks("files-many")

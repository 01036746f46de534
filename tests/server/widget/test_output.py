"""What a job has made stays in the built-in view, and can be taken out of it."""

import base64
import json

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.slow

STORY = "Once upon a time, there was a lighthouse.\nIts keeper wrote everything down. " * 4
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="60"><rect width="99%" height="60" fill="teal"/>'
    "<script>parent.postMessage('ran', '*')</script></svg>"
)
SILENCE = "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAIA+AAACABAAZGF0YQIAAAAAAA=="


async def downloaded(chat, name, count):
    await chat.button(f"Download {name}").click()
    [content] = (await chat.received("downloads", count))[-1]["contents"]
    assert content["resource"]["uri"] == f"file:///{name}"
    return content["resource"]


async def copied(chat, name):
    await chat.button(f"Copy {name}").click()
    await expect(chat.button(f"Copy {name}")).to_have_text("Copied")
    await chat.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    await chat.page.keyboard.press("ControlOrMeta+V")
    return await chat.page.locator("textarea").last.input_value()


@pytest.mark.parametrize("result", [None, {"words": 52}, STORY], ids=["none", "other", "same"])
async def test_text_and_partial_results_stay_at_the_end_and_after_a_redraw(chat, result):
    await chat.start("play", script=[["write", "story", STORY], ["partial", "North", 120], ["return", result]])
    for _ in range(2):
        await chat.shows("Completed", "Partial results", "North", "lighthouse")
        assert (await chat.view.locator("body").inner_text()).count("lighthouse") == 4
        await chat.redraw()
    if isinstance(result, dict):
        await chat.shows("words")
        await chat.check_looks("kept")


async def test_a_long_text_can_be_read_copied_and_saved_whole(chat):
    text = "The start. " + "word " * 11_000
    await chat.start("play", script=[["write", "story", text]])
    await chat.shows("Completed")
    await chat.button("Show from the start").click()
    assert await chat.view.get_by_role("group", name="story").text_content() == text
    assert (await downloaded(chat, "story.txt", 1))["text"] == text
    assert await copied(chat, "story.txt") == text


async def test_a_result_is_copied_with_every_digit(chat):
    rows = [{"id": 1234567890123456789 + number} for number in range(20)]
    await chat.start("play", script=[["return", rows]])
    assert json.loads(await copied(chat, "result.json")) == rows


async def test_each_kind_of_block_is_shown_and_can_be_saved(chat):
    picture = base64.b64encode(SVG.format(120).encode()).decode()
    blocks = [
        {"type": "image", "mimeType": "image/svg+xml", "data": picture},
        {"type": "audio", "mimeType": "audio/wav", "data": SILENCE},
        {"type": "resource", "resource": {"uri": "notes://a/page.html", "mimeType": "text/html", "text": "<h3>Hi"}},
        {"type": "resource", "resource": {"uri": "notes://a/data.bin", "blob": "AAEC"}},
        {"type": "resource_link", "name": "Source", "uri": "https://example.com/source"},
    ]
    await chat.start("play", script=[["blocks", blocks]])
    await chat.shows("<h3>Hi", "Source https://example.com/source")
    await expect(chat.view.get_by_role("img")).to_have_js_property("naturalWidth", 120)
    await expect(chat.view.locator("audio")).to_have_js_property("readyState", 4)
    assert (await downloaded(chat, "image-1.svg", 1))["blob"] == picture
    assert (await downloaded(chat, "audio-2.wav", 2))["blob"] == SILENCE
    assert (await downloaded(chat, "page.html", 3))["text"] == "<h3>Hi"
    assert (await downloaded(chat, "data.bin", 4))["blob"] == "AAEC"
    await chat.check_looks("blocks")


async def test_an_attached_picture_is_shown_in_its_latest_form_and_runs_no_script(chat, gate):
    await chat.page.evaluate("addEventListener('message', ({data}) => { window.ran ||= data === 'ran' })")
    first, second = (["attach_text", "chart.svg", SVG.format(width)] for width in (200, 300))
    await chat.start("play", script=[first, ["attach", "broken.png", 9], ["gate", str(gate)], second])
    await expect(chat.view.get_by_role("img", name="chart.svg")).to_have_js_property("naturalWidth", 200)
    gate.touch()
    await expect(chat.view.get_by_role("img", name="chart.svg")).to_have_js_property("naturalWidth", 300)
    await expect(chat.view.locator("img")).to_have_count(1)
    await chat.check_looks("picture")
    assert await chat.page.evaluate("window.ran") is False

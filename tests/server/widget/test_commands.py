"""A command's output, in the built-in view."""

import pytest
from playwright.async_api import expect

BUILD = r"""
import os, sys, time
print("\x1b[32mok\x1b[0m    <b>main.c</b>" + " wide" * 60, "linking 10%\rlinking 90%", sep="\n")
while not os.path.exists({gate!r}): time.sleep(0.01)
sys.exit("error: no rule")"""


@pytest.mark.slow
async def test_a_commands_output_is_shown_as_in_a_terminal_and_its_log_is_offered(chat, gate):
    await chat.start("make", code=BUILD.format(gate=str(gate)))
    terminal = chat.view.get_by_role("group", name="build")
    await expect(terminal).to_contain_text("linking 90%")
    assert await terminal.text_content() == "ok    <b>main.c</b>" + " wide" * 60 + "\nlinking 90%"
    await expect(terminal).to_have_css("white-space", "pre")
    assert "monospace" in await terminal.evaluate("(text) => getComputedStyle(text).fontFamily")
    gate.touch()
    await expect(chat.view.locator(".danger b")).to_have_text("The command 'build' ended with status 1.")
    await expect(terminal).to_contain_text("error: no rule")
    await expect(chat.view.get_by_role("button", name="build")).to_have_count(1)
    await expect(chat.button("Download build.log")).to_be_visible()
    await chat.check_looks("command")

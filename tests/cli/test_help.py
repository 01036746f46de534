"""`--help` speaks a shell's language, and a slip on the command line gets its cure."""

import re

import pytest

from tests.cli.shop import Commands, ended


async def test_help_begins_with_install_and_shows_no_python():
    overview = (await Commands()("--help")).stdout
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    assert commands[0] == "install" and {"show", "demo"} < set(commands)
    for text in [overview, *[(await Commands()(command, "--help")).stdout for command in commands]]:
        assert not re.search(r"<\w+|\[\[|<=|None", text), text
    assert "retry [OPTIONS] [ID]...\n" in (await Commands()("retry", "--help")).stdout


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("result job_a", "Did you mean 'show'?"),
        ("status", "Did you mean 'show'?"),
        ("lsit", "Did you mean 'list'"),
        ("list slow", "--server 'slow'"),
        ("install slow --wait 10", "--wait is an option of `wrap`"),
        ("install slow --ledger=a.db", "--ledger is an option of `wrap`"),
    ],
)
async def test_a_slip_gets_its_cure(home, words, cure):
    assert cure in (await Commands()(*words.split(), exits=2)).stderr


async def test_a_shortened_id_is_not_said_to_have_expired(server, cli, gate):
    job_id = await ended(server, "order", gate=str(gate))
    assert f"whole id, which has {len(job_id)} characters" in (await cli("show", job_id[:7], exits=3)).stderr

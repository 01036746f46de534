"""A few scripts of each kind of session. `make transparency` runs thousands."""

import pytest

from tests.laws.transparency import oracle
from tests.laws.transparency.host import Told
from tests.laws.transparency.running import SCRIPTS_PER_SESSION, run_session
from tests.laws.transparency.scripts import Script


@pytest.mark.slow
@pytest.mark.parametrize("session", range(4))
def test_each_side_gets_all_that_the_other_said(session):
    first = session * SCRIPTS_PER_SESSION
    assert run_session(range(first, first + 25)) == []


TEXT, IMAGE = {"type": "text", "text": "Two rows."}, {"type": "image", "data": "c2NyZWVu", "mimeType": "image/png"}


@pytest.mark.parametrize(
    ("content", "is_error", "words"),
    [
        ([IMAGE], True, "a block"),
        ([IMAGE, TEXT], True, "a block"),
        ([TEXT, IMAGE], False, "isError"),
        ([TEXT, IMAGE, {"type": "text", "text": "Job job_a has c2NyZWVu"}], True, "also sent as text"),
    ],
)
def test_the_oracle_sees_what_a_job_loses_or_doubles(content, is_error, words):
    script = Script("script", "job", "tools/call", {}, [], [], None)
    bare = Told(replies=[{"result": {"content": [TEXT, IMAGE], "isError": True}}])
    wrapped = Told(replies=[{}, {"result": {"content": content, "isError": is_error, "structuredContent": {}}}])
    assert words in " ".join(oracle.differences(script, bare, wrapped, [], []))

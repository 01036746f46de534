import pytest

from scripts.check_row_state import touches


@pytest.mark.parametrize("line", ['row.state["folder"]', 'job._row.state.get("x")', "from row import JobState"])
def test_the_lint_check_finds_code_that_touches_a_rows_state(line):
    assert [*touches(f"app.state.hosts = row.folder\n{line}")] == [2]

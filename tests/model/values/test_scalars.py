"""A text, an integer or a truth value takes a short cut to the ledger, and must arrive as it would the long way."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs import JobError
from mcp_jobs.server.signature import rendering
from mcp_jobs.server.signature.signature import ToolSignature


def both_ways(value, declared=None, structured_output=None):
    def handler(): ...

    def stored(render):
        try:
            return render(value)
        except JobError as error:
            return error.code

    handler.__annotations__["return"] = declared or type(value)
    signature = ToolSignature(handler, structured_output)
    return stored(signature.render), stored(partial(rendering.render, signature.metadata))


@given(st.text() | st.integers() | st.booleans() | st.sampled_from(["", "1", '"a"', "NaN", "\ud800"]))
def test_it_is_stored_as_the_sdk_converts_it(value):
    quick, slow = both_ways(value)
    assert quick == slow


@pytest.mark.parametrize(("value", "declared", "structured"), [(True, int, None), (1, str, None), ("a", str, False)])
def test_the_declaration_still_decides(value, declared, structured):
    quick, slow = both_ways(value, declared, structured)
    assert quick == slow


def test_an_integer_that_no_reader_takes_is_refused():
    assert both_ways(10**4400) == ("invalid_result", "invalid_result")

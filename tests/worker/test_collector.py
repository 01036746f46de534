"""A worker slows the garbage collector's pace, unless the program sets its own."""

import gc

import pytest

from mcp_jobs.worker.collector import WHILE_WORKING, fewer_collections


@pytest.mark.parametrize(
    ("before", "meanwhile", "while_working", "after"),
    [(700, None, WHILE_WORKING, 700), (0, None, 0, 0), (50_000, None, 50_000, 50_000), (700, 100, 100, 100)],
)
def test_a_pace_that_the_program_sets_stands(request, before, meanwhile, while_working, after):
    usual = gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*usual))
    gc.set_threshold(before)
    with fewer_collections():
        if meanwhile:
            gc.set_threshold(meanwhile)
        assert gc.get_threshold()[0] == while_working
    assert gc.get_threshold()[0] == after

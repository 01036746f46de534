"""`mcp-jobs worker` slows the garbage collector's pace, unless the app has done so."""

import gc

import pytest

from mcp_jobs.cli.collector import WHILE_WORKING, collect_less_often


@pytest.mark.parametrize(("before", "after"), [(700, WHILE_WORKING), (0, 0), (50_000, 50_000)])
def test_a_slower_pace_that_the_app_has_set_stands(request, before, after):
    usual = gc.get_threshold()
    request.addfinalizer(lambda: (gc.set_threshold(*usual), gc.unfreeze()))
    gc.set_threshold(before)
    collect_less_often()
    assert gc.get_threshold()[0] == after

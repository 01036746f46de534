from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mcp_jobs.handler.input import Report
from mcp_jobs.handler.output.progress import ProgressFilter


def report(throttle, now, done=None, stage=None, message=None):
    return [(sent.percentage, sent.stage) for sent in throttle.report(now, done, 100, stage, message, None)]


def test_within_a_stage_a_point_waits_a_tenth_of_a_second_and_less_waits_five():
    throttle = ProgressFilter()
    assert report(throttle, 0, 1) == [(1, "Working")]
    assert report(throttle, 0.05, 2) == []
    assert report(throttle, 0.11, 2.5) == [(2, "Working")]
    assert report(throttle, 4, 2.9, message="more") == []
    assert report(throttle, 5.2, 2.9, message="more") == [(2, "Working")]


def test_stages_get_a_burst_of_twenty_then_ten_a_second():
    throttle = ProgressFilter()
    assert sum(len(report(throttle, 0, stage=f"a{n}")) for n in range(100)) == 20
    assert 9 <= sum(len(report(throttle, n / 1000, stage=f"b{n}")) for n in range(1001)) <= 10
    assert report(throttle, 1, stage="last") == []
    assert throttle.flush(1)[0].stage == "last"


def test_a_stage_shows_how_far_it_got_before_the_next_begins():
    throttle = ProgressFilter()
    report(throttle, 0, 0, "Parsing")
    report(throttle, 0, 10)
    assert report(throttle, 0, stage="Matching") == [(10, "Parsing"), (10, "Matching")]


def test_a_rerun_is_silent_until_it_has_caught_up():
    throttle = ProgressFilter(Report(40, "B"), ["A", "B"])
    assert report(throttle, 0, 10, "A") + report(throttle, 1, 40) + report(throttle, 2, 30, "B") == []
    assert report(throttle, 3, 41) == [(41, "B")]


def test_a_rerun_that_reports_only_stages_shows_the_new_ones():
    throttle = ProgressFilter(Report(0, "B"), ["A", "B"])
    assert report(throttle, 0, stage="A") == []
    assert report(throttle, 1, stage="C") == [(0, "C")]


def test_the_eta_is_estimated_unless_given():
    throttle = ProgressFilter()
    throttle.report(0, 0, 100, None, None, None)
    assert throttle.report(10, 25, 100, None, None, None)[0].eta == 30
    assert throttle.report(20, 50, 100, None, None, 7)[0].eta == 7


@given(st.lists(st.tuples(st.floats(0, 1), st.none() | st.floats(), st.floats(), st.sampled_from([None, "a", "b"]))))
def test_percentages_are_whole_in_range_and_never_fall(reports):
    throttle, now, sent = ProgressFilter(), 0, []
    for pause, done, total, stage in reports:
        now += pause
        sent += throttle.report(now, done, total, stage, None, None)
    percentages = [0, *(report.percentage for report in sent + throttle.flush(now)), 100]
    assert all(isinstance(low, int) and low <= high for low, high in pairwise(percentages))


def test_a_rerun_survives_minus_infinity():
    assert report(ProgressFilter(Report(50, "Working"), ["Working"]), 0, float("-inf")) == []

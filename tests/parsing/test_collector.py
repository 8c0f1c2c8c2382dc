import gc

import pytest

from inspector import InspectorError, Page


def test_the_collector_rests_during_a_stage_and_runs_again_after_it():
    assert Page("").stage("probe", gc.isenabled) is False
    assert gc.isenabled()


def test_the_collector_runs_again_after_a_stage_that_fails():
    with pytest.raises(InspectorError):
        Page("").tree("unknown")
    assert gc.isenabled()


def test_a_collector_that_the_caller_turned_off_stays_off():
    gc.disable()
    try:
        Page("<p>a").text()
        assert not gc.isenabled()
    finally:
        gc.enable()

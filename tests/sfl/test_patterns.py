"""The limits on what a regular expression may cost."""

import pytest

from inspector import Filter, InspectorError
from inspector.sfl import patterns
from inspector.sfl.script import problems


class TimedPattern:
    """Stands for a compiled pattern and for the clock that its searches advance."""

    def __init__(self, monkeypatch, seconds):
        self.now, self.seconds = 0.0, seconds
        monkeypatch.setattr(patterns, "monotonic", lambda: self.now)
        monkeypatch.setattr(patterns, "compile_pattern", lambda pattern: self)
        self.searcher = patterns._Searcher()

    def search(self, text, timeout):
        if timeout < self.seconds:
            raise TimeoutError
        self.now += self.seconds
        return text

    def count_matches(self, records, pause=0.0):
        matches = 0
        for _ in range(records):
            self.now += pause
            matches += self.searcher.search("pattern", "text")
        return matches


def test_a_runaway_search_ends_in_a_message_at_its_pattern(monkeypatch):
    monkeypatch.setattr(patterns, "TIME_LIMIT", 0.05)
    script = Filter("post { '(a|aa)+$' search title }")
    with pytest.raises(InspectorError, match="takes too long, and was stopped at 'aaa") as caught:
        script.keeps("post", {"title": "a" * 80 + "!"})
    assert caught.value.span == (7, 17)
    assert script.keeps("post", {"title": "aa"})


def test_a_slow_pattern_is_stopped_over_many_records(monkeypatch):
    pattern = TimedPattern(monkeypatch, seconds=0.01)
    with pytest.raises(InspectorError, match="takes too long"):
        pattern.count_matches(10_000)
    assert pattern.now < 1.1
    assert pattern.count_matches(50) == 50


def test_a_slow_pattern_may_serve_a_crawl_that_pauses(monkeypatch):
    assert TimedPattern(monkeypatch, seconds=0.01).count_matches(10_000, pause=0.02) == 10_000


def test_a_quick_pattern_is_never_stopped(monkeypatch):
    assert TimedPattern(monkeypatch, seconds=1e-4).count_matches(30_000) == 30_000


def test_a_bad_pattern_in_a_field_is_located_when_it_is_met():
    with pytest.raises(InspectorError, match="Expected a regular expression") as caught:
        Filter("post { wanted search title }").keeps("post", {"wanted": "(", "title": ""})
    assert caught.value.span == (7, 13)


@pytest.mark.parametrize(
    "pattern", ["a{99999999}", "((a{99}){99}){99}", "(?x)(a{999}) #\n {999}", "(" * 3000 + ")" * 3000]
)
def test_a_pattern_that_would_exhaust_the_compiler_is_refused(pattern):
    (problem,) = problems(f"post {{ '{pattern}' search title }}")
    assert "too large" in problem.message or "nested too deeply" in problem.message


@pytest.mark.parametrize(
    "pattern", [r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}", ".{0,99999}", r"\p{Han}+", r"[{(]\{99999}", "(?x) a{9} #"]
)
def test_ordinary_counts_are_not(pattern):
    assert problems(f"post {{ '{pattern}' search title }}") == []

from hypothesis import given
from hypothesis import strategies as st

from inspector.content.marks import Marks
from inspector.spans import NOWHERE, Span

spans = st.builds(lambda start, length: Span(start, start + length), st.integers(0, 30), st.integers(1, 12))


@given(st.lists(spans, max_size=8), spans)
def test_the_marked_parts_are_those_that_any_mark_covers(marked, window):
    covered = {offset for span in marked for offset in range(*span)} & set(range(*window))
    marks = Marks(marked)
    assert [offset for part in marks.within(window) for offset in range(*part)] == sorted(covered)
    assert marks.touches(window) == bool(covered)


def test_stepping_visits_nested_and_equal_marks_and_goes_round():
    marks, origin, seen = Marks([(0, 9), (0, 4), (5, 6), (5, 6), (NOWHERE, NOWHERE)]), None, []
    for _ in range(4):
        seen.append(origin := marks[marks.step(origin, 1)])
    assert seen == [(0, 4), (0, 9), (5, 6), (0, 4)]
    assert marks[marks.step(origin, -1)] == (5, 6)

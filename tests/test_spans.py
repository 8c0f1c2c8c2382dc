from inspector.spans import Lines, line_and_column


def test_every_kind_of_line_end_counts_once():
    text = "a\r\nb\rc\nd"
    expected = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1), (4, 2)]
    assert [Lines(text).locate(offset) for offset in range(9)] == expected
    assert [line_and_column(text, offset) for offset in range(9)] == expected

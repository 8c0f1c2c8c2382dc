"""Places in a text."""

from typing import NamedTuple

NOWHERE = -1
"""Stands for an absent position or index in a column of integers."""


class Span(NamedTuple):
    """The code points from `start` up to, but not including, `end`."""

    start: int
    end: int

    def slice(self, text: str) -> str:
        """Return the part of `text` that this span covers."""
        return text[self.start : self.end]


def span_or_none(start: int, end: int) -> Span | None:
    """Return the span that two column entries stand for."""
    return None if start == NOWHERE or end == NOWHERE else Span(start, end)


def line_and_column(text: str, offset: int) -> tuple[int, int]:
    """Return where `offset` is, both counted from 1. A line ends at LF, CRLF or a lone CR."""
    head = text[:offset]
    if head.endswith("\r") and text.startswith("\n", offset):
        head = head[:-1]
    breaks = head.count("\n") + head.count("\r") - head.count("\r\n")
    return breaks + 1, offset - max(head.rfind("\n"), head.rfind("\r"))

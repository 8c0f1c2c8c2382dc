"""Guesses from a field's values what they are."""

import re
from collections import Counter
from collections.abc import Sequence

from inspector.parsing.names import names

URL_ATTRIBUTES = names("href src action poster cite data-src data-href data-url data-lazy-src data-original")

_QUANTITY = re.compile(r"([^\d\s]{0,3}\s?|\D{1,20}:\s?)[-−+]?(\d[\d.,]{0,13})(?<![.,])(\s?[^\d.]{0,14})")
_DECIMAL_COMMA = re.compile(r"\d+(\.\d{3})*,(\d\d?|\d{4,})|\d+(\.\d{3})+,\d+|\d+(\.\d{3}){2,}")
_IDENTIFIER = re.compile(r"0\d+|\d{10,}|\d+\.\d\d?\..*")
_LOOKS = {
    "price": re.compile(r"([$€£¥]|CHF|EUR|USD)\s?\d[\d.,-]*|\d[\d.,-]*\s?([$€£¥]|CHF|EUR|USD)"),
    "date": re.compile(
        r"(\d{1,4}[-./]\s?\d\d?[-./]\s?\d{2,4}|\d\d?\.? \w+\.? \d{4}|\w+\.? \d\d?, \d{4}).{0,16}"
    ),
    "year": re.compile(r"(1[5-9]|20)\d\d"),
    "email": re.compile(r"\S+@\S+\.\w+"),
}
_MOST = 0.75


def decimal_mark(values: Sequence[str]) -> str | None:
    """Return the decimal mark if the values are numbers, with one unit at most; otherwise `None`."""
    matches = [match for value in values if (match := _QUANTITY.fullmatch(value))]
    if len(matches) <= _MOST * len(values) or any(_IDENTIFIER.fullmatch(match[2]) for match in matches):
        return None
    units = Counter((match[1].strip(" -−+"), match[3].strip()[:2].lower()) for match in matches)
    (before, _), times = units.most_common(1)[0]
    if times * 2 <= len(matches) or (before.isalpha() and len(before) != 3):
        return None
    return "," if any(_DECIMAL_COMMA.fullmatch(match[2]) for match in matches) else "."


def look_of(values: Sequence[str]) -> str:
    """Return `price`, `date`, `year` or `email` if most of the values look like one; otherwise nothing."""
    for name, pattern in _LOOKS.items():
        if sum(bool(pattern.fullmatch(value)) for value in values) > _MOST * len(values):
            return name
    return ""

"""Drives turbohtml's tokenizer lazily, and steers it where a parser would read on differently.

turbohtml alone decides where raw text begins. To overrule it, a fresh tokenizer is started at that place.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from turbohtml import Token, Tokenizer, TokenType

from inspector.parsing.names import FOREIGN_ROOTS, RAW_TEXT
from inspector.spans import LINE_BREAK

_CHUNK = 8192  # Code points fed at a time, and so the most work that a restart throws away.
_STEERED = RAW_TEXT | FOREIGN_ROOTS
_PLAIN_TITLE = re.compile(r"[^<]*</title[\s/>]", re.IGNORECASE)


class Restart(NamedTuple):
    """How to go on after a start tag: `primer` is markup that puts a new tokenizer in the wanted state."""

    primer: str


MARKUP = Restart("")
FOREIGN_MARKUP = Restart("<svg>")

Dialect = Callable[[str, Token, int, int], Restart | None]
"""Given the source and a start tag with its start and end, says whether to restart after that tag."""


def event_dialect(source: str, tag: Token, start: int, end: int) -> Restart | None:
    """Follow lxml on `noscript` and `<script/>`, and read a `title` as text inside SVG too."""
    if tag.tag in FOREIGN_ROOTS:
        return None
    if tag.tag == "noscript" or tag.self_closing:
        return MARKUP
    if tag.tag == "title" and not _PLAIN_TITLE.match(source, end):
        return Restart("<title>")
    return None


def lxml_dialect(source: str, tag: Token, start: int, end: int) -> Restart | None:
    """Like the events, but with no notion of SVG or MathML, so that a CDATA section is a comment."""
    return MARKUP if tag.tag in FOREIGN_ROOTS else event_dialect(source, tag, start, end)


def read_tokens(source: str, dialect: Dialect) -> Iterator[tuple[Token, int]]:
    """Yield each token with its offset in `source`."""
    origin, primer = 0, ""
    next_break, start_tag = LINE_BREAK.search, TokenType.START_TAG
    while True:
        line, line_start = 1, origin - len(primer)
        for token in _feed(source, origin, primer):
            while line < token.line and (found := next_break(source, max(line_start, origin))):
                line, line_start = line + 1, found.end()
            start = line_start + token.col
            yield token, start
            if token.type is start_tag and token.tag in _STEERED:
                end = token_end(source, start, token.source or "")
                if restart := dialect(source, token, start, end):
                    origin, primer = end, restart.primer
                    break
        else:
            return


def token_end(source: str, start: int, written: str) -> int:
    """Return where a token ends, given its own text in which the tokenizer has turned CRLF into LF."""
    if source.startswith(written, start):
        return start + len(written)
    end = start
    for line in written.split("\n")[:-1]:
        end += len(line)
        end += 2 if source.startswith("\r\n", end) else 1
    return end + len(written) - written.rfind("\n") - 1


def _feed(source: str, origin: int, primer: str) -> Iterator[Token]:
    tokenizer = Tokenizer(capture_source=True)
    list(tokenizer.feed(primer))
    for offset in range(origin, len(source), _CHUNK):
        yield from tokenizer.feed(source[offset : offset + _CHUNK])
    yield from tokenizer.close()

"""Finds the source of the browser tree's text and comments, which the parser moves about freely.

It parses a copy in which each run of text is replaced by its number, and reads where the numbers land.
Whether a run is white space decides where it goes, so white space has its number spelt in white space.
"""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, starmap

from turbohtml import Doctype, Document, DocumentFragment, Element, Node, Text, parse

from inspector.parsing.names import WHITE_SPACE
from inspector.parsing.tokens import COMMENT, START, TEXT, Tokens
from inspector.spans import Span

_LEADING_SPACE = re.compile(f"\0+|[{WHITE_SPACE}]+|.+", re.DOTALL)
_EACH_SPACE = re.compile(f"\0+|[{WHITE_SPACE}]+|[^\0{WHITE_SPACE}]+")
_NUMBER = re.compile(r"x(\d+);|([ \t]+)\f")
_BEYOND_LATIN_1 = re.compile("[^\0-\xff]")
_TO_SPACE, _FROM_SPACE = str.maketrans("01", " \t"), str.maketrans(" \t", "01")
_DROPS_FIRST_NEWLINE = ("pre", "listing", "textarea")


@dataclass
class Content:
    """What was found, by a node's position in the list of all nodes."""

    pieces: dict[int, list[Span]] = field(default_factory=dict)
    comments: dict[int, int] = field(default_factory=dict)
    """Each comment's token."""


def parse_as_browser(source: str, *, locate: bool = False) -> Document:
    """Parse as a browser does before scripts run."""
    return parse(source, source_locations=locate, scripting=True, allow_declarative_shadow_roots=False)


def locate_content(source: str, tokens: Tokens, nodes: list[Node]) -> Content:
    """Locate the text and comments among `nodes`. What cannot be confirmed is left out."""
    has_frames = any(isinstance(node, Element) and node.tag == "frameset" for node in nodes)
    copy, runs = _numbered_copy(source, tokens, _EACH_SPACE if has_frames else _LEADING_SPACE)
    twins = list(parse_as_browser(copy).descendants)[1:]
    content = Content()
    groups, twin_groups = _between_elements(nodes), _between_elements(twins)
    if len(groups) != len(twin_groups):
        return content
    for group, twin_group in zip(groups, twin_groups, strict=True):
        if len(group) != len(twin_group):
            continue
        for position, twin_position in zip(group, twin_group, strict=True):
            node, twin = nodes[position], twins[twin_position]
            if isinstance(node, Text) and isinstance(twin, Text):
                landed = [
                    runs[int(digits) if digits else int(spaces.translate(_FROM_SPACE), 2)]
                    for digits, spaces in _NUMBER.findall(twin.data)
                ]
                if _same_but_for_nuls("".join(text for text, _ in landed), node.data):
                    content.pieces[position] = [span for _, span in landed]
            elif not isinstance(node, Text) and (number := getattr(twin, "data", "")).isdecimal():
                content.comments[position] = int(number)
    return content


def _numbered_copy(source: str, tokens: Tokens, run: re.Pattern[str]) -> tuple[str, list[tuple[str, Span]]]:
    """Return the copy, and the text and source of each run that is numbered in it."""
    # turbohtml 1.16.5 builds another table when a page is not all Latin-1, so the copy must be as wide.
    parts = ["<!--\u0100-->" if _BEYOND_LATIN_1.search(source) else "<!--x-->"]
    runs: list[tuple[str, Span]] = []
    for index, kind in enumerate(tokens.kinds):
        if kind == COMMENT:
            parts.append(f"<!--{index}-->")
            continue
        if kind != TEXT:
            parts.append(source[tokens.starts[index] : tokens.ends[index]])
            continue
        value, first = tokens.values[index], 0
        after_start_tag = index > 0 and tokens.kinds[index - 1] == START
        if after_start_tag and value.startswith("\n") and tokens.values[index - 1] in _DROPS_FIRST_NEWLINE:
            parts.append("\n")
            first = 1
        texts = run.findall(value, first)
        for text, span in zip(texts, _sources(source, tokens, index, texts), strict=False):
            if text[0] == "\0":
                parts.append("\0")
                continue
            is_space = text[0] in WHITE_SPACE
            parts.append(f"{len(runs):b}\f".translate(_TO_SPACE) if is_space else f"x{len(runs)};")
            runs.append((text, span))
    return "".join(parts), runs


def _sources(source: str, tokens: Tokens, index: int, texts: list[str]) -> list[Span]:
    """Return the source of each of the `texts` that a token's value ends in; none if it is unknown."""
    value, start = tokens.values[index], tokens.starts[index]
    if texts == [value]:
        return [tokens.span(index)]
    cuts = list(accumulate(map(len, texts), initial=len(value) - sum(map(len, texts))))
    if tokens.ends[index] - start == len(value) and source.startswith(value, start):
        return [Span(start + first, start + last) for first, last in pairwise(cuts)]
    return tokens.parts(source, index, list(starmap(Span, pairwise(cuts)))) or []


def _between_elements(nodes: list[Node]) -> list[list[int]]:
    """Group the positions of text and comments by the element before them, so a mismatch stays local."""
    groups: list[list[int]] = [[]]
    for position, node in enumerate(nodes):
        if isinstance(node, Element):
            groups.append([])
        elif not isinstance(node, Doctype | DocumentFragment):
            groups[-1].append(position)
    return groups


def _same_but_for_nuls(read: str, kept: str) -> bool:
    return read == kept or kept in (read.replace("\0", ""), read.replace("\0", "\ufffd"))

"""Colours, brackets and completion. A `|` in a script stands for the cursor."""

import pytest

from inspector.sfl.editing import completions, matching_bracket, tokens
from inspector.sfl.operators import OPERATORS
from tests.sfl.forum_schema import POST, SCHEMA


def at_cursor(marked):
    return marked.replace("|", ""), marked.index("|")


def test_colours():
    text = "@a = 1 # one\npost { not x >= 'b' & \nlink { 'open"
    assert [(span.slice(text), colour) for span, colour in tokens(text)] == [
        ("@a", "variable"),
        ("=", "operator"),
        ("1", "number"),
        ("# one", "comment"),
        ("post", "component"),
        ("{", "bracket"),
        ("not", "keyword"),
        ("x", "field"),
        (">=", "operator"),
        ("'b'", "string"),
        ("link", "component"),
        ("{", "bracket"),
        ("'open", "string"),
    ]


@pytest.mark.parametrize(
    ("marked", "pair"),
    [
        ("p |{ (a) }", (2, 8)),
        ("p { (a)| }", (4, 6)),
        ("p {|(a) }", (3, 5)),
        ("p { |(')') }", (4, 8)),
        ("p { |(a } )", None),
        ("p { '|()' }", None),
        ("|p { }", None),
    ],
)
def test_matching_brackets(marked, pair):
    assert matching_bracket(*at_cursor(marked)) == pair


@pytest.mark.parametrize(
    ("marked", "replaced", "offered"),
    [
        ("|", "", ["post", "element", "@least"]),
        ("post { } E|", "E", ["element"]),
        ("post { |", "", [*POST, "@least", "not", "true", "false"]),
        ("post { s|cxx > 1 }", "scxx", ["score", "sizes"]),
        ("post { (score > 1) and not # why\n ti| }", "ti", ["title"]),
        ("post { score |", "", [*OPERATORS, "and", "or"]),
        ("post { 'a' not |", "", ["in", "search"]),
        ("post { score > @| } @most = 9", "@", ["@least", "@most"]),
        ("post { score in [1, |", "", ["true", "false"]),
        ("@a = |", "", ["@least", "@a", "true", "false"]),
        ("unknown { t|", "t", ["true"]),
        ("post |", "", []),
        ("post { 'ti|' }", "", []),
        ("post { 'ti|", "", []),
        ("post { # ti|", "", []),
        ("post { score > 1|", "", []),
    ],
)
def test_completions(marked, replaced, offered):
    text, offset = at_cursor(marked)
    span, found = completions(text, offset, SCHEMA)
    assert (span.slice(text), [completion.text for completion in found]) == (replaced, offered)
    assert all(completion.help for completion in found)

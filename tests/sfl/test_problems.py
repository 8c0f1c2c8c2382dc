"""Errors and warnings: their words, their places, and how reading goes on after one."""

from pathlib import Path

import pytest

from inspector import InspectorError
from inspector.sfl.parser import MAX_DEPTH, MAX_ERRORS
from inspector.sfl.script import compile_script, problems
from tests.sfl.forum_schema import SCHEMA

_, *ENTRIES = Path(__file__).with_name("problems.txt").read_text(encoding="utf-8").strip().split("\n\n")
CASES = dict(entry.split("\n") for entry in ENTRIES)
NESTINGS = [
    lambda depth: "(" * depth + "pinned" + ")" * depth,
    lambda depth: "not " * depth + "pinned",
    lambda depth: "sizes != " + "[" * depth + "]" * depth,
    lambda depth: "(score or pinned and true == " * depth + "pinned" + ")" * depth,
    lambda depth: "(score or pinned and " * depth + "pinned" + ")" * depth,
]


def places(text):
    return [problem.span.slice(text) for problem in problems(text, SCHEMA)]


@pytest.mark.parametrize("marked", CASES)
def test_words_and_place(marked):
    (problem,) = problems(marked.replace("«", "").replace("»", ""), SCHEMA)
    assert f"{'error' if problem.is_error else 'warning'}: {problem.message}" == CASES[marked]
    assert problem.span == (marked.index("«"), marked.index("»") - 1)


def test_compiling_raises_the_first_error_and_keeps_warnings():
    with pytest.raises(InspectorError, match="no field `scroe`") as caught:
        compile_script("post { scroe } element { = }", SCHEMA)
    assert caught.value.span == (7, 12)
    (warning,) = compile_script("post { } post { }", SCHEMA).warnings
    assert not warning.is_error


def test_an_invisible_character_is_named():
    (problem,) = problems("post { score\u200b > 1 }")
    assert problem.message.endswith("the character U+200B ZERO WIDTH SPACE. It is invisible; delete it.")


def test_braces_are_no_list():
    assert "A list goes in square brackets" in problems("post { title in {'a', 'b'} }")[0].message


def test_each_link_of_a_chain_is_checked():
    assert places("post { 0 < title < 9 }") == ["0 < title", "title < 9"]


def test_an_error_does_not_hide_those_after_it():
    assert places("post { score = 1 }\n@a = \nelement { depth > 'x' }") == ["=", "=", "depth > 'x'"]


def test_an_unclosed_block_ends_where_the_next_statement_starts():
    assert places("post { score > 1\n@a = 2\nelement { depth > @a }") == ["{"]


def test_a_variable_with_a_faulty_value_causes_no_further_errors():
    assert places("@a = [1 2]\n@b = nothing\npost { score in @a and title > @b }") == ["2", "nothing"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_an_open_string_is_blamed_although_a_later_quote_closes_it(line_end):
    text = f"post {{ 'tea in title }}{line_end}element {{ tag == 'p' and depth == 'x' }}"
    assert places(text) == ["'tea in title }", "depth == 'x'"]


def test_text_that_is_no_script_gets_a_bounded_list():
    assert len(problems("} " * 1000)) == MAX_ERRORS


def test_a_number_too_long_to_read_is_a_located_error():
    (problem,) = problems("post { score > " + "9" * 5000 + " }")
    assert problem.span.start > len("post { score > ")


@pytest.mark.parametrize("nest", NESTINGS)
def test_the_deepest_nesting_runs(nest):
    script = compile_script(f"post {{ {nest(MAX_DEPTH)} }}")
    record = {"score": 0, "pinned": True, "sizes": [1]}
    assert script.keeps("post", record)
    assert script.judge("post", record).kept


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 3000])
@pytest.mark.parametrize("nest", NESTINGS)
def test_deeper_nesting_is_refused(nest, depth):
    (problem,) = problems(f"post {{ {nest(depth)} }}")
    assert problem.message.startswith("Expected at most 200 levels of parentheses, lists and `not`")


def test_length_is_not_depth():
    script = compile_script("post { " + " and ".join(f"not (score == {n})" for n in range(1500)) + " }")
    assert script.keeps("post", {"score": -1})
    assert not script.keeps("post", {"score": 1499})

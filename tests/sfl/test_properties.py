"""What holds for any text, and for any well-typed condition."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from inspector import Filter, InspectorError
from inspector.sfl import editing
from inspector.sfl.operators import OPERATORS
from inspector.sfl.script import compile_script, problems
from tests.sfl.forum_schema import POST, SCHEMA

PIECES = [
    *OPERATORS,
    *POST,
    *"{}()[],='\"#@\\-.&\n\r\xa0\ufeff\0é",
    *("post {", "element {", "@least", "@a =", "and", "or", "not", "AND", "true", "None", "1", "'a'", "'('"),
]
soup = st.lists(st.sampled_from(PIECES), max_size=12)
texts = st.one_of(
    st.text(),
    soup.map("".join),
    soup.map(" ".join),
    soup.map(lambda pieces: f"post {{ {' '.join(pieces[:5])} }}"),
)


def chains(operands, symbols):
    links = st.lists(st.tuples(st.sampled_from(symbols), operands).map(" ".join), min_size=1, max_size=3)
    return st.builds(lambda first, rest: " ".join([first, *rest]), operands, links)


def combinations(inner):
    truths = inner.map("(not ({}))".format) | st.sampled_from(["pinned", "True", "False"])
    return st.one_of(
        inner.map("not {}".format),
        inner.map("({})".format),
        chains(inner, ["and", "or"]),
        chains(truths, ["==", "!="]),
    )


ORDERINGS = ["==", "!=", "<", "<=", ">", ">="]
words = st.text("abA", max_size=2)
numbers = st.sampled_from(["score", "-1", "0", "1", "1.0", "2.5", "(score or 2)", "(0 and score)"])
strings = words.map(repr) | st.sampled_from(["title", "(title or 'b')"])
lists = st.lists(words, max_size=2).map(repr) | st.just("labels")
clauses = st.one_of(
    numbers,
    strings,
    lists,
    chains(numbers, ORDERINGS),
    chains(strings, [*ORDERINGS, "in", "not in"]),
    chains(lists, ["==", "!="]),
    st.tuples(strings, st.sampled_from(["in", "not in"]), lists).map(" ".join),
)
records = st.fixed_dictionaries(
    {
        "score": st.integers(-1, 3) | st.just(2.5),
        "title": words,
        "labels": st.lists(words, max_size=2),
        "pinned": st.booleans(),
    }
)


@settings(max_examples=600)
@given(texts, st.sampled_from([None, SCHEMA]))
def test_any_text_gives_a_script_or_a_located_error(text, schema):
    found = problems(text, schema)
    for problem in found:
        assert 0 <= problem.span.start < problem.span.end <= len(text)
        assert problem.message.isprintable()
    first_error = next((problem.span for problem in found if problem.is_error), None)
    try:
        script = compile_script(text, schema)
    except InspectorError as error:
        assert error.span == first_error
    else:
        assert first_error is None
        assert script.judge("post", {}).kept is script.keeps("post", {})


@settings(max_examples=200)
@given(texts)
def test_the_editor_copes_with_any_text(text):
    spans = [span for span, _ in editing.tokens(text)]
    assert all(span.end <= following.start for span, following in pairwise(spans))
    for offset in range(len(text) + 1):
        span, _ = editing.completions(text, offset, SCHEMA)
        assert span.start <= offset <= span.end
        if pair := editing.matching_bracket(text, offset):
            assert text[pair[0]] + text[pair[1]] in ("{}", "()", "[]")


@settings(max_examples=400)
@given(st.recursive(clauses, combinations, max_leaves=6), records)
def test_conditions_agree_with_python(condition, record):
    expected = bool(eval(condition, {}, record))
    script = compile_script(f"post {{ {condition} }}")
    assert script.keeps("post", record) is expected
    kept, clause = script.decide("post", record)
    assert kept is expected
    assert bool(eval(clause.slice(script.text), {}, record)) is expected


@given(st.text().filter(lambda text: "\r\n" not in text), st.sampled_from("'\""))
def test_any_text_can_be_written_as_a_string(text, quote):
    assert Filter(f"@x = {quote}{text.replace(quote, quote * 2)}{quote}").variables == {"x": text}

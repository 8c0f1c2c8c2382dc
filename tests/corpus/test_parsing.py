"""Positions, proved by slicing the source for every event and node of real pages and conformance tests."""

import re

import pytest

from inspector import Page, stream
from tests.corpus.html5lib_inputs import all_inputs, tokenizer_tests
from tests.invariants import check_events, check_same_as_parsel, check_tree

both = pytest.mark.parametrize("parser", ["lxml", "browser"])


def check(pages, parser):
    total = mapped = 0
    for page in pages:
        tree = page.tree(parser)
        check_events(tree)
        characters, found = check_tree(tree)
        total, mapped = total + characters, mapped + found
        if parser == "lxml":
            check_same_as_parsel(tree)
    assert mapped >= 0.9995 * total


@both
def test_real_page(corpus_page, parser):
    check([Page(corpus_page.read_bytes())], parser)


@both
def test_html5lib_inputs(corpus, parser):
    check(map(Page, all_inputs(corpus)), parser)


def as_html5lib(event, data):
    if event == "start":
        return ["StartTag", data[0], {name: value or "" for name, value in data[1].items()}]
    if event == "doctype":
        return ["DOCTYPE", *data]
    return [{"end": "EndTag", "text": "Character", "comment": "Comment"}[event], data]


def test_events_agree_with_the_tokenizer_tests(corpus):
    tests = [test for test in tokenizer_tests(corpus) if not re.search("[\ud800-\udfff]", test["input"])]
    assert tests
    for test in tests:
        expected = [token[: 4 if token[0] == "DOCTYPE" else 3] for token in test["output"]]
        assert [as_html5lib(*event) for event in stream(test["input"])] == expected, test["description"]

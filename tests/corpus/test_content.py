import json
from collections import Counter
from statistics import mean

import pytest

from inspector.content.element_text import readable_text
from inspector.content.text import MODES
from inspector.page import Page
from inspector.parsing.tree import PARSERS
from tests.content.properties import check_element_text, check_mapping, check_outline, check_reasons
from tests.corpus.html5lib_inputs import all_inputs


def lines(text):
    return Counter(filter(None, map(str.strip, text.split("\n"))))


def test_readable_text_agrees_with_chromium(corpus):
    scores = []
    for path in (corpus / "pages").glob("*.html"):
        ours = lines(Page(path.read_bytes()).text(parser="browser"))
        theirs = lines((corpus / "inner-text" / f"{path.stem}.txt").read_bytes().decode())
        scores.append(2 * (ours & theirs).total() / (ours.total() + theirs.total()))
    assert mean(scores) >= 0.999


def test_real_pages(corpus_page):
    page = Page(corpus_page.read_bytes())
    check_element_text(page, step=7)
    for parser in PARSERS:
        check_outline(page.outline(parser))
        for mode in MODES:
            text = page.mapped_text(mode, parser)
            check_mapping(text, step=len(text.text) // 500 + 1)


def test_html5lib_inputs(corpus):
    for source in all_inputs(corpus):
        page = Page(source)
        check_element_text(page)
        for parser in PARSERS:
            check_outline(page.outline(parser))
            check_reasons(page.tree(parser))
            for mode in MODES:
                check_mapping(page.mapped_text(mode, parser))


def test_text_cases(corpus):
    cases = map(json.loads, (corpus / "cases.jsonl").read_bytes().splitlines())
    wanted = [case for case in cases if case["op"] == "text"]
    found = [readable_text(Page(case["html"]).selector.css(case["query"])[0].root) for case in wanted]
    assert found and found == [case["right_value"] for case in wanted]


@pytest.mark.parametrize("parser", PARSERS)
def test_each_snippet_of_the_funnel_is_reached_by_clicking(corpus, parser):
    snippets = Page((corpus / "pages" / "service-funnel-example.html").read_bytes()).snippets(parser=parser)
    assert (len(snippets), len(snippets.narrow([]).next_counts)) == (180, 84)
    for wanted in range(len(snippets)):
        choice = snippets.narrow([])
        while offered := [tag for tag in snippets.tags(wanted) if tag in choice.next_counts]:
            choice = snippets.narrow([*choice.selected, offered[0]])
        assert choice.snippet == wanted

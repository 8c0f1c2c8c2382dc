from hypothesis import given

from inspector import Page
from inspector.content.selection import (
    at_offset,
    carried_over,
    in_text,
    missing_counterpart,
    of_node,
    of_source,
)
from inspector.spans import Span
from tests.soup import soup


def test_a_character_selects_its_node_and_knows_its_attribute():
    page = Page('<a href="/x" rel=me>link</a>')
    assert [at_offset(page.events(), offset).attribute for offset in (1, 4, 10, 12, 18, 22)] == [
        None,
        "href",
        "href",
        None,
        "rel",
        None,
    ]
    assert at_offset(page.events(), 26).pieces == ((0, 28),)


def test_a_range_belongs_to_the_innermost_node_around_it():
    page = Page("<p>a<b>bc</b>d</p>")
    chosen = [of_source(page.events(), [Span(*span)]) for span in ((7, 8), (4, 13), (8, 14))]
    assert [(page.tree()[each.node].name, each.is_whole) for each in chosen] == [
        (None, False),
        ("b", True),
        ("p", False),
    ]


def test_a_choice_made_before_the_tree_was_ready_becomes_a_node():
    page = Page("<p>a<b>bc</b></p>")
    assert carried_over(at_offset(None, 5), page.events()).extent == (4, 13)


@given(soup)
def test_any_node_can_be_carried_to_the_other_tree_and_described(html):
    page = Page(html)
    for one, other in (("lxml", "browser"), ("browser", "lxml")):
        text = page.mapped_text("readable", other)
        for node in range(len(page.tree(one))):
            selection = carried_over(of_node(page.tree(one), node), page.events(other))
            note = missing_counterpart(selection, page.events(other), text)
            assert note or in_text(selection, text) or selection.node < 0

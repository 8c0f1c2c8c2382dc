import pytest
from hypothesis import given, settings

from inspector import InspectorError, Page
from tests.invariants import check_events, check_same_as_parsel, check_tree
from tests.soup import soup

both = pytest.mark.parametrize("parser", ["lxml", "browser"])


def first(page, parser, name):
    return page.tree(parser)[page.tree(parser).elements(name)[0]]


@both
def test_an_element_knows_its_extent_tags_and_attributes(parser):
    page = Page("😀\r\n<DIV Class='a &amp; b' hidden>x</div >y")
    div = first(page, parser, "div")
    assert div.span.slice(page.source) == "<DIV Class='a &amp; b' hidden>x</div >"
    assert div.start_tag.slice(page.source) == "<DIV Class='a &amp; b' hidden>"
    assert div.end_tag.slice(page.source) == "</div >"
    assert div.attrs == {"class": "a & b", "hidden": ""}
    spans = page.tree(parser).attribute_spans(div.id)
    assert [part.slice(page.source) for part in spans["class"]] == ["Class", "a &amp; b"]
    assert spans["hidden"].value is None
    assert [child.text for child in div.children] == ["x"]
    assert div.parent.name == "body"


@both
def test_an_unclosed_element_ends_with_its_content(parser):
    page = Page("<ul><li>a<li>b</ul>")
    item = first(page, parser, "li")
    assert (item.span.slice(page.source), item.end_tag) == ("<li>a", None)
    assert page.tree(parser).is_unclosed(item.id)


def test_what_a_parser_invented_has_no_span():
    page = Page("<table><tr><td>x</table>")
    assert page.tree("lxml").elements("tbody") == []
    assert first(page, "browser", "tbody").span is None


@both
def test_each_character_maps_through_references_crlf_and_stray_tags(parser):
    page = Page("<p>a&amp;\r\n</b>c</p>")
    (text,) = first(page, parser, "p").children
    alignment = page.tree(parser).alignment(text.id)
    assert text.text == "a&\nc"
    assert [alignment.to_source(i, i + 1).slice(page.source) for i in range(4)] == ["a", "&amp;", "\r\n", "c"]


def test_text_that_a_browser_moves_out_of_a_table_keeps_its_place():
    page = Page("<table><tr><td>same</td></tr>same</table>")
    assert [node.span.start for node in page.tree("browser") if node.kind == "text"] == [29, 15]


def test_content_after_the_end_of_html_is_a_second_root_in_lxml():
    tree = Page("<html><body>a</body></html><p>b</p>").tree()
    assert [tree.name(root) for root in tree.children()] == ["html", "html"]


def test_the_selectors_elements_are_tied_to_nodes():
    page = Page("<!--a--><p>x<!--b--><b>y</b></p></html><i>z</i>")
    bold = page.selector.css("b")[0].root
    assert page.tree().span(page.node_of(bold)).slice(page.source) == "<b>y</b>"
    assert page.element_of(page.tree().elements("i")[0]).text == "z"


def test_an_unknown_parser_is_named():
    with pytest.raises(InspectorError, match="Unknown parser 'soup'"):
        Page("").tree("soup")


@settings(max_examples=400)
@given(soup)
def test_every_span_slices_back_whatever_the_markup(html):
    page = Page(html)
    for parser in ("lxml", "browser"):
        check_events(page.tree(parser))
        check_tree(page.tree(parser))
    check_same_as_parsel(page.tree())

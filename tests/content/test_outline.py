import pickle

import pytest
from hypothesis import given, settings

from inspector.page import Page
from inspector.parsing.tree import PARSERS
from tests.content.properties import check_outline, content_soup

pytestmark = pytest.mark.parametrize("parser", PARSERS)


def sketch(nodes):
    """Spell nodes as `tag'text'(children)`, and an implicit one with its type and a star."""
    return " ".join(
        (f"{node.type}*" if node.implicit else node.tag)
        + ("" if node.text is None else repr(node.text))
        + (f"({sketch(node.children)})" if node.children else "")
        for node in nodes
    )


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<article><h1>Title</h1><section><h2>Part</h2><p>Text</p></section></article>",
            "article(h1'Title' section(h2'Part' p'Text'))",
        ),
        ("<html><head><title>t</title></head><body><hr></body></html>", "html(body(hr))"),
        ("<table><tr><td>a</table>", "table(tr(td(paragraph*'a')))"),
        ("<div> a <b>b</b> <p>c</p> <br> <p></p>d</div>", "div(paragraph*'a b' p'c' p'' paragraph*'d')"),
        ("<p> <br> a \n b <br> c<br></p>", r"p'a b\nc'"),
        ("<div><img></div>", "div(paragraph*'')"),
        ("<div><script>a</script><pre><div>b</div></pre><!--c--><code>d</code></div>", "div"),
        ("<p hidden>a</p>", "p'a'"),
        ("<ul><li><p>Tea</p></li></ul>", "ul(li'Tea')"),
        ("<ul><li><div><p>a</p><p>b</p></div>c</ul>", "ul(li'a'(p'b' paragraph*'c'))"),
        ("<ul><li>a<ol><li>b</ol>c</ul>", "ul(li'a'(ol(li'b') paragraph*'c'))"),
        ("<ul><li><h3>a</h3><p>b</p></ul>", "ul(li''(h3'a' p'b'))"),
        ("<ul><li>a<pre>x</pre>b</ul>", "ul(li'a b')"),
        ("<h2><a><div>a</div></a></h2>", "h2'a'"),
        (
            "<div>a<span>b<i><div>c</div></i></span></div>",
            "div(paragraph*'a' span(paragraph*'b' i(div(paragraph*'c'))))",
        ),
        (
            "<ul>a<div>b</div><li>c</li> <ol></ol></ul>",
            "ul(list_item*'a'(div(paragraph*'b')) li'c' list_item*''(ol))",
        ),
        ("<div><li>a</li> <li>b</li>c<li>d</li></div>", "div(list*(li'a' li'b') paragraph*'c' list*(li'd'))"),
        ("<p>a <svg><title>b</title><path/></svg> <x-y>c</x-y> <font>d</font></p>", "p'a b c d'"),
        ("", ""),
    ],
)
def test_nesting(html, expected, parser):
    outline = Page(html).outline(parser)
    assert sketch(outline[root] for root in outline.children()) == expected


@pytest.mark.parametrize(
    ("html", "text", "expected"),
    [
        ("<p>It was a <b>dark</b> night</p>", "It was a dark night", [("b", 9, 13)]),
        ("<p> <a><i>😀</i> b </a> </p>", "😀 b", [("a", 0, 3), ("i", 0, 1)]),
        ("<p>a <img> b <br> c</p>", "a b\nc", [("img", 2, 2), ("br", 3, 4)]),
        ("<p>a <code><b>x</b></code> b<!--c--></p>", "a b", [("code", 2, 2), ("#comment", 3, 3)]),
        ("<h1><div><img></div><div><b>a</b></div></h1>", "a", [("img", 0, 0), ("b", 0, 1)]),
    ],
)
def test_formatting(html, text, expected, parser):
    (node,) = Page(html).outline(parser)
    assert node.text == text
    assert [(entry.tag, entry.start, entry.end) for entry in node.formatting] == expected


def test_formatting_has_attributes_and_a_span(parser):
    source = "<p>a <a href='?x&amp;y'>b</a></p>"
    (link,) = Page(source).outline(parser)[0].formatting
    assert (link.attrs, link.span.slice(source)) == ({"href": "?x&y"}, "<a href='?x&amp;y'>b</a>")


def test_levels_and_order(parser):
    outline = Page("<h3>a</h3><ol><li>b</ol><menu><li>c</menu>").outline(parser)
    assert [(node.type, node.level, node.ordered, node.parent) for node in outline] == [
        ("heading", 3, None, None),
        ("list", None, True, None),
        ("list_item", None, True, outline[1]),
        ("list", None, False, None),
        ("list_item", None, False, outline[3]),
    ]
    assert outline[2].parent.tag == "ol"


def test_an_implicit_node_spans_its_content(parser):
    source = "<div>\r\n<!--c--> a <b>b</b>\r\n<li>c</li> <li>d</li> <ul> e <hr> </ul></div>"
    spans = [node.span.slice(source) for node in Page(source).outline(parser) if node.implicit]
    assert spans == ["a <b>b</b>", "<li>c</li> <li>d</li>", "e <hr>"]


def test_wordpress_blocks(parser):
    outline = Page(
        """<!-- wp:quote {"a":1} --><blockquote><!-- wp:my/note {bad} -->a<!-- /wp:my/note -->b</blockquote>
        <!-- /wp:quote --><!-- wp:spacer /--><!-- wp:unclosed --><p>c</p><!-- /wp:stray -->"""
    ).outline(parser)
    assert [(node.text, node.block) for node in outline] == [
        (None, ("quote", {"a": 1})),
        ("a", ("my/note", {})),
        ("b", ("quote", {"a": 1})),
        ("c", None),
    ]


def test_a_detached_outline_ties_tree_nodes_to_its_own(parser):
    page = Page("<ul><li><p><b>a</b><code>b</code></p></li></ul>")
    outline = pickle.loads(pickle.dumps(page.outline(parser).detached()))
    outline.tree = tree = page.tree(parser)
    nodes = tree.elements("body", "ul", "li", "p", "b", "code")
    assert [outline.role(node) for node in nodes] == [
        "",
        "list",
        "list_item",
        "wrapper",
        "formatting",
        "ignored",
    ]
    assert [outline.of_node(node) for node in nodes] == [None, 0, 1, 1, 1, 1]
    assert outline[1].text == "a"


@pytest.mark.parametrize("tags", ["<div>", "<span>", "<ul><li>", "<x-y><div>"])
def test_deep_nesting(tags, parser):
    page = Page(f"{tags}x" * 1000)
    assert page.text("raw", parser) == page.text("readable", parser).replace("\n", "") == "x" * 1000
    assert "".join(node.text or "" for node in page.outline(parser)) == "x" * 1000


@settings(max_examples=400)
@given(content_soup)
def test_no_text_is_lost(parser, html):
    check_outline(Page(html).outline(parser))

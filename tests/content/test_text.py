import pickle

import pytest
from hypothesis import given, settings

from inspector.content.element_text import readable_text
from inspector.content.text import MODES, plain_text
from inspector.errors import InspectorError
from inspector.page import Page
from inspector.parsing.tree import PARSERS
from inspector.spans import Span
from tests.content.properties import check_element_text, check_mapping, content_soup

both_trees = pytest.mark.parametrize("parser", PARSERS)


def element_text(html, name, mode="readable", parser="lxml"):
    tree = Page(html).tree(parser)
    return plain_text(tree, mode, tree.elements(name)[0]).text


@both_trees
@pytest.mark.parametrize(
    ("html", "mode", "expected"),
    [
        ("<p>Hello \n<b>World!</b></p>", "readable", "Hello World!"),
        ("<div>Hello\nThere</div> <pre>One\nTwo</pre>", "readable", "Hello There\nOne\nTwo"),
        ("<div>Hello\nThere</div> <pre>One\nTwo</pre>", "flat", "Hello There One\nTwo"),
        ("<b>H</b>arbour", "readable", "Harbour"),
        ("<b>H</b>arbour", "joined", "H arbour"),
        ("<p>a<br>b</p><table><tr><td>1<td><td><p>2</table>c", "flat", "a\nb 1 2 c"),
        ("<p> a\n b </p> <script>c</script><p hidden>\xa0d<!--e-->", "joined", "a\n b c d"),
        ("<p> a\n b </p> <script>c</script><p hidden>d<!--e-->", "raw", " a\n b  cd"),
        ("", "readable", ""),
    ],
)
def test_modes(html, mode, expected, parser):
    assert Page(html).text(mode, parser) == expected


@both_trees
@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><b>H</b>arbour 1<span>2</span>5</p>", "Harbour 125"),
        ("<p>Unit 4<br>12 Mill Lane</p>", "Unit 4\n12 Mill Lane"),
        ('<p><span style="display:none">0007</span>7 km</p>', "7 km"),
    ],
)
def test_text_that_scrapers_get_wrong(html, expected, parser):
    assert element_text(html, "p", parser=parser) == expected
    assert readable_text(Page(html).selector.css("p")[0].root) == expected


@both_trees
@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>a</h1><p>b</p><div>c</div><div>d</div>", "a\n\nb\n\nc\nd"),
        ("a <br> b<br><br>", "a\nb\n\n"),
        ("<div>a<br></div><div>b</div>", "a\n\nb"),
        ("a <span><div>x</div></span> b", "a\nx\nb"),
        ("a&nbsp; <b> b </b> c", "a\xa0 b c"),
        ("a <img> b", "a  b"),
        ("<div>a</div><img> <div>b</div>", "a\nb"),
        ("a<img align=RIGHT>b", "a\nb"),
        ("a <input type=hidden> b", "a b"),
        ("a<button> x </button>b", "axb"),
        ("a<textarea>x</textarea><iframe>x</iframe><video>x</video><canvas>x</canvas>b", "ab"),
        ("a<noscript><p>x</p></noscript><template>x</template><style>x</style>b", "ab"),
        ("a<select>q<optgroup label=g><option> x  y <option hidden>z</select>b", "a\nx y\nz\nb"),
        ("a<details>x<summary>s</summary><p>y</p></details>b", "a\ns\nb"),
        ("a<details open>x<summary>s</summary>y</details>b", "a\nx\ns\ny\nb"),
        ("a<dialog>x</dialog><dialog open>y</dialog><div popover>z</div>b", "a\ny\nb"),
        ("a<svg><title>t</title>q<g><text>x <tspan>y</tspan></text></g></svg>b", "a\nx y\nb"),
        ("a<svg><foreignObject>f</foreignObject></svg>b", "a\nf\nb"),
        ("<math><semantics><mn>1</mn><annotation>t</annotation></semantics></math>", "1"),
        ("<ruby>k<rp>(</rp><rt>r</rt><rp>)</rp></ruby>", "kr"),
        ("a<table><caption>c</caption><tr><td>1<td hidden>2<tr> <td> <td> 3 </table>b", "a\nc\n1\n\t3\nb"),
        ("<table><tr><td>1<table><tr><td>2<td>3</table><td>4</table>", "1\n2\t3\n\t4"),
        ("<table><form><tr><td>1</td></tr></form><tr><td>2</table>", "1\n2"),
        ("<pre> a <b>b  c</b>\r\n</pre>d  e", " a b  c\n\nd e"),
    ],
)
def test_default_styles(html, expected, parser):
    assert Page(f"<!doctype html><body>{html}").text(parser=parser) == expected


@pytest.mark.parametrize(
    ("style", "is_shown"),
    [
        ("color: red; DISPLAY : None ;", False),
        ("display:/* not now */none", False),
        ("display:&#110;one", False),
        ("display:none !important; display:block", False),
        ("display:none; display:inline flow-root", True),
        ("border:none", True),
        ("--display:none", True),
        ("content:';display:none;'", True),
    ],
)
def test_inline_styles(style, is_shown):
    assert Page(f'<b style="{style}">x</b>').text() == "x" * is_shown


@both_trees
@pytest.mark.parametrize(
    ("html", "name", "expected"),
    [
        ("<title> a  b </title>", "title", " a  b "),
        ("<script>a\n b</script>", "script", "a\n b"),
        ("<div hidden><p>a  b<br>c</p></div>", "p", "a  bc"),
        ("<pre><b>a  b</b></pre>", "b", "a  b"),
        ("<table><tr><td>0<tr id=x><td>1<td>2</table>", "table", "0\n1\t2"),
        ("<table><tr><td>1<td>2<tr><td>3</table>", "tr", "1\t2"),
        ("<select><option> a  b </select>", "option", "a b"),
    ],
)
def test_text_of_one_element(html, name, expected, parser):
    assert element_text(html, name, parser=parser) == expected
    assert readable_text(Page(html).selector.css(name)[0].root) == expected


def test_unknown_mode():
    with pytest.raises(InspectorError, match=r"Unknown text mode 'nice'\. Choose one of readable, flat"):
        Page("x").text("nice")


@both_trees
def test_characters_map_to_their_source(parser):
    source = "<p>\r\n 😀 &amp;\r\n  b</x>c<br>d </p><p>e"
    text = Page(source).mapped_text(parser=parser)
    assert text.text == "😀 & bc\nd\n\ne"
    written = [
        "".join(piece.slice(source) for piece in text.to_source(Span(offset, offset + 1)))
        for offset in range(len(text.text))
    ]
    assert written == ["😀", " ", "&amp;", "\r\n  ", "b", "c", "<br>", "d", "", "", "e"]
    assert [piece.slice(source) for piece in text.to_source(Span(2, 8))] == ["&amp;\r\n  b", "c<br>d"]
    assert text.to_text(Span(source.index("mp;"), source.index("</x>") + 2)) == (2, 5)
    assert text.to_text(Span(0, 6)) is None
    assert text.to_source(Span(1, 1)) == []


def test_nodes_and_their_ranges():
    page = Page("<p>a <b>b<i>c</i></b></p><script>x</script><p>d")
    tree, text = page.tree(), page.mapped_text()
    (bold,), (script,) = tree.elements("b"), tree.elements("script")
    assert text.node_range(bold).slice(text.text) == "bc"
    assert text.node_range(script) is None
    assert [text.node_at(offset) for offset in (2, 4, 99)] == [bold + 1, None, None]


def test_text_that_a_browser_moves_out_of_a_table():
    source = "<table><tr><td>a<td>b</td></tr><i>c</i><tr><td>d<td>e</table>"
    text = Page(source).mapped_text(parser="browser")
    assert text.text == "c\na\tb\nd\te"
    assert text.to_text(Span(source.index(">b"), source.index("d<td>e") + 1)) == (0, 7)
    assert [piece.slice(source) for piece in text.to_source(Span(0, 3))] == ["a", "c"]


def test_detached_text_is_revived_with_a_tree():
    page = Page("<p>secret &amp;  b")
    sent = pickle.dumps(page.mapped_text().detached())
    assert b"<p>" not in sent
    text = pickle.loads(sent)
    text.tree = page.tree()
    assert text.to_text(Span(10, 15)) == (7, 8)


@both_trees
@settings(max_examples=250)
@given(content_soup)
def test_every_character_maps_back(parser, html):
    tree = Page(html).tree(parser)
    for mode in MODES:
        check_mapping(plain_text(tree, mode))


@settings(max_examples=400)
@given(content_soup)
def test_an_element_has_the_same_text_without_a_tree(html):
    page = Page(html)
    check_element_text(page)
    assert page.text("raw") == "".join(page.selector.xpath("//text()").getall())

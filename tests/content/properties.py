"""What must hold of the text and the outline of any page. Shared by the property and corpus tests."""

import html
import re

from hypothesis import strategies as st

from inspector.content.element_text import readable_text
from inspector.content.hiding import why_not_shown
from inspector.content.text import plain_text
from inspector.parsing.tree import ELEMENT, TEXT
from inspector.spans import NOWHERE, Span
from tests.soup import soup

_NAMES = "details summary dialog button optgroup text g mi code ol li ul p div b td".split()  # noqa: SIM905
_BITS = [
    *(f"<{slash}{name}>" for name in _NAMES for slash in ("", "/")),
    *("<i style='display:none'>", "<img align=left>", "<!-- wp:a -->", "<!-- /wp:a -->", "y", " z  z ", "\n"),
]
content_soup = st.lists(st.one_of(soup, *[st.sampled_from(_BITS)] * 2), max_size=14).map("".join)

IGNORED = {"head", "script", "style", "template", "noscript", "pre", "code"}


def solid(text):
    return re.sub(r"[ \t\n\r\f]+", "", text)


def check_mapping(text, step=1):
    """Every `step`th character comes from source that reads as it, and that source leads back to it."""
    tree = text.tree
    for offset in range(0, len(text.text), step):
        character, node = text.text[offset], text.node_at(offset)
        pieces = text.to_source(Span(offset, offset + 1))
        if node is None:
            assert character in " \t\n" and not pieces
            continue
        assert text.node_range(node).start <= offset < text.node_range(node).end
        if not pieces:
            assert tree.alignment(node) is None if tree.kinds[node] == TEXT else tree.is_implied(node)
            continue
        written = "".join(piece.slice(tree.source) for piece in pieces)
        if tree.kinds[node] == ELEMENT:
            assert character == "\n" and "br" in written.lower().replace("\0", "")
        elif character in " \n":
            assert not solid(re.sub(r"\0|</>|<!\[CDATA\[|\]\]>", "", html.unescape(written)))
        else:
            assert character == written or re.match("[&\0]", written)
        for piece in pieces:
            back = text.to_text(piece)
            assert back.start <= offset < back.end <= back.start + 2  # A reference may give two characters.
    if pieces := text.to_source(Span(0, len(text.text))):
        assert text.to_source(text.to_text(Span(0, len(tree.source)))) == pieces


def check_reasons(tree):
    """A text is missing from the readable text exactly if there is a reason for it."""
    text = plain_text(tree)
    for node, kind in enumerate(tree.kinds):
        if kind == TEXT and solid(tree.texts[node]):
            assert (why_not_shown(tree, node) is None) == (text.node_range(node) is not None)


def check_element_text(page, step=1):
    tree = page.tree()
    for node in tree.elements()[::step]:
        assert readable_text(page.element_of(node)) == plain_text(tree, node=node).text


def check_outline(outline):
    """The outline holds all text but the ignored kinds, in order, and is nested by the rules."""
    tree, kept, ignored_until = outline.tree, [], 0
    for node, kind in enumerate(tree.kinds):
        if node >= ignored_until and kind == ELEMENT and tree.name(node) in IGNORED:
            ignored_until = tree.stops[node]
        if node >= ignored_until and kind == TEXT and solid(tree.texts[node]):
            kept.append(tree.texts[node])
            assert node < outline.text_limits[outline.of_node(node)]
    assert solid("".join(node.text or "" for node in outline)) == solid("".join(kept))
    for node in outline:
        _check_outline_node(outline, node)


def _check_outline_node(outline, node):
    parent = outline.parents[node.id]
    assert (node.type == "list_item") == (parent != NOWHERE and outline[parent].type == "list")
    assert all(outline.parents[child] == node.id for child in outline.children(node.id))
    assert node.implicit or outline.of_node(outline.node(node.id)) == node.id
    assert node.span or outline.tree.cover(outline.node(node.id)) is None
    if node.text is not None:
        assert not re.search(r"\A[ \n]|[ \n]\Z|  | \n|\n |[\t\r\f]", node.text)
        assert all(0 <= entry.start <= entry.end <= len(node.text) for entry in node.formatting)

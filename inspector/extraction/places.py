"""Traces a hit back, step by step, to the source that it came from."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from inspector.page import Page
from inspector.parsing.alignment import Alignment, align
from inspector.parsing.tree import TEXT
from inspector.spans import NOWHERE, Span

if TYPE_CHECKING:
    from inspector.extraction.running import Hit

ToSource = Callable[[Span], Span | None]
"""Gives the page's source for a range of some text, if that can be established."""


class _Document(NamedTuple):
    """The page, or markup that a step parsed out of `container`."""

    page: Page
    container: "Place | None" = None
    offset: int = 0
    """Where the markup starts in the container's value."""

    def to_source(self, span: Span) -> Span | None:
        if self.container is None:
            return span
        return self.container.to_source(Span(span.start + self.offset, span.end + self.offset))


class Place:
    """Where a hit is: its span, its node in the page's lxml tree, and the source of each part of its value.

    `written` is the text that the value was decoded from, the pieces of it that were used, and the way
    from that text to the page's source. Without it, every part of the value takes the whole span.
    """

    def __init__(
        self,
        span: Span | None,
        node: int = NOWHERE,
        document: _Document | None = None,
        written: tuple[str, Sequence[Span], ToSource] | None = None,
        value: Callable[[], str] = str,
    ) -> None:
        self.span = span
        self.node = node
        self.document = document
        self.written = written
        self._value = value
        self._matches: dict[str, list[Span]] = {}
        self._rematches: dict[str, dict[int, Span]] = {}

    @cached_property
    def value(self) -> str:
        return self._value()

    @cached_property
    def _alignment(self) -> Alignment | None:
        return align(self.written[0], self.written[1], self.value) if self.written else None

    def to_source(self, part: Span) -> Span | None:
        """Return the source of a part of the value."""
        if part.start >= part.end or not self.written or not self._alignment:
            return None
        return self.written[2](self._alignment.to_source(*part))

    def whole(self) -> "Place":
        """Return the place of something that is known only to lie within this one."""
        return Place(self.span, self.node)

    def part(self, part: Span, value: Callable[[], str]) -> "Place":
        """Return the place of a value that was decoded from a part of this one."""
        span = self.to_source(part)
        return (
            Place(span, self.node, None, (self.value, [part], self.to_source), value)
            if span
            else self.whole()
        )

    def match(self, pattern: str, index: int, value: Callable[[], str]) -> "Place":
        """Return the place of one of the strings that parsel's `re()` gives."""
        if not self.written or not self.written[1]:
            return self.whole()
        if pattern not in self._matches:
            self._matches[pattern] = _match_spans(pattern, self.value)
        if self._alignment:
            return self.part(self._matches[pattern][index], value)
        text, pieces, to_source = self.written
        if pattern not in self._rematches:
            self._rematches[pattern] = _pair_matches(
                pattern, self.value, self._matches[pattern], text, pieces[0]
            )
        found = self._rematches[pattern].get(index)
        if found and (span := to_source(found)):
            return Place(span, self.node, None, (text, [found], to_source), value)
        return self.whole()


def place_of(page: Page, hit: "Hit") -> Place:
    """Return the place of a hit of a query that started from `page.selector` or one of its elements."""
    if hit.place is None:
        hit.place = _trace(page, hit)
    return hit.place


def _trace(page: Page, hit: "Hit") -> Place:
    if hit.parent is None:
        return Place(Span(0, len(page.source))) if page.is_json else _in_document(_Document(page), hit)
    container, kind, selector = place_of(page, hit.parent), hit.step.kind, hit.selector
    if kind == "jmespath":
        return container.whole()
    if kind == "re":
        return container.match(hit.step.argument, hit.index, selector.get)
    if kind == "unescape":
        return container.part(Span(0, len(container.value)), selector.get)
    if kind == "html":
        return Place(container.span, container.node, _parsed(container, hit.parent.markup, selector.root))
    if selector.root is hit.parent.selector.root and hit.element is None:
        return container
    if _owner(selector.root) is None:
        return Place(None)
    if hit.parent.selector.type == "text" and container.document is None:
        # parsel parses a string as markup when it is asked for elements.
        container.document = _parsed(
            container, hit.parent.value, _owner(selector.root).getroottree().getroot()
        )
    return _in_document(container.document, hit) if container.document else container.whole()


def _parsed(container: Place, markup: str, root: Any) -> _Document | None:
    """Return the document that `root` stands for, if its markup can be traced to the source."""
    from parsel import Selector

    offset = len("<!--") if markup != container.value and container.value.startswith("<!--") else 0
    fragment = Page(markup) if container.to_source(Span(offset, offset + len(markup))) else None
    if fragment is None or fragment.source != markup:
        return None
    fragment.is_json, fragment.selector = False, Selector(root=root, type="html")
    return _Document(fragment, container, offset)


def _owner(root: Any) -> Any:
    """Return the lxml element that a result is or belongs to; `None` for a computed value."""
    if isinstance(root, str):
        return root.getparent() if hasattr(root, "getparent") else None
    return root if hasattr(root, "tag") else None


def _in_document(document: _Document, hit: "Hit") -> Place:
    """Return the place of an element, comment, text or attribute."""
    root, tree, container = hit.selector.root, document.page.tree(), document.container
    try:
        node = document.page.node_of(_owner(root))
    except KeyError:  # An XPath extension made it.
        return Place(None)
    if not isinstance(root, str):
        span, cover = tree.span(node), tree.cover(node)
        pieces = [cover] if cover else []
    elif hit.selector.root.is_attribute:
        attribute = tree.attribute_spans(node).get(hit.selector.root.attrname)
        span = attribute and (attribute.value or attribute.name)
        pieces = [span] if span else []
    else:
        node = tree.stops[node] if hit.selector.root.is_tail else node + 1
        if node == len(tree) or tree.kinds[node] != TEXT or tree.texts[node] != root:
            return container.whole() if container else Place(None)
        span, pieces = tree.cover(node), tree.text_pieces(node)
    if container:
        span, node = (span and document.to_source(span)) or container.span, container.node
    return Place(span, node, document, (tree.source, pieces, document.to_source), hit.selector.get)


def _match_spans(pattern: str, text: str) -> list[Span]:
    """Return where each string that parsel's `re()` gives stands in `text`."""
    compiled = re.compile(pattern)
    if "extract" in compiled.groupindex:
        first = compiled.search(text)
        return [Span(*first.span("extract"))] if first else []
    groups = range(1, compiled.groups + 1) or [0]
    return [Span(*found.span(group)) for found in compiled.finditer(text) for group in groups]


def _pair_matches(pattern: str, value: str, matches: list[Span], text: str, piece: Span) -> dict[int, Span]:
    """Find the matches in an element's serialisation again in its source, which is spelt differently.

    lxml keeps the order, so a string that matches equally often in both is paired in order.
    """
    written = piece.slice(text)
    indexes, again = defaultdict(list), defaultdict(list)
    for index, span in enumerate(matches):
        indexes[span.slice(value)].append(index)
    for span in _match_spans(pattern, written):
        again[span.slice(written)].append(Span(piece.start + span.start, piece.start + span.end))
    return {
        index: span
        for string, found in indexes.items()
        if string and len(found) == len(again[string])
        for index, span in zip(found, again[string], strict=True)
    }

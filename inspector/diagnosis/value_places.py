"""Where a value is in a page's text, scripts, attributes and comments, and the query for each such place."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from itertools import accumulate, chain
from typing import Any

from inspector.diagnosis import json_text
from inspector.diagnosis.embedded_json import JsonSource, holders, json_in
from inspector.diagnosis.escapes import REFERENCES, STRING_ESCAPES, undo
from inspector.diagnosis.findings import Place
from inspector.diagnosis.reaching import Holder, reach_of
from inspector.diagnosis.wanted import SEPARATOR, Wanted
from inspector.extraction.query import Query, Step
from inspector.page import Page
from inspector.parsing.alignment import Alignment, align
from inspector.parsing.names import SKELETON
from inspector.parsing.tree import COMMENT, Tree
from inspector.spans import NOWHERE, Span

Sighting = Callable[[], Place | None]
"""A place whose query is not yet written, since that costs far more than finding it."""

_LONGEST_WHOLE = 200
"""A comment that is longer than this is cut down to the value."""


def in_text(page: Page, wanted: Wanted) -> Iterator[Sighting]:
    """Yield each text node or element whose text has the value: shown text first, then hidden text."""
    if page.is_json:
        return
    tree, shown = page.tree(), page.mapped_text("readable")
    code = {holder.node for holder in sorted_holders(page)[0]}
    seen = set()
    for text in (shown, page.mapped_text("raw")):
        for span in wanted.spans(text.text, is_code=False):
            first, last = text.node_at(span.start), text.node_at(span.end - 1)
            if first is None or last is None or first in code or last in code:
                continue
            node = next((n for n in chain([first], tree.ancestors(first)) if last < tree.stops[n]), NOWHERE)
            if node == NOWHERE or node in seen:
                continue
            if text is shown or not (shown.node_range(first) or tree.name(node) in SKELETON):
                seen.add(node)
                where = "text" if text is shown else _where_hidden(tree, first)
                yield partial(
                    _text_place, page, where, node, span.slice(text.text), partial(text.to_source, span)
                )


def _where_hidden(tree: Tree, node: int) -> str:
    return "title" if tree.name(tree.parents[node]) == "title" else "hidden text"


def _text_place(page: Page, where: str, node: int, text: str, source: Callable[[], list[Span]]) -> Place:
    reach, tree = reach_of(page), page.tree()
    if tree.texts[node]:
        query = reach.whole(Holder(node, tree.texts[node]))
    else:
        # Joined, the pieces on two sides of a line break would run into one word.
        is_broken = "\n" in text or "\t" in text
        step = Step("xpath", ".//text()[normalize-space()]" if is_broken else "normalize-space()")
        query, where = (*reach.element(node), step), f"{where}, split across tags"
    pieces = source()
    return Place(where, Span(pieces[0].start, pieces[-1].end) if pieces else None, query, reach.values(query))


def sorted_holders(page: Page) -> tuple[list[Holder], list[Holder], list[Holder]]:
    """Return the texts that are code or JSON, the attributes and the comments."""
    return (holders(page), [], []) if page.is_json else page.stage("sorted holders", lambda: _sort(page))


def _sort(page: Page) -> tuple[list[Holder], list[Holder], list[Holder]]:
    tree, code, attributes, comments = page.tree(), [], [], []
    for holder in holders(page):
        if holder.attribute is not None:
            attributes.append(holder)
        elif tree.kinds[holder.node] == COMMENT:
            comments.append(holder)
        elif tree.name(tree.parents[holder.node]) in ("script", "style") or json_in(page, holder):
            code.append(holder)
    return code, attributes, comments


def in_code(page: Page, wanted: Wanted, among: list[Holder]) -> Iterator[Sighting]:
    """Yield each attribute, JSON value or stretch of a script or comment that has the value."""
    starts = list(accumulate((len(holder.text) + 1 for holder in among), initial=0))
    sources_of, alignment_of = cache(partial(json_in, page)), cache(partial(_alignment, page))
    seen: set[Hashable] = set()
    for found in wanted.spans(SEPARATOR.join(holder.text for holder in among), is_code=True):
        index = bisect_right(starts, found.start) - 1
        holder, span = among[index], _shifted(found, -starts[index])
        leaf = _leaf_at(sources_of(holder), span)
        key = index, leaf or (None if _is_given_whole(page, holder) else span)
        if key not in seen:
            seen.add(key)
            yield partial(_code_place, page, holder, span, leaf, alignment_of)


_Leaf = tuple[JsonSource, str, Span]
"""A JSON document, the JMESPath of a value or key in it, and its place in the document's text."""


def _leaf_at(sources: list[JsonSource], span: Span) -> _Leaf | None:
    index = bisect_right(sources, span.start, key=lambda source: source.stretch.start) - 1
    if index < 0 or sources[index].stretch.end < span.end:
        return None
    source = sources[index]
    leaf = source.leaves.at(_inside(source, span))
    return (source, *leaf) if leaf else None


def _inside(source: JsonSource, span: Span) -> Span:
    """Return where a span of the holder's text is in the JSON's."""
    span = _shifted(span, -source.stretch.start)
    return source.alignment.to_text(span) if source.alignment else span


def _shifted(span: Span, distance: int) -> Span:
    return Span(span.start + distance, span.end + distance)


def _is_given_whole(page: Page, holder: Holder) -> bool:
    is_comment = not page.is_json and page.tree().kinds[holder.node] == COMMENT
    return page.is_json or holder.attribute is not None or (is_comment and len(holder.text) <= _LONGEST_WHOLE)


def _code_place(
    page: Page, holder: Holder, span: Span, leaf: _Leaf | None, align: Callable[[Holder], Alignment | None]
) -> Place | None:
    alignment = align(holder)
    in_source = alignment.to_source(*span) if alignment else None
    if leaf and (found := _from_json(*leaf, span)):
        return Place(leaf[0].where, in_source, *found)
    if page.is_json:
        return None
    reach, tree = reach_of(page), page.tree()
    if holder.attribute is not None:
        where = f"attribute {holder.attribute}"
    else:
        where = "comment" if tree.kinds[holder.node] == COMMENT else tree.name(tree.parents[holder.node])
    cuts = () if _is_given_whole(page, holder) else _cuts(page, holder, span)
    query = next(iter(cuts), None) or reach.whole(holder)
    return Place(where, in_source, query, reach.values(query))


def _from_json(source: JsonSource, path: str, leaf: Span, span: Span) -> tuple[Query, list[Any]] | None:
    """Return the query for a value in JSON and what it gives, going on into a string that is JSON again."""
    from parsel import Selector

    from inspector.extraction.running import values

    if source.query is None:
        return None
    steps, text, span = [Step("jmespath", path)], source.text, _inside(source, span)
    while text[leaf.start] == '"':
        text, alignment = undo(STRING_ESCAPES, text[leaf.start + 1 : leaf.end - 1])
        span = alignment.to_text(_shifted(span, -leaf.start - 1))
        if not (inner := json_text.parse(text) and json_text.Leaves(text).at(span)):
            break
        path, leaf = inner
        steps.append(Step("jmespath", path))
    # Starting from the data that the query is known to give saves parsing it for each place.
    found = values(tuple(steps), Selector(root=source.data, type="json"))
    return ((*source.query, *steps), found) if found else None


def _cuts(page: Page, holder: Holder, span: Span) -> Iterator[Query]:
    """Yield the queries that give the string literal around a stretch of code, or just that stretch."""
    reach = reach_of(page)
    if literal := _literal_around(holder.text, span):
        text = undo(STRING_ESCAPES, literal.slice(holder.text)).text
        yield from (query for query in reach.string_literal(holder, literal) if reach.values(query) == [text])
    written = span.slice(holder.text)
    gives = [written], [undo(REFERENCES, written).text]
    yield from (query for query in reach.stretch(holder, span) if reach.values(query) in gives)


def _literal_around(text: str, span: Span) -> Span | None:
    quote = text[span.start - 1 : span.start]
    return span if quote in ("'", '"', "`") and text.startswith(quote, span.end) else None


def _alignment(page: Page, holder: Holder) -> Alignment | None:
    """Return the map between a holder's text and the source."""
    if page.is_json:
        whole = Alignment()
        whole.add(len(holder.text), 0, len(holder.text), copied=True)
        return whole
    tree = page.tree()
    if holder.attribute is not None:
        written = tree.attribute_spans(holder.node).get(holder.attribute)
        pieces = [written.value] if written and written.value else []
    elif tree.kinds[holder.node] == COMMENT and (comment := tree.span(holder.node)):
        opening = next(
            mark for mark in ("<!--", "<!", "</", "<") if page.source.startswith(mark, comment.start)
        )
        pieces = [Span(comment.start + len(opening), comment.end)]
    else:
        pieces = tree.text_pieces(holder.node)
    return align(page.source, pieces, holder.text)

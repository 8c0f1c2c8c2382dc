"""Proposes a component's fields: for a value that was clicked, or for all that its records have in common."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from inspector.errors import InspectorError
from inspector.extraction.element_index import ElementIndex, evenly, index_of
from inspector.extraction.field_paths import FieldPath, field_path
from inspector.extraction.naming import first_free, plural, value_name
from inspector.extraction.paths import NEXT, Part, Path
from inspector.extraction.query import Query, Step
from inspector.extraction.running import run
from inspector.extraction.slots import is_mere_formatting, loose_texts, slots_of
from inspector.extraction.value_types import URL_ATTRIBUTES, decimal_mark, look_of
from inspector.page import Page
from inspector.parsing.tree import COMMENT, ELEMENT, TEXT
from inspector.spans import NOWHERE

_CLICK_SAMPLE, _SURVEY_SAMPLE = 100, 12  # How many records a field is tried on.
_MOST_FIELDS = 8

# Values that running text sets off by punctuation alone.
_PATTERNS = {
    "title": re.compile(r'^[^"“]*["“]([^"”]+)["”]'),
    "year": re.compile(r"\([^()]*\b(1[5-9]\d\d|20\d\d)[a-z]?\)"),
    "price": re.compile(r"[$€£¥]\s?\d[\d.,]*\b|\d[\d.,]*\s?€"),
}


class ProposedField(NamedTuple):
    """A field of a recipe. Its query runs inside one record."""

    name: str
    query: Query
    type: str = "text"
    many: bool = False
    decimal: str = "."


class _Draft(NamedTuple):
    """A field without its final name, and its first value in each of the records that it was tried on."""

    wishes: list[str]
    query: Query
    values: list[str]
    many: bool = False
    is_url: bool = False

    def finish(self, taken: Collection[str]) -> ProposedField:
        values = [value for value in self.values if value]
        decimal = None if self.is_url else decimal_mark(values)
        kind = "url" if self.is_url else "number" if decimal else "text"
        wishes = [wish for wish in self.wishes if wish] or [look_of(values) or kind]
        name = first_free(map(plural, wishes) if self.many else wishes, taken, "field")
        return ProposedField(name, self.query, kind, self.many, decimal or ".")


def records_of(page: Page, component: Query) -> list[int]:
    """Return the nodes of a component's records, as far as they are elements of the page itself."""
    if any(step.kind not in ("css", "xpath") for step in component) or page.is_json:
        return []
    nodes = {page.node_of(hit.element) for hit in run(component, page.selector) if hit.element is not None}
    return sorted(node for node in nodes if page.tree().kinds[node] == ELEMENT)


def propose_field(
    page: Page,
    component: Query,
    node: int,
    attribute: str | None = None,
    taken: Collection[str] = (),
    at: int | None = None,
) -> ProposedField:
    """Return the field for a node of the lxml tree, or for its attribute, in one of the component's records.

    `at` is the place of the click in the source, which tells the year in "Doe, J. (2009)" from the name.
    """
    index = index_of(page)
    scopes, lead = _scopes(index, records_of(page, component), node)
    return _Proposer(index, scopes, lead).draft(node, attribute, at).finish(taken)


def _scopes(index: ElementIndex, records: list[int], node: int) -> tuple[list[int], Path]:
    """Return where to look for the value, first where `node` is, and the path from a record to there."""
    around, known = (node, *index.tree.ancestors(node)), set(records)
    sample = evenly(records, _CLICK_SAMPLE)
    if (own := next((each for each in around if each in known), None)) is not None:
        return list(dict.fromkeys([own, *sample])), ()
    # A record may go on in its next sibling, as a dt does in its dd.
    if (place := bisect_right(records, node)) and (own := index.beside(records[place - 1], 1)) in around:
        lead = (Part(index.tag(own), axis=NEXT),)
        return list(
            dict.fromkeys([own, *(found for each in sample for found in index.select(lead, each))])
        ), lead
    raise InspectorError("That is outside the component's records. Click a value inside one of them.")


def propose_fields(page: Page, component: Query) -> list[ProposedField]:
    """Return a field for each value that many of the component's records have, in the page's order."""
    return common_fields(index_of(page), records_of(page, component))


def common_fields(index: ElementIndex, records: Sequence[int]) -> list[ProposedField]:
    """Return the fields that these records have in common, leaving out what reads the same in all."""
    fields: dict[str, ProposedField] = {}
    columns: list[list[str]] = []
    is_table = bool(records) and index.tag(records[0]) == "tr"
    for draft in _drafts(index, evenly(records, _SURVEY_SAMPLE)):
        values = sorted(filter(None, draft.values))
        is_constant = len(values) > 2 and values[0].lower() == values[-1].lower() and not is_table
        is_new = not any(set(values) <= set(column) for column in columns) or (is_table and not draft.is_url)
        is_filled = len(values) >= min(len(draft.values), max(2, len(draft.values) / 3))
        if (
            is_filled
            and is_new
            and not is_constant
            and all(draft.query != each.query for each in fields.values())
        ):
            field = draft.finish(fields)
            fields[field.name] = field
            columns.append(values)
        if len(fields) == _MOST_FIELDS and not is_table:
            break
    return list(fields.values())


def _drafts(index: ElementIndex, sample: list[int]) -> Iterator[_Draft]:
    for record, node, attribute in slots_of(index, sample):
        proposer = _Proposer(index, [record, *(each for each in sample if each != record)])
        yield proposer.draft(node, attribute)
        if node == record and not attribute:
            whole = FieldPath((), [[each] for each in sample])
            cuts = (proposer.cut(whole, name) for name in _PATTERNS)
            yield from (cut for cut in cuts if sum(map(bool, cut.values)) * 2 > len(sample) > 2)


class _Proposer:
    """Drafts fields for what is inside the first of `records`, and tries them on the others."""

    def __init__(self, index: ElementIndex, records: list[int], lead: Path = ()) -> None:
        self._index, self._records, self._lead = index, records, lead

    def draft(self, node: int, attribute: str | None, at: int | None = None) -> _Draft:
        tree = self._index.tree
        element = node if tree.kinds[node] == ELEMENT else tree.parents[node]
        if attribute:
            return self._attribute(element, attribute)
        if tree.kinds[node] == COMMENT:
            return _Draft(["comment"], (self._path(element).step("comment()", self._lead),), [])
        if tree.kinds[node] == TEXT and node in loose_texts(self._index, element, self._records[0]):
            return self._loose_text(node, at)
        if tree.name(element) in ("img", "meta") and not tree.stops[element] - element - 1:
            present = [
                name for name in ("data-src", "src", "content") if self._index.attribute(element, name)
            ]
            if present:
                return self._attribute(element, present[0])
        return self._content(element)

    def _path(self, element: int) -> FieldPath:
        return field_path(self._index, self._records, element)

    def _name(self, found: FieldPath, element: int) -> str:
        return value_name(self._index, [element, *found.firsts[1:]], self._records[0])

    def _content(self, element: int) -> _Draft:
        index, tree = self._index, self._index.tree
        found = self._path(element)
        while element != self._records[0] and is_mere_formatting(
            index, element, len(found.firsts) / len(found.hits)
        ):
            if tree.parents[element] == self._records[0]:
                break
            element = tree.parents[element]
            found = self._path(element)
        text = index.wording(element)
        if (cut := self._quotation(element)) and sum(map(bool, cut.values)) > len(found.firsts):
            return cut
        # `::text` would stop at an inner tag, where an element gives all of its readable text.
        is_plain = all(
            tree.stops[node] - node <= 2 and not index.children(node) for hits in found.hits for node in hits
        )
        ending = "text()" if is_plain and found.path and "\n" not in index.text(element).strip() else ""
        values = [index.wording(hits[0]) if hits else "" for hits in found.hits]
        is_title = index.tag(element) == "a" and not found.many and decimal_mark([text]) is None
        wish = self._name(found, element) or look_of([*filter(None, values)]) or ("title" if is_title else "")
        return _Draft([wish], (found.step(ending, self._lead),), values, found.many)

    def _quotation(self, element: int) -> _Draft | None:
        """Draft a title in quotes as a cut from the running text, since not every such title is a link."""
        index, record = self._index, self._records[0]
        quoted = _PATTERNS["title"].fullmatch(index.wording(element))
        around = takewhile(record.__le__, index.tree.ancestors(element)) if quoted else ()
        holder = next((node for node in around if loose_texts(index, node, record)), None)
        cut = None if holder is None else self.cut(self._path(holder), "title")
        return cut if cut and quoted and cut.values[0] == quoted[1] else None

    def _attribute(self, element: int, attribute: str) -> _Draft:
        found = self._path(element)
        values = [self._index.attribute(hits[0], attribute) if hits else "" for hits in found.hits]
        name = self._name(found, element)
        if attribute == "href":
            is_main = name in ("", "title", "name", "headline", "url") or not self._index.wording(element)
            wishes = ["url"] * is_main + [f"{name.removesuffix('url') or 'link'} url"]
        elif attribute in URL_ATTRIBUTES and self._index.tag(element) == "img":
            wishes = ["image"]
        else:
            wishes = [
                name
                if attribute in ("content", "datetime", "value") and name
                else attribute.removeprefix("data-")
            ]
            wishes += [attribute.removeprefix("data-")]
        step = found.step(f"@{attribute}", self._lead)
        return _Draft(wishes, (step,), values, found.many, attribute in URL_ATTRIBUTES)

    def _loose_text(self, node: int, at: int | None) -> _Draft:
        """Draft a text that has no element of its own: by its label, by a pattern, or by its place."""
        index, tree = self._index, self._index.tree
        if (
            (label := index.label(node)) != NOWHERE
            and tree.stops[label] == node
            and (part := index.by_wording(label, "xpath"))
        ):
            found = FieldPath((part,), [index.select((part,), record) for record in self._records])
            after = [tree.stops[hits[0]] if hits else len(tree) for hits in found.hits]
            values = [index.wording(each) if each < len(tree) else "" for each in after]
            return _Draft(
                [index.wording(label)], (found.step("following-sibling::text()[1]", self._lead),), values
            )
        parent = tree.parents[node]
        found = self._path(parent)
        for name, pattern in _PATTERNS.items():
            match = pattern.search(tree.texts[node][:2000])
            if match and self._was_clicked(node, match.span(match.lastindex or 0), at):
                cut = self.cut(found, name)
                if cut.values[0] == match[match.lastindex or 0]:
                    return cut
        place = self._solid_texts(parent).index(node)
        runs = [self._solid_texts(hits[0])[place:] if hits else [] for hits in found.hits]
        step = found.step(f"text()[normalize-space()][{place + 1}]", self._lead)
        return _Draft(
            [self._name(found, parent)], (step,), [index.wording(run[0]) if run else "" for run in runs]
        )

    def _solid_texts(self, element: int) -> list[int]:
        tree = self._index.tree
        return [
            node for node in tree.children(element) if tree.kinds[node] == TEXT and self._index.wording(node)
        ]

    def _was_clicked(self, node: int, span: tuple[int, int], at: int | None) -> bool:
        if at is None or not (alignment := self._index.tree.alignment(node)):
            return True
        start, end = alignment.to_source(*span)
        return start <= at <= end

    def cut(self, found: FieldPath, name: str) -> _Draft:
        """Draft what one of `_PATTERNS` cuts out of the text of the elements found."""
        pattern = _PATTERNS[name]
        matches = [pattern.search(self._index.wording(hits[0])) if hits else None for hits in found.hits]
        elements = (found.step("", self._lead),) if found.path or self._lead else ()
        query = (*elements, Step("xpath", "normalize-space()"), Step("re", pattern.pattern))
        return _Draft([name], query, [match[match.lastindex or 0] if match else "" for match in matches])

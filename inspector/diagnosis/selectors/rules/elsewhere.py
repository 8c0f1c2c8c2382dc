"""The last resort: start from the expected values, wherever the page has them, and not from the selector."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from inspector.diagnosis.findings import Finding, Place
from inspector.diagnosis.selectors.deriving import selectors_for
from inspector.diagnosis.selectors.inquiry import Attempt, Inquiry, Lead, quoted
from inspector.diagnosis.selectors.paths import Path, extended, leaf
from inspector.diagnosis.selectors.rules.names import absent, absent_cause
from inspector.diagnosis.values import find_value
from inspector.errors import InspectorError
from inspector.extraction.query import Query, Step
from inspector.extraction.quoting import is_quotable, xpath_string
from inspector.page import Page

_UNSHOWN = ("script", "style")
_STARTS = 4  # How many places of the first value are tried.
_SELECTORS = 2


class _Holder(NamedTuple):
    """An element, and what of it is a value: an attribute, its own text, or with `whole` all its text."""

    element: Any
    attribute: str | None = None
    whole: bool = False

    def values(self, element: Any) -> list[str]:
        if self.attribute:
            return [element.get(self.attribute, "").strip()]
        if self.whole:
            return [" ".join("".join(element.itertext()).split())]
        return [text.strip() for text in (element.text, *(child.tail for child in element)) if text]


def value_elsewhere(inquiry: Inquiry) -> Iterator[Lead]:
    wanted = [value.strip() for value in inquiry.expected]
    if not (wanted and wanted[0] and is_quotable(wanted[0])) or inquiry.page.is_json:
        return
    within = inquiry.attempt.within
    for holder in islice(_holders(inquiry, wanted[0]), _STARTS):
        elements = _like(inquiry, holder, wanted)
        if inquiry.share == 1:
            message = f"The selector finds what is expected, but among {len(inquiry.texts):,} values in all."
            cause = inquiry.cause("too-many-hits", message, holder.element)
        else:
            where = f"the {holder.attribute} of this" if holder.attribute else "this"
            message = f"{quoted(wanted[0])} is in {where} <{holder.element.tag}>, and the selector misses expected values like it."
            cause = inquiry.cause("value-elsewhere", message, holder.element)
        causes = (
            *(absent_cause(inquiry, *found[1:3], holder.element) for found in islice(absent(inquiry), 1)),
            cause,
        )
        for step in islice(selectors_for(inquiry.lxml, within, elements), _SELECTORS):
            for query in _endings(step, holder):
                yield Lead(Attempt(within, query), "Select the expected values where they are", causes)


def _holders(inquiry: Inquiry, value: str) -> Iterator[_Holder]:
    """Yield the places of a value, first those that the selector comes nearest to."""
    start = max(value.split(), key=len)
    texts = inquiry.lxml.elements((Step("xpath", f"//text()[contains(., {xpath_string(start)})]/.."),))
    found = [holder for e in texts if e.tag not in _UNSHOWN and value in (holder := _Holder(e)).values(e)]
    attributes = inquiry.lxml.hits((Step("xpath", f"//@*[contains(., {xpath_string(value)})]"),))
    held = (hit.selector.root for hit in attributes)
    found += [_Holder(text.getparent(), text.attrname) for text in held if text.strip() == value]
    if not found:
        squeezed = "".join(value.split())
        pieces = f"//text()[normalize-space() and starts-with({xpath_string(squeezed)}, substring(normalize-space(), 1, 1))]"
        around = inquiry.lxml.elements((Step("xpath", f"{pieces}/ancestor::*[position() < 4]"),))
        whole = (_Holder(element, whole=True) for element in reversed(around))
        found = [holder for holder in whole if holder.values(holder.element) == [" ".join(value.split())]]
    nearness: dict[Any, int] = {}
    for rank, spot in enumerate(inquiry.all_spots, 1):
        nearness |= dict.fromkeys(spot.elements(), rank)

    def reached(holder: _Holder) -> int:
        return max(nearness.get(above, 0) for above in (holder.element, *holder.element.iterancestors()))

    yield from sorted(found[:200], key=reached, reverse=True)


def _like(inquiry: Inquiry, holder: _Holder, wanted: list[str]) -> list[Any]:
    """Return for each value an element that holds it as `holder` holds the first; nothing if one is missing."""
    first = holder.element
    later = [
        e for e in inquiry.lxml.elements((Step("xpath", "//*"),)) if e.tag == first.tag or not holder.whole
    ]
    later = later[later.index(first) :]
    candidates: dict[str, list[Any]] = {value: [] for value in wanted}
    for element in later:
        for value in holder.values(element):
            if value in candidates:
                candidates[value].append(element)
    for elements in candidates.values():
        elements.sort(key=lambda element: (_look(element) != _look(first), element.tag != first.tag))
        elements.reverse()
    if any(len(candidates[value]) < times for value, times in Counter(wanted).items()):
        return []
    return [candidates[value].pop() for value in wanted]


def _look(element: Any) -> tuple[Any, ...]:
    return element.get("class"), *(above.tag for above in islice(element.iterancestors(), 4))


def _endings(step: Step, holder: _Holder) -> Iterator[Query]:
    if not holder.whole:
        own = extended(step, Path(step.kind, (leaf(step.kind, holder.attribute),)), 0)
        yield own
    if not holder.attribute:
        yield step, Step("xpath", "normalize-space()")


def value_in_source(inquiry: Inquiry) -> Iterator[Lead]:
    """For a value in a script's code, in a comment or in a longer text."""
    first = inquiry.expected[0].strip() if inquiry.expected else ""
    for place in places_of(inquiry.page, first)[:_STARTS] if not inquiry.share else ():
        kind = "in-json" if any(step.kind == "jmespath" for step in place.query) else "value-elsewhere"
        message = f"The selector does not lead to {quoted(first)}. The page has it here: {place.where}."
        cause = Finding(kind, message, place.span, "warning")
        yield Lead(Attempt((), place.query), "Take the value from where it is", (cause,))


def places_of(page: Page, value: str) -> list[Place]:
    try:
        return find_value(page, value)
    except InspectorError:  # The value is blank.
        return []

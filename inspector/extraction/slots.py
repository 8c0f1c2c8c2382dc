"""Finds the places in a component's records that hold values."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from inspector.extraction.element_index import ElementIndex
from inspector.parsing.names import HEADINGS, names
from inspector.parsing.tree import TEXT
from inspector.spans import NOWHERE

UNSEEN = names("script style noscript template svg head select button iframe")
"""Elements that hold no values to scrape."""

_FORMATTING = names("b bdi br code em font i mark s small span strong sub sup u wbr")
_VALUE_ATTRIBUTES = {"a": ["href"], "img": ["data-src", "src"], "time": ["datetime"], "meta": ["content"]}
_RECORD_ATTRIBUTES = ("data-id", "data-sku", "data-price", "data-tags")
_ELEMENTS_READ = 60  # In each record.
_COMMON = 0.4  # The share of records that must have a value.


class Slot(NamedTuple):
    """One example of a value: a node inside `record`, or that node's attribute."""

    record: int
    node: int
    attribute: str | None = None


def slots_of(index: ElementIndex, records: Sequence[int]) -> list[Slot]:
    """Return an example of each value that many of the records have, in the order of the most typical record."""
    nested = {kind for record in records for kind in _nested_kinds(index, record)}
    found = [dict(reversed(list(_keyed_slots(index, record, nested)))) for record in records]
    times = Counter(key for slots in found for key in slots)
    common = {key for key in times if times[key] >= _COMMON * len(records)}
    examples: dict[Hashable, Slot] = {}
    for slots in sorted(found, key=lambda slots: len(common.symmetric_difference(slots))):
        for key in sorted(
            common.intersection(slots), key=lambda key: (slots[key].node, slots[key].attribute or "")
        ):
            examples.setdefault(key, slots[key])
    return list(examples.values())


def _kind(index: ElementIndex, node: int) -> Hashable:
    return index.tag(node), *index.telling(node)[:1]


def _nested_kinds(index: ElementIndex, record: int) -> list[Hashable]:
    """Return the kinds of the records inside a record, such as a post's comments. Their values are their own."""
    children = [child for child in index.children(record)[:_ELEMENTS_READ] if len(index.children(child)) > 1]
    kinds = Counter(
        _kind(index, child) for child in children if index.telling(child) and index.tag(child) != "td"
    )
    return [kind for kind, times in kinds.items() if times > 1]


def _keyed_slots(index: ElementIndex, record: int, nested: set[Hashable]) -> Iterator[tuple[Hashable, Slot]]:
    """Yield a record's values, each with a key that is the same for that value in other records."""
    for name in _RECORD_ATTRIBUTES:
        if index.attribute(record, name):
            yield name, Slot(record, record, name)
    waiting: list[tuple[int, Hashable, bool]] = [(record, (), False)]
    for _ in range(_ELEMENTS_READ):
        if not waiting:
            return
        node, key, is_read = waiting.pop()  # `is_read`: its text is part of a value already.
        tag = index.tag(node)
        for name in [name for name in _VALUE_ATTRIBUTES.get(tag, ()) if _holds_value(index, node, name)][:1]:
            yield (key, name), Slot(record, node, name)
        is_cell = tag in ("td", "th") and index.tree.parents[node] == record
        is_cell = is_cell and sum(bool(index.telling(child)) for child in index.children(node)) < 2
        loose = loose_texts(index, node, record)
        for text in loose:
            if (label := index.label(text)) != NOWHERE and index.tag(label) not in HEADINGS:
                yield index.wording(label), Slot(record, text)
        is_running = sum(len(index.wording(text)) for text in loose) > len(index.wording(node)) / 5
        is_value = is_cell or (_has_text(index, node) and (not loose or is_running))
        if is_value and not is_read:
            yield key, Slot(record, node)
        if is_value and not loose and not is_cell and tag not in HEADINGS and node != record:
            continue
        for child in reversed(index.children(node)[:_ELEMENTS_READ]):
            kind = _kind(index, child)
            if index.tag(child) not in UNSEEN and kind not in nested:
                is_part = is_read or (is_value and not (loose and index.telling(child)))
                waiting.append((child, (key, kind, _place(index, child)), is_part))


def _place(index: ElementIndex, node: int) -> Hashable:
    """Return what tells an element from siblings of its kind: its label or, unless it is an item, its position."""
    label = index.label(node)
    if label != NOWHERE and index.tag(label) not in HEADINGS and index.tag(label) != "th":
        return index.wording(label)
    tag = index.tag(node)
    return (
        index.position(node) if tag == "td" or (tag in ("div", "span") and not index.telling(node)) else None
    )


def _holds_value(index: ElementIndex, node: int, attribute: str) -> bool:
    value = index.attribute(node, attribute)
    return bool(value) and not value.startswith(("#", "javascript:", "data:"))


def _has_text(index: ElementIndex, node: int) -> bool:
    tree = index.tree
    texts = (tree.texts[child] for child in tree.children(node) if tree.kinds[child] == TEXT)
    return any(any(map(str.isalnum, text)) for text in texts)


def loose_texts(index: ElementIndex, element: int, record: int) -> list[int]:
    """Return the texts directly in an element that also holds other values, and so is no value as a whole."""
    tree, children = index.tree, index.children(element)[:_ELEMENTS_READ]
    if not children:
        return []
    texts = [node for node in tree.children(element) if tree.kinds[node] == TEXT and tree.texts[node].strip()]
    is_mixed = bool(texts) and any(
        index.wording(child).endswith(":")
        or (index.wording(child) and (element == record or index.telling(child) or _is_block(index, child)))
        for child in children
    )
    return texts if is_mixed else []


def _is_block(index: ElementIndex, node: int) -> bool:
    return index.tag(node) not in _FORMATTING and index.tag(node) != "a"


def is_mere_formatting(index: ElementIndex, element: int, fill: float) -> bool:
    """Say whether an element only styles its parent's value. `fill` is the share of records that have it."""
    parent = index.tree.parents[element]
    if index.tag(element) not in _FORMATTING or index.telling(element):
        return False
    if index.wording(parent) == index.wording(element):
        return index.tag(parent) not in _FORMATTING or bool(index.telling(parent))
    return fill < _COMMON and not loose_texts(index, parent, NOWHERE)

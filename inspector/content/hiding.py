"""Which nodes of a tree a browser does not show, and why."""

import re

from inspector.content.boxes import (
    HIDDEN,
    PAGE,
    SUMMARY,
    Box,
    box_of,
    deciding_attributes,
    hides,
    is_hidden_by_default,
)
from inspector.parsing.tree import ELEMENT, KIND_NAMES, TEXT, Tree
from inspector.spans import NOWHERE

_MAY_HIDE = re.compile(r"none|hidden|&#|\0", re.IGNORECASE)


def is_hidden(tree: Tree, node: int) -> bool:
    """Say whether `node` is an element that its own name or attributes hide."""
    name, attributes, _ = tree.shapes[tree.shape_ids[node]]
    return tree.kinds[node] == ELEMENT and (
        is_hidden_by_default(name, attributes)
        or has_hiding_value(tree, node, deciding_attributes(name, attributes))
    )


def has_hiding_value(tree: Tree, element: int, deciding: tuple[str, ...]) -> bool:
    """Say whether one of the `deciding` attributes hides an element."""
    # Reading attributes is slow, and a look at the start tag nearly always settles it.
    if element in tree.borrowed or _MAY_HIDE.search(
        tree.source, tree.starts[element], tree.open_ends[element]
    ):
        return any(hides(name, tree.attribute(element, name) or "") for name in deciding)
    return False


def box_at(tree: Tree, element: int) -> Box:
    """Return the box of an element, or for `NOWHERE` that of the page."""
    return PAGE if element == NOWHERE else _boxes_down_to(tree, element)[-1][1]


def why_not_shown(tree: Tree, node: int) -> str | None:
    """Return why a node gives nothing to the readable text, or `None` if it is shown."""
    kind = tree.kinds[node]
    if kind not in (ELEMENT, TEXT):
        return f"a {KIND_NAMES[kind]}, so not in the text"
    element = node if kind == ELEMENT else tree.parents[node]
    boxes = _boxes_down_to(tree, element)
    innermost, box = boxes[-1]
    if box == HIDDEN and is_hidden(tree, innermost):
        name = tree.name(innermost)
        if innermost == node:
            return f"this {name} is hidden, so not in the text"
        return f"inside {'' if is_hidden_by_default(name, ()) else 'a hidden '}{name}, so not in the text"
    if box != HIDDEN and (kind == ELEMENT or box.shows_text):
        return None
    # Blame the element that began the kind of content which leaves the node out.
    if box == HIDDEN:
        boxes.pop()
    while len(boxes) > 1 and boxes[-2][1].shows == boxes[-1][1].shows:
        boxes.pop()
    holder, box = boxes[-1]
    return f"inside {'a closed ' if box.shows == SUMMARY else ''}{tree.name(holder)}, so not in the text"


def _boxes_down_to(tree: Tree, element: int) -> list[tuple[int, Box]]:
    """Return the elements from the root to `element` with their boxes, ending early at a hidden one."""
    boxes: list[tuple[int, Box]] = []
    box = PAGE
    for node in reversed([element, *tree.ancestors(element)]):
        name, attributes, _ = tree.shapes[tree.shape_ids[node]]
        box, deciding = box_of(name, attributes, box)
        if box == HIDDEN or (deciding and has_hiding_value(tree, node, deciding)):
            return [*boxes, (node, HIDDEN)]
        boxes.append((node, box))
    return boxes

"""The readable text of an lxml element, for a crawl, which needs neither a `Tree` nor spans."""

from typing import Any

from lxml import etree

from inspector.content.boxes import HIDDEN, PAGE, Box, box_of, hides
from inspector.content.flow import Flow


def readable_text(element: Any) -> str:
    """Return what `plain_text` gives for the same element or comment in lxml's `Tree`."""
    if not isinstance(element.tag, str):
        return ""
    box = PAGE
    for outer in reversed([element, *element.iterancestors()]):
        box = _box(outer, box)
        if box is HIDDEN:
            return etree.tostring(element, method="text", encoding="unicode", with_tail=False)
    flow = Flow(box)
    if text := element.text:
        flow.write(text)
    if len(element):
        _write_children(element, flow)
    return "".join(flow.finish()[0])


def _write_children(parent: Any, flow: Flow) -> None:
    walk: Any = etree.iterwalk(parent, events=("start", "end", "comment"))
    next(walk)
    needs_close: list[bool] = []
    for event, element in walk:
        if event == "start":
            box = _box(element, flow.box)
            needs_close.append(box is not HIDDEN and flow.open(box))
            if box is HIDDEN:
                walk.skip_subtree()
                continue
        elif element is parent:
            return
        elif event == "end" and needs_close.pop():
            flow.close()
        if text := element.text if event == "start" else element.tail:
            flow.write(text)


def _box(element: Any, around: Box) -> Box:
    box, deciding = box_of(element.tag, tuple(element.keys()), around)
    return HIDDEN if deciding and any(hides(name, element.get(name)) for name in deciding) else box

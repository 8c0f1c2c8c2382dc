"""A browser's default styles, as far as they decide what text is shown and where its lines break."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from inspector.parsing.names import names

# How an element sits in the text around it. An atom is one piece of a line, as an image or a button is.
NONE, INLINE, ATOM, BLOCK, PARAGRAPH, LINE_BREAK, TABLE, ROW, CELL = range(9)

# What an element shows of its content. Those after `ROWS` show no text of their own.
FLOW, LABEL, ROWS, OPTIONS, SUMMARY, GRAPHIC, FORMULA, NOTHING = range(8)


class Box(NamedTuple):
    """How an element is laid out."""

    edge: int
    shows: int = FLOW
    keeps_spaces: bool = False

    @property
    def shows_text(self) -> bool:
        return self.shows <= ROWS

    @property
    def is_shown(self) -> bool:
        """False too for what only groups other elements, such as the `g` of an SVG."""
        return self.edge > INLINE or self.shows_text


PAGE = Box(BLOCK)
HIDDEN = Box(NONE, NOTHING)

BLOCKS = names(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing
    main menu nav ol optgroup option p plaintext pre search section summary table tbody td tfoot th thead tr
    ul xmp col colgroup"""
)
NEVER_SHOWN = names(
    "base basefont datalist head link meta noembed noframes noscript param rp script style template title"
)
_SHOWN_WITH = {"audio": "controls", "dialog": "open"}
_HINTS = {("input", "type"), ("img", "align"), ("iframe", "align")}
"""The attributes besides `style` whose values change a box."""


def _each(listing: str, box: Box) -> dict[str, Box]:
    return dict.fromkeys(listing.split(), box)


_BOXES = {
    **dict.fromkeys(BLOCKS, Box(BLOCK)),
    **_each("listing plaintext pre xmp", Box(BLOCK, keeps_spaces=True)),
    **_each("audio canvas iframe img input meter progress textarea video", Box(ATOM, NOTHING)),
    **_each("button embed marquee", Box(ATOM)),  # lxml does not know that `embed` is empty.
    **_each("col colgroup tbody tfoot thead", Box(INLINE, ROWS)),
    **_each("td th", Box(CELL)),
    "br": Box(LINE_BREAK),
    "math": Box(ATOM, FORMULA),
    "option": Box(BLOCK, LABEL),
    "p": Box(PARAGRAPH),
    "select": Box(ATOM, OPTIONS),
    "svg": Box(ATOM, GRAPHIC),
    "table": Box(TABLE, ROWS),
    "tr": Box(ROW, ROWS),
}
_SPECIAL_BOXES = {
    ROWS: {"form": Box(INLINE, ROWS)},
    OPTIONS: {"option": _BOXES["option"]},
    SUMMARY: {"summary": Box(BLOCK)},
    GRAPHIC: _each("foreignobject text", Box(BLOCK))
    | _each("desc metadata", HIDDEN)
    | {"svg": Box(INLINE, GRAPHIC)},
    FORMULA: _each("mi mn mo ms mtext", Box(BLOCK)) | _each("annotation annotation-xml mphantom", HIDDEN),
}
"""The boxes that an element has only inside a certain kind of content."""

_DECLARATION = re.compile(r"""(?:"[^"]*"|'[^']*'|\([^()]*\)|[^;])+""")
_DISPLAY = re.compile(r"\s*display\s*:\s*(?P<value>[a-z-]+(?: +[a-z-]+)*)\s*(?P<important>!\s*important\s*)?")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


@lru_cache(maxsize=4096)
def box_of(name: str, attributes: tuple[str, ...], around: Box) -> tuple[Box, tuple[str, ...]]:
    """Return the box of an element inside `around`, and the attributes to pass to `restyled`."""
    box = _default_box(name.lower(), around.shows)
    if around.shows == OPTIONS and name in ("optgroup", "option"):
        return box, ()  # Chromium lists every option, hidden or not.
    if box is HIDDEN or is_hidden_by_default(name, attributes):
        return HIDDEN, ()
    if name == "details" and "open" not in attributes and box.edge == BLOCK:
        box = Box(BLOCK, SUMMARY)
    if around.keeps_spaces and name != "nobr":
        box = box._replace(keeps_spaces=True)
    return box, tuple(found for found in attributes if found == "style" or (name, found) in _HINTS)


def restyled(box: Box, values: Mapping[str, str]) -> Box:
    """Return what becomes of a box given the values of the attributes that `box_of` named."""
    if values.get("type", "").lower() == "hidden" or _displays_none(values.get("style", "").lower()):
        return HIDDEN
    is_floating = values.get("align", "").lower() in ("left", "right")
    return box._replace(edge=BLOCK) if is_floating else box


def is_hidden_by_default(name: str, attributes: tuple[str, ...]) -> bool:
    """Say whether an element's name and the names of its attributes are enough to hide it."""
    if name in _SHOWN_WITH and _SHOWN_WITH[name] not in attributes:
        return True
    return name in NEVER_SHOWN or "hidden" in attributes or "popover" in attributes


def _default_box(name: str, inside: int) -> Box:
    if special := _SPECIAL_BOXES.get(inside, {}).get(name):
        return special
    if inside in (SUMMARY, NOTHING):
        return HIDDEN
    if inside in (LABEL, OPTIONS):
        return Box(INLINE, inside)
    return _BOXES.get(name) or Box(INLINE, FLOW if inside == ROWS else inside)


def _displays_none(style: str) -> bool:
    """Say whether `display: none` is the declaration that wins: the last, unless another is important."""
    if "none" not in style:
        return False
    declared = filter(None, map(_DISPLAY.fullmatch, _DECLARATION.findall(_CSS_COMMENT.sub(" ", style))))
    by_weight = sorted(declared, key=lambda found: found["important"] is not None)
    return bool(by_weight) and by_weight[-1]["value"] == "none"

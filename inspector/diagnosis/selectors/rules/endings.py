"""Rules for a query that finds the right elements and takes the wrong text or attribute of them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from inspector.diagnosis.selectors.inquiry import Attempt, Inquiry, Lead, Spot, quoted
from inspector.diagnosis.selectors.paths import Path, Segment, leaf
from inspector.diagnosis.selectors.rules.names import nearest
from inspector.extraction.query import MARKUP_KINDS, Step

_IMAGE_SOURCES = ("src", "srcset", "poster")
_LAZY = re.compile(
    r"(data-|lazy|original|ng-|_)(.*(src|original|lazy|url|image|img|echo|full|poster).*|src)?|srcset"
)
_PLACEHOLDER = re.compile(
    r"^(data:|about:|#?$)|(blank|spacer|placeholder|pixel|1x1|lazy|loading|loader|transparent|gr[ae]y|empty|dummy)"
    r"[^/]*$",
    re.IGNORECASE,
)
_URL = re.compile(r"/|\.\w{3,4}\b")


def _ending(inquiry: Inquiry) -> Spot | None:
    """Return the place of `::text` or `@href` in the last selector, if the query gets as far as that."""
    last = max((index for index, step in enumerate(inquiry.steps) if step.kind in MARKUP_KINDS), default=0)
    paths = [] if inquiry.error or not inquiry.steps else inquiry.paths(last)
    if len(paths) != 1:
        return None
    path = paths[0]
    if path.trunk == len(path.segments):
        path = path.splice(path.trunk, path.trunk, Segment("", ""))
    spot = Spot(inquiry, last, path, len(path.segments) - 1)
    return spot if spot.parents else None


def _then(spot: Spot, path: str) -> Attempt:
    """Return the attempt that runs an XPath on each of the elements, in place of taking their ending."""
    trunk = (spot.path.prefix(spot.at),) if spot.at else ()
    return spot.inquiry.attempt.swapping(spot.index, *trunk, Step("xpath", path))


def _taking(spot: Spot, attribute: str | None = None, deep: bool = False) -> Attempt:
    ending = leaf(spot.path.kind, attribute, deep)
    start = (Segment("", "."),) if not spot.at and not spot.is_css else ()
    return spot.with_path(Path(spot.path.kind, (*spot.path.segments[: spot.at], *start, ending)))


def _is_suspect(spot: Spot) -> bool:
    return bool(spot.inquiry.expected) or spot.inquiry.dead_step is not None


def own_text(inquiry: Inquiry) -> Iterator[Lead]:
    spot = _ending(inquiry)
    if not (spot and spot.segment.is_leaf and not spot.segment.attribute and _is_suspect(spot)):
        return
    if (element := next((element for element in spot.parents if len(element)), None)) is None:
        return
    message = (
        f"{spot.segment.body} gives each piece of text by itself, and only what is directly in the element. "
        f"With its descendants, this one says {quoted(element.xpath('normalize-space()'))}."
    )
    causes = (inquiry.cause("own-text", message, element),)
    yield Lead(_then(spot, "normalize-space()"), "Take all the text of each element, tidied", causes)
    yield Lead(_taking(spot, deep=True), "Take the descendants' text too, piece by piece", causes)
    yield Lead(_then(spot, "string()"), "Take all the text of each element", causes)


def other_ending(inquiry: Inquiry) -> Iterator[Lead]:
    """For expected values that the elements hold, but not in what the query takes of them."""
    spot = _ending(inquiry)
    if not (spot and inquiry.expected):
        return
    first = inquiry.expected[0].strip()
    for element, name in _holders(spot.parents, first):
        message = f"The selector finds the element, but {quoted(first)} is in its {name} attribute."
        yield Lead(_taking(spot, name), f"Take {name}", (inquiry.cause("other-ending", message, element),))
    taken = (
        "the whole element's markup"
        if spot.path.is_bare and not spot.segment.is_leaf
        else "something else of it"
    )
    message = f"The selector finds the element, but takes {taken} and not the text that is expected."
    causes = (inquiry.cause("other-ending", message, spot.parents[0]),)
    yield Lead(_taking(spot), "Take the element's own text", causes)
    yield Lead(_then(spot, "normalize-space()"), "Take all the text of each element, tidied", causes)
    yield Lead(_taking(spot, deep=True), "Take all text, piece by piece", causes)
    yield Lead(_then(spot, "string()"), "Take all the text of each element", causes)
    yield Lead(
        _then(spot, ".//text()[not(parent::script or parent::style)]"), "Leave out scripts and styles", causes
    )


def _holders(elements: list[Any], value: str) -> list[tuple[Any, str]]:
    """Return, for each attribute that has `value`, the first element in which it does."""
    by_name = {name: e for e in reversed(elements) for name, held in e.items() if held.strip() == value}
    return [(element, name) for name, element in by_name.items()]


def lazy_image(inquiry: Inquiry) -> Iterator[Lead]:
    spot = _ending(inquiry)
    if not spot or (taken := spot.segment.attribute) not in _IMAGE_SOURCES:
        return
    repeats = Counter(element.get(taken) for element in spot.parents)
    lazy: dict[str, list[Any]] = {}
    for element in spot.parents:
        shown = element.get(taken, "")
        if inquiry.expected or _PLACEHOLDER.search(shown) or repeats[shown] > 1 or element.get("data-src"):
            for name, value in element.items():
                if (
                    _LAZY.fullmatch(name)
                    and value != shown
                    and _URL.search(value)
                    and not value.startswith("data:")
                ):
                    lazy.setdefault(name, []).append(element)
    if (
        repeats.keys() != {None}
        and not inquiry.expected
        and not any(_PLACEHOLDER.search(v or "") for v in repeats)
    ):
        lazy.pop("srcset", None)
    for name in sorted(
        lazy, key=lambda name: (name.endswith("set") != taken.endswith("set"), -len(lazy[name]))
    ):
        message = f"This image loads lazily: a script copies its {name} into {taken}, which until then holds a placeholder or nothing."
        causes = (inquiry.cause("lazy-image", message, lazy[name][0]),)
        if any(element.get(name) is None and element.get(taken) for element in spot.parents):
            either = _then(spot, f"@{name} | @{taken}[not(../@{name})]")
            yield Lead(either, f"Take {name}, or {taken} where there is none", causes)
        yield Lead(_taking(spot, name), f"Take {name}", causes)


def image_in_noscript(inquiry: Inquiry) -> Iterator[Lead]:
    spot = _ending(inquiry)
    if not spot or spot.segment.attribute != "src":
        return
    twin = "following-sibling::*[1][self::noscript]//img/@src"
    for element in spot.parents:
        if _PLACEHOLDER.search(element.get("src", "")) and element.xpath(twin):
            message = "This image loads lazily and its src is a placeholder. The noscript after it has the real one."
            yield Lead(
                _then(spot, twin),
                "Take the image in the noscript",
                (inquiry.cause("lazy-image", message, element),),
            )
            return


def missing_attribute(inquiry: Inquiry) -> Iterator[Lead]:
    spot = _ending(inquiry)
    if not spot or not (taken := spot.segment.attribute) or inquiry.lxml.hits(spot.through()):
        return
    present = Counter(name for element in spot.parents for name in element.keys())  # noqa: SIM118
    listing = f"only {', '.join(list(present)[:8])}" if present else "nor any other"
    message = f"The <{spot.parents[0].tag}> that the selector finds has no {taken} attribute, {listing}."
    causes = (inquiry.cause("missing-attribute", message, spot.parents[0]),)
    for name in [*({f"data-{taken}"} & present.keys()), *nearest(taken, present)]:
        yield Lead(_taking(spot, name), f"Take {name}", causes)
    if taken in ("text", "innerText", "textContent"):
        yield Lead(_then(spot, "normalize-space()"), "Take the element's text", causes)
    if taken == "value":
        yield Lead(
            _then(spot, ".//option[@selected]/@value | self::textarea/text()"), "Take the content", causes
        )
    yield Lead(_taking(spot, taken, deep=True), f"Take the {taken} of what is inside", causes)
    if taken == "href":
        yield Lead(_then(spot, "ancestor::a[1]/@href"), "Take the href of the link around it", causes)

"""Rules for data that the response has as JSON, from which a script builds what the browser shows."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from inspector.diagnosis.embedded_json import JsonSource, json_sources
from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.inquiry import Attempt, Inquiry, Lead, Spot, as_text, quoted
from inspector.diagnosis.selectors.json_paths import Keys, fold, jmespath, leaves, projections
from inspector.diagnosis.selectors.mentions import mentions
from inspector.extraction.query import Query, Step
from inspector.extraction.quoting import xpath_name_test, xpath_string
from inspector.spans import NOWHERE

_PLACES = 4


def value_in_json(inquiry: Inquiry) -> Iterator[Lead]:
    wanted = [value.strip() for value in inquiry.expected]
    found = (
        (source, keys, value)
        for source in (json_sources(inquiry.page) if wanted else ())
        for keys, value in leaves(source.data)
        if as_text(value).strip() == wanted[0]
    )
    for source, keys, value in islice(found, _PLACES):
        paths = list(projections(keys))
        paths = [*paths, *_gathering(source, wanted)] if len(wanted) > 1 else paths[-1:]
        cause = _cause(inquiry, source, f"{quoted(wanted[0])} is in", keys)
        yield from _leads(inquiry, source, paths, value, cause)


def _gathering(source: JsonSource, wanted: list[str]) -> Iterator[str]:
    """Yield paths for values that are members of one object, or that have nothing in common."""
    places = {as_text(value).strip(): keys for keys, value in reversed(list(leaves(source.data)))}
    if all(value in places for value in wanted):
        first, second = places[wanted[0]], places[wanted[1]]
        differing = tuple(at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
        yield jmespath(first, differing)
        yield f"[{', '.join(jmespath(places[value]) for value in wanted)}]"


def key_in_json(inquiry: Inquiry) -> Iterator[Lead]:
    """Without expected values, go by a key that is named like the class which nothing has."""
    for name in () if inquiry.expected else _names(inquiry):
        found = (
            (source, keys, value)
            for source in json_sources(inquiry.page)
            for keys, value in leaves(source.data)
            if fold(next((key for key in reversed(keys) if isinstance(key, str)), "")) == name
        )
        for source, keys, value in islice(found, 1):
            cause = _cause(
                inquiry,
                source,
                "The markup has nothing for this selector, but a key of that name is in",
                keys,
            )
            yield from _leads(inquiry, source, [next(projections(keys))], value, cause)


def _names(inquiry: Inquiry) -> list[str]:
    """Return the names that the selector ends in, and their last words."""
    spots = inquiry.all_spots
    if inquiry.page.is_json and inquiry.error and inquiry.steps[0].kind == "css":
        spots = [Spot(inquiry, 0, path, at) for path in inquiry.paths(0) for at in range(len(path.segments))]
    last = next((spot for spot in reversed(spots) if not spot.segment.is_leaf), None)
    values = [mention.value for mention in mentions(last)] if last and inquiry.dead_step is not None else []
    if last and inquiry.lxml.hits(last.through()):
        return []
    names = [*values, *(re.split(r"[\W_]+", value)[-1] for value in values)]
    return list(dict.fromkeys(filter(None, map(fold, names))))


def _cause(inquiry: Inquiry, source: JsonSource, opening: str, keys: Keys) -> Finding:
    message = (
        f"{opening} the page's JSON ({source.where}), at {jmespath(keys)}. A script builds what the browser "
        "shows from it, so read the JSON with JMESPath."
    )
    node = source.holder.node
    return Finding("in-json", message, None if node == NOWHERE else inquiry.lxml.tree.cover(node), "warning")


def _leads(
    inquiry: Inquiry, source: JsonSource, paths: list[str], value: Any, cause: Finding
) -> Iterator[Lead]:
    for within, start in _starts(inquiry, source):
        for path in paths:
            is_many = "[]" in path or "*" in path or ", " in path
            as_strings = f"map(&to_string(@), {path})" if is_many else f"to_string({path})"
            if inquiry.expected and not isinstance(value, str):
                yield Lead(
                    Attempt(within, (*start, Step("jmespath", as_strings))),
                    "Read it from the JSON, as text",
                    (cause,),
                )
            yield Lead(Attempt(within, (*start, Step("jmespath", path))), "Read it from the JSON", (cause,))


def _starts(inquiry: Inquiry, source: JsonSource) -> Iterator[tuple[Query, Query]]:
    """Yield components and queries for this JSON, and for all that is kept like it."""
    tree, holder, within = inquiry.lxml.tree, source.holder, inquiry.attempt.within
    if source.query is None:
        return
    alike = None
    if holder.attribute is not None:
        alike = f"//@{xpath_name_test(holder.attribute)}"
    elif holder.node != NOWHERE and (kind := tree.attribute(tree.parents[holder.node], "type")):
        alike = f"//script[@type={xpath_string(kind)}]/text()"
    decoding = source.query[-1:] if source.query[-1:] == (Step("unescape"),) else ()
    if alike and within:
        yield within, (Step("xpath", "." + alike), *decoding)
    yield (), source.query
    if alike and len(inquiry.expected) > 1:
        yield (), (Step("xpath", alike), *decoding)

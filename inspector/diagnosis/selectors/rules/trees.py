"""The rule for a query on which the trees disagree: make lxml find what the browser finds."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from inspector.diagnosis.selectors.blame import blame, disagree, pairing, reach
from inspector.diagnosis.selectors.deriving import selectors_for
from inspector.diagnosis.selectors.inquiry import Inquiry, Lead, finds
from inspector.diagnosis.selectors.paths import Path, Segment, each_path, extended, leaf, split, unquoted
from inspector.extraction.query import MARKUP_KINDS, Query, Step
from inspector.spans import NOWHERE

_Rewrite = tuple[str, Query]
"""A summary, and the steps that replace one."""

_IMPLIED = ("tbody", "colgroup")
_KEPT_OPEN = ("wbr", "source", "track", "embed")
_NAME_TEST = re.compile(r"""name\(\)\s*=\s*["'][^"']*""")
_ALTERNATIVES = 3


def tree_difference(inquiry: Inquiry) -> Iterator[Lead]:
    goal = () if inquiry.error else reach(inquiry)
    if not (goal and finds(inquiry.browser, goal) and disagree(inquiry, goal)):
        return
    differing = [index for index in range(len(goal)) if disagree(inquiry, goal[: index + 1])]
    if not (causes := blame(inquiry)):
        return
    for summary, steps in islice(_faithful(inquiry, goal, differing[0], goal[: differing[0]]), _ALTERNATIVES):
        # Later steps may have faults of their own, which the browser can no longer judge once this one is changed.
        parts = [*((step,) for step in goal[: differing[0]]), steps]
        for index in range(len(parts), len(goal)):
            done = sum(parts, ())
            is_right = inquiry.lxml.marks((*done, goal[index])) == inquiry.browser.marks(goal[: index + 1])
            again = None if is_right else next(_faithful(inquiry, goal, index, done), None)
            parts.append(again[1] if again else (goal[index],))
        if (last := len(goal) - 1) >= 0 and goal[last] != inquiry.steps[last]:
            parts[last] = _completed(inquiry, last, goal[last], parts[last])
        attempt = inquiry.attempt
        for index in reversed(range(len(parts))):
            attempt = attempt.swapping(index, *parts[index])
        yield Lead(attempt, summary, causes)


def _completed(inquiry: Inquiry, index: int, start: Step, mended: Query) -> Query:
    """Give a mended start of a selector the segments that find nothing in either tree."""
    length = len(split(start)[0].segments)
    path = next(path for path in inquiry.paths(index) if path.prefix(length) == start)
    return (*mended[:-1], *extended(mended[-1], path, length))


def _faithful(inquiry: Inquiry, goal: Query, index: int, context: Query) -> Iterator[_Rewrite]:
    """Yield rewrites of one step that find in lxml, after `context`, what it finds in the browser."""
    if goal[index].kind not in MARKUP_KINDS:
        return
    wanted, seen = inquiry.browser.marks(goal[: index + 1]), set()
    for summary, steps in _rewrites(inquiry, goal[: index + 1], context):
        if steps not in seen and inquiry.lxml.marks(context + steps) == wanted:
            seen.add(steps)
            yield summary, steps


def _rewrites(inquiry: Inquiry, query: Query, context: Query) -> Iterator[_Rewrite]:
    step, kinds = query[-1], {cause.kind for cause in blame(inquiry)}
    edits = [_EDITS[kind] for kind in _EDITS if kind in kinds]
    summaries = [summary for summary, _ in edits]
    edited = step
    for _, edit in edits:
        edited = each_path(edited, edit)
    if edited != step:
        yield "; ".join(summaries), (edited,)
    if "second-root" in kinds and step.kind == "css" and not context:
        yield "Start from every root", (Step("xpath", "/*"), edited)
    for summary, edit in _LOOSENINGS:
        for at in range(max((len(path.segments) for path in split(edited)), default=0))[::-1]:
            looser = each_path(edited, partial(edit, at=at))
            if looser != edited and _diverges_at(inquiry, query, at):
                yield "; ".join((*summaries, summary)), (looser,)
    yield from _derived(inquiry, query, context)


def _diverges_at(inquiry: Inquiry, query: Query, at: int) -> bool:
    """Say whether segment `at` is near the first on which the trees disagree. Edits shift it by one."""
    path = split(query[-1])[0]
    lengths = range(1, len(path.segments) + 1)
    first = next((n - 1 for n in lengths if disagree(inquiry, (*query[:-1], path.prefix(n)))), at)
    return abs(first - at) <= 1 or at == len(path.segments) - 1


def _derived(inquiry: Inquiry, query: Query, context: Query) -> Iterator[_Rewrite]:
    browser, paths = inquiry.browser, split(query[-1])
    found = [
        e for path in paths if path.trunk for e in browser.elements((*query[:-1], path.prefix(path.trunk)))
    ]
    twins = [
        pairing(inquiry.page).browser.twins[node] for e in found if (node := browser.node(e)) is not None
    ]
    elements = [inquiry.page.element_of(twin) for twin in twins if twin != NOWHERE]
    for step in selectors_for(inquiry.lxml, context, elements):
        path = paths[0] if len(paths) == 1 else Path(paths[0].kind, paths[0].segments)
        ending = Path(path.kind, path.segments[path.trunk :], path.before, path.after)
        steps = extended(step, ending, 0)
        yield "Select the browser's hits by where they are in lxml", steps
        for edit in (lower_case, _through_voids, _all_text):
            yield (
                "Select the browser's hits by where they are in lxml",
                (*steps[:-1], each_path(steps[-1], edit)),
            )


def without_implied(path: Path) -> Path:
    """Leave out the table parts that a browser adds."""
    for at in reversed(range(len(path.segments) - 1)):
        segment, following = path.segments[at : at + 2]
        if segment.tag.lower() in _IMPLIED and not following.is_leaf and "::" not in following.name:
            is_child = at and segment.joint.strip() in (">", "/")
            path = path.splice(at, at + 2, following if is_child else following._replace(joint=segment.joint))
    return path


def lower_case(path: Path) -> Path:
    """Write the names of elements and attributes as lxml has them."""

    def lowered(text: str) -> str:
        bare = unquoted(text, path.kind)
        text = "".join(old if shown == "_" else old.lower() for old, shown in zip(text, bare, strict=True))
        return _NAME_TEST.sub(lambda test: test[0].lower(), text)

    segments = [
        Segment(joint, lowered(name), conditions if path.kind == "css" else tuple(map(lowered, conditions)))
        for joint, name, conditions in path.segments
    ]
    return path.splice(0, len(segments), *segments)


def _outside(container: str, path: Path) -> Path:
    condition = f":not({container} *)" if path.kind == "css" else f"[not(ancestor::{container})]"
    # Before a number, so that what is left out is not counted.
    at = max(at for at, segment in enumerate(path.segments) if at == 0 or not segment.is_leaf)
    at -= path.segments[at].name == ")"
    segment = path.segments[at]
    if segment.is_leaf or segment.name in (".", ".."):
        return path
    return path.splice(at, at + 1, segment._replace(conditions=(*segment.conditions, condition)))


def _as_image(path: Path) -> Path:
    either = (
        Segment("", "", (":is(img, image)",))
        if path.kind == "css"
        else Segment("", "*", ("[self::img or self::image]",))
    )
    segments = [
        Segment(joint, either.name, either.conditions + conditions)
        if name == "img"
        else Segment(joint, name, conditions)
        for joint, name, conditions in path.segments
    ]
    return path.splice(0, len(segments), *segments)


def _through_voids(path: Path) -> Path:
    """Take an element's own text, with the part that lxml put into a `wbr` or its like."""
    last = path.segments[-1]
    if path.kind == "css" or last.name != "text()" or last.joint != "/" or not path.is_bare or path.trunk < 1:
        return path
    start = path.prefix(path.trunk).argument
    inside = " or ".join(f"parent::{name}" for name in _KEPT_OPEN)
    return Path("xpath", (Segment("", f"({start}/text() | {start}//text()[{inside}])"),))


def _all_text(path: Path) -> Path:
    last = path.segments[-1]
    takes_text = path.trunk and last.is_leaf and not last.attribute
    return path.splice(path.trunk, path.trunk + 1, leaf(path.kind, deep=True)) if takes_text else path


def _deeper(path: Path, at: int) -> Path:
    if at >= path.trunk:
        return _all_text(path)
    return path.loosened(at) if at else path


def _shorter(path: Path, at: int) -> Path:
    """Start at a segment that has a class, an id or an attribute to go by."""
    conditions = "".join(path.segments[at].conditions) if 0 < at < path.trunk else ""
    is_named = conditions.startswith((".", "#", "[@", "[has-class", "[contains"))
    return path.tail(at, not path.is_absolute) if is_named and not path.is_grouped else path


_EDITS: dict[str, tuple[str, Callable[[Path], Path]]] = {
    "implied-tbody": ("Leave out what the browser adds to the table", without_implied),
    "svg-case": ("Write the names in lower case", lower_case),
    "template": ("Skip what is in a template", partial(_outside, "template")),
    "noscript": ("Skip what is in a noscript", partial(_outside, "noscript")),
    "rewritten-tag": ("Take image as well as img", _as_image),
}
_LOOSENINGS = (("Look at any depth", _deeper), ("Leave out the way there", _shorter))

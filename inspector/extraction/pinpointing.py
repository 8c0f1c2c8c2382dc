"""Finds the sturdiest path to exactly one element.

It walks down from the root and keeps the cheapest path to each ancestor. An element is then reached from
the cheapest ancestor inside which it has no rival, and by its position only if there is none.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations

from inspector.extraction.element_index import ElementIndex, holds
from inspector.extraction.paths import CHILD, NEXT, Part, Path, cost_of
from inspector.parsing.names import HEADINGS, names
from inspector.spans import NOWHERE

_NAMED_BY_TEXT = names("a button dt label legend option summary th") | HEADINGS
_OWN_TEXT_COST = 4.0
_IMPLIED_COST = 5.0


def pinpoint(index: ElementIndex, node: int, language: str) -> Path:
    """Return the cheapest path that finds `node` and nothing else."""
    tree = index.tree
    scopes = [NOWHERE, *reversed(list(tree.ancestors(node))), node]
    paths: list[Path] = [(), _root_path(index, scopes[1], language)]
    # parsel's CSS starts inside the first root, so it reaches a later one only through that root's path.
    costs = [float("inf") if len(paths[1]) > 1 else 0, cost_of(paths[1]) + _IMPLIED_COST]
    for depth, element in enumerate(scopes[2:], 2):
        options = [(depth - 1, (index.position(element, language),))]
        for link in _links(index, element, language):
            rivals = index.everywhere(link)
            if not holds(rivals, element):
                continue
            is_from_parent = link[-1].axis == CHILD
            usable = range(_widest_scope(index, scopes, depth, rivals), depth - is_from_parent)
            if usable:
                options.append((min(usable, key=costs.__getitem__), link))
            direct = (link[0].on(CHILD), *link[1:])
            if not is_from_parent and index.select(direct, scopes[depth - 1]) == [element]:
                options.append((depth - 1, direct))
        start, link = min(options, key=lambda option: costs[option[0]] + cost_of(option[1]))
        paths.append(paths[start] + link)
        costs.append(costs[start] + cost_of(link) + _IMPLIED_COST * tree.is_implied(element))
    return paths[-1]


def by_positions(index: ElementIndex, node: int, language: str) -> Path:
    """Return the path that relies on nothing but the tree's shape."""
    root, *below = *reversed(list(index.tree.ancestors(node))), node
    return (*_root_path(index, root, language), *(index.position(each, language) for each in below))


def _root_path(index: ElementIndex, root: int, language: str) -> Path:
    first, *later = roots = index.children(NOWHERE)
    if language == "xpath" and later:
        return (index.position(root),)
    return (
        Part(index.tag(first)),
        *(Part(index.tag(each), axis=NEXT) for each in later[: roots.index(root)]),
    )


def _links(index: ElementIndex, node: int, language: str) -> Iterator[Path]:
    """Yield the ways to describe an element by itself, by its label or by its parent."""
    parts = index.parts(node)
    yield from ((part,) for part in parts)
    yield from ((Part(index.tag(node), pair),) for pair in combinations(index.traits(node)[:3], 2))
    parent = index.parts(index.tree.parents[node], 1)[0]
    if parent.traits or parent.tag in HEADINGS:
        yield from ((parent, part.on(CHILD)) for part in index.parts(node, 1))
    if (label := index.label(node)) != NOWHERE and (part := index.by_wording(label, language)):
        yield part, Part(index.tag(node), axis=NEXT)
    if index.tag(node) in _NAMED_BY_TEXT and (part := index.by_wording(node, language, _OWN_TEXT_COST)):
        yield (part,)


def _widest_scope(index: ElementIndex, scopes: list[int], depth: int, rivals: list[int]) -> int:
    """Return the depth of the outermost scope in which the element at `depth` is the only one of `rivals`."""
    if len(rivals) == 1:
        return 0
    place = bisect_left(rivals, scopes[depth])
    before = rivals[place - 1] if place else NOWHERE
    after = rivals[place + 1] if place + 1 < len(rivals) else len(index.tree)
    return bisect_left(
        scopes, True, 1, depth, key=lambda scope: before <= scope and index.tree.stops[scope] <= after
    )

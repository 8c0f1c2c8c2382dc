"""Finds the paths to all the elements that are like a few examples."""

from collections.abc import Iterator, Sequence

from inspector.extraction.element_index import ElementIndex, holds
from inspector.extraction.paths import CHILD, Part, Path, Trait, cost_of
from inspector.spans import NOWHERE

_LEVELS = 12  # How many ancestors have a say.
_STRANGER_COST, _MISSED_COST = 6, 12  # If all hits are not peers, and if all peers are missed.
_STURDY = 2.6  # The highest cost of a trait that tells what kind of thing an element is.


def generalise(index: ElementIndex, examples: Sequence[int]) -> list[Path]:
    """Return paths that find all the examples and their peers, best first. No two find the same elements."""
    return rank_paths(index, examples, peers_of(index, examples))


def rank_paths(index: ElementIndex, examples: Sequence[int], wanted: set[int]) -> list[Path]:
    """Return the paths that find all the examples, by how cheaply they find `wanted` and nothing else."""
    best: dict[tuple[int, ...], tuple[float, Path]] = {}
    for path in dict.fromkeys(_candidates(index, examples)):
        found = index.everywhere(path)
        if all(holds(found, example) for example in examples):
            shared = len(wanted.intersection(found))
            misfit = _STRANGER_COST * (1 - shared / len(found)) + _MISSED_COST * (1 - shared / len(wanted))
            option = cost_of(path) + misfit, path
            best[key] = min(best.get(key := tuple(found), option), option)
    return [path for _, path in sorted(best.values())]


def peers_of(index: ElementIndex, examples: Sequence[int]) -> set[int]:
    """Return the elements of the examples' kind whose ancestors are of the same kinds as theirs."""
    parents = index.tree.parents
    above = {node: node for node in index.by_tag[_shared_tag(index, examples)]}  # Each peer's ancestor.
    for depth, level in enumerate(_levels(index, examples)):
        for part in _kinds(index, level, is_example=not depth):
            fitting = set(index.everywhere((part,)))
            narrowed = {peer: ancestor for peer, ancestor in above.items() if ancestor in fitting}
            if len(narrowed) > len(examples):
                above = narrowed
            elif not part.traits:
                return set(above)
        above = {peer: parents[ancestor] for peer, ancestor in above.items()}
    return set(above)


def _levels(index: ElementIndex, nodes: Sequence[int]) -> Iterator[Sequence[int]]:
    """Yield the nodes, their parents, their grandparents and so on."""
    for _ in range(_LEVELS):
        if NOWHERE in nodes:
            return
        yield nodes
        nodes = [index.tree.parents[node] for node in nodes]


def _kinds(index: ElementIndex, nodes: Sequence[int], *, is_example: bool) -> Iterator[Part]:
    """Yield what makes these nodes one kind: their tag, their best trait and, in a table, their column."""
    tag = _shared_tag(index, nodes)
    yield Part(tag)
    traits = [trait for trait in _shared_traits(index, nodes) if trait.cost <= _STURDY]
    if common := [trait for trait in traits if len(index.having(trait)) > 1 or not is_example]:
        yield Part(tag, (common[0],))
    yield from _column(index, nodes)


def _column(index: ElementIndex, nodes: Sequence[int]) -> list[Part]:
    if _shared_tag(index, nodes) != "td" or len({index.position(node) for node in nodes}) > 1:
        return []
    return [Part("td", index.position(nodes[0]).traits)]


def _shared_tag(index: ElementIndex, nodes: Sequence[int]) -> str:
    tag, *others = {index.tag(node) for node in nodes}
    return "" if others else tag


def _shared_traits(index: ElementIndex, nodes: Sequence[int]) -> list[Trait]:
    return [trait for trait in index.traits(nodes[0]) if all(trait in index.traits(node) for node in nodes)]


def _shared_parts(index: ElementIndex, nodes: Sequence[int], most: int) -> list[Part]:
    tag = _shared_tag(index, nodes)
    parts = [Part(tag, (trait,)) for trait in _shared_traits(index, nodes)[:most]]
    return [*parts, *_column(index, nodes), *([Part(tag)] if tag else [])]


def _candidates(index: ElementIndex, examples: Sequence[int]) -> Iterator[Path]:
    """Yield paths of the examples themselves, of their parents, and of either below a named ancestor."""
    own, *above = [
        _shared_parts(index, level, 2 if depth else 4) for depth, level in enumerate(_levels(index, examples))
    ]
    tails: list[Path] = [(part,) for part in own]
    if above:
        nearest = [part for part in own if part is own[0] or not part.traits or part.traits[0].kind == "nth"]
        tails += [(parent, part.on(CHILD)) for parent in above[0] for part in nearest]
    yield from tails
    tails = sorted(tails, key=cost_of)[:3] + [tail for tail in tails if cost_of(tail) > 7][:2]
    for depth, parts in enumerate(above):
        for anchor in parts:
            if cost_of((anchor,)) <= 1 + _STURDY or anchor.tag == "td":
                yield from ((anchor, *tail) for tail in tails if len(tail) <= depth + 1)
                yield from (
                    (anchor, tail[0].on(CHILD), *tail[1:]) for tail in tails if len(tail) == depth + 1
                )

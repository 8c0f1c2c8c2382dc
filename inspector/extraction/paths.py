"""A selector as data, which is written out as CSS or as XPath."""

from typing import NamedTuple

from inspector.extraction.query import Step
from inspector.extraction.quoting import css_identifier, css_string, xpath_name_test, xpath_string
from inspector.extraction.sturdiness import POSITION_COST
from inspector.parsing.names import names

LANGUAGES = ("css", "xpath")
DESCENDANT, CHILD, NEXT = " ", " > ", " + "
"""How a part stands to the one before it."""

# What each kind of trait looks like in CSS and in XPath. `word` is the value as an identifier.
_FORMS = {
    "id": ("#{word}", "[@id={value}]"),
    "class": (".{word}", "[has-class({value})]"),
    "has": ("[{name}]", "[@{name}]"),
    "equals": ("[{name}={value}]", "[@{name}={value}]"),
    "starts": ("[{name}^={value}]", "[starts-with(@{name}, {value})]"),
    "contains": (":contains({value})", "[contains(., {value})]"),
    "reads": ("", "[normalize-space()={value}]"),
    "nth": (":nth-of-type({word})", "[{word}]"),
    "nth-child": (":nth-child({word})", "[{word}]"),
}
_LANDMARKS = names(
    """address article aside blockquote body caption cite dl figcaption figure footer form h1 h2 h3 h4 h5 h6 head
    header html main nav table tbody tfoot thead time title"""
)


class Trait(NamedTuple):
    """Something that is true of an element. `kind` is a key of `_FORMS`, and `name` an attribute's."""

    kind: str
    value: str = ""
    name: str = ""
    cost: float = POSITION_COST


class Part(NamedTuple):
    """The elements with a tag, or with any if it is empty, that have all these traits."""

    tag: str
    traits: tuple[Trait, ...] = ()
    axis: str = DESCENDANT

    def on(self, axis: str) -> "Part":
        return Part(self.tag, self.traits, axis)


Path = tuple[Part, ...]


def cost_of(path: Path) -> float:
    """Return how brittle and how long a path is."""
    return sum(map(_part_cost, path))


def _part_cost(part: Part) -> float:
    if part.traits:
        return (
            1 + sum(trait.cost + len(trait.value) / 50 for trait in part.traits) + (part.axis == CHILD) / 10
        )
    if part.tag in _LANDMARKS or part.axis == NEXT:
        return 1.8
    return (2.2 if part.axis == CHILD else 3) + (part.tag in ("div", "span"))


def write(path: Path, language: str, ending: str = "", *, relative: bool = False) -> Step:
    """Return a path as a query's step. `ending` is `text()`, `@name` or, for XPath only, any further step."""
    if language == "css":
        text = "".join(part.axis + _css_part(part) for part in path)
        text = f":scope{text}" if path[0].axis != DESCENDANT else text.removeprefix(DESCENDANT)
        if ending:
            text += f"::attr({css_identifier(ending[1:])})" if ending.startswith("@") else "::text"
        return Step("css", text)
    text = "".join(map(_xpath_part, path))
    if ending:
        text += f"/@{xpath_name_test(ending[1:])}" if ending.startswith("@") else f"/{ending}"
    return Step("xpath", f".{text}" if relative else text)


def _css_part(part: Part) -> str:
    traits = "".join(
        _FORMS[kind][0].format(
            name=css_identifier(name),
            value=css_string(value),
            word=value if kind.startswith("nth") else css_identifier(value),
        )
        for kind, value, name, _ in part.traits
    )
    return traits if traits.startswith("#") else (css_identifier(part.tag) + traits or "*")


def _xpath_part(part: Part) -> str:
    test = xpath_name_test(part.tag) if part.tag else "*"
    step = {DESCENDANT: f"//{test}", CHILD: f"/{test}", NEXT: f"/following-sibling::{test}[1]"}[part.axis]
    return step + "".join(
        _FORMS[kind][1].format(name=xpath_name_test(name), value=xpath_string(value), word=value)
        for kind, value, name, _ in part.traits
    )

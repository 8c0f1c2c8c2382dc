"""Rules for the classes, ids, attribute values and tag names that a selector asks for."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from cssselect import parse

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.inquiry import Inquiry, Lead, Spot, quoted
from inspector.diagnosis.selectors.paths import Segment
from inspector.diagnosis.selectors.resemblance import heirs, lasting_part, longer, nearest
from inspector.diagnosis.selectors.rules.positions import position
from inspector.extraction.query import Step
from inspector.extraction.quoting import css_identifier, css_string, xpath_string

_XPATH_TEST = re.compile(
    r"""\[\s*(?:@(?P<equal>[\w-]+)\s*=|(?:contains|starts-with)\((?:\s*|concat.*?)@(?P<part>[\w-]+)(?:\).*\))?\s*,|has-class\()"""
    r"""\s*(?P<quote>["'])(?P<value>(?:(?!(?P=quote)).)*)(?P=quote)[\s)]*\]""",
    re.DOTALL,
)
_PLAIN = re.compile(r"[a-zA-Z_-][\w-]*")
_SUGGESTIONS = 3


class Mention(NamedTuple):
    """A condition that asks for a value of an attribute."""

    condition: str
    attribute: str
    value: str
    is_whole: bool
    """Whether it compares the whole attribute, and not one class or a part."""


def mentions(spot: Spot) -> Iterator[Mention]:
    for condition in spot.segment.conditions:
        if not spot.is_css:
            if found := _XPATH_TEST.fullmatch(condition):
                attribute = found["equal"] or found["part"] or "class"
                yield Mention(condition, attribute, found["value"].strip(), bool(found["equal"]))
        elif condition[0] != ":":
            tree: Any = parse(condition)[0].parsed_tree
            if condition[0] != "[":
                is_id = condition[0] == "#"
                yield Mention(
                    condition, "id" if is_id else "class", tree.id if is_id else tree.class_name, is_id
                )
            elif tree.value:
                yield Mention(condition, tree.attrib, tree.value.value, tree.operator == "=")


def _asking(spot: Spot, attribute: str, value: str) -> str:
    """Return the condition for a value, or for all the classes that it lists."""
    if attribute == "class" and spot.is_css:
        return "".join(f".{css_identifier(name)}" for name in value.split())
    if attribute == "class":
        return f"[has-class({', '.join(map(xpath_string, value.split()))})]"
    if spot.is_css:
        return f"#{css_identifier(value)}" if attribute == "id" else f"[{attribute}={css_string(value)}]"
    return f"[@{attribute}={xpath_string(value)}]"


def class_equality(inquiry: Inquiry) -> Iterator[Lead]:
    for spot in inquiry.spots:
        for condition, attribute, value, is_whole in mentions(spot):
            if (
                attribute != "class"
                or not value.split()
                or not (is_whole or " " in value or "^=" in condition)
            ):
                continue
            by_class = _asking(spot, "class", value)
            alone = spot.segment._replace(conditions=(by_class,))
            unequal = (e for e in spot.elements(alone) if e.get("class") != value)
            if (element := next(unequal, None)) is not None:
                message = (
                    f"{condition} compares the text of the whole attribute, but this element has "
                    f"class={quoted(element.get('class'))}. Test for each class by itself."
                )
                cause = inquiry.cause("class-equality", message, element)
                yield Lead(
                    spot.rewritten(spot.segment.swapping(condition, by_class)), f"Use {by_class}", (cause,)
                )


def class_substring(inquiry: Inquiry) -> Iterator[Lead]:
    for spot in inquiry.spots:
        for condition, attribute, value, _ in mentions(spot):
            if attribute == "class" and value and ("*=" in condition or "contains(" in condition):
                others = (e for e in spot.elements() if value not in e.get("class").split())
                if (element := next(others, None)) is not None:
                    message = f"{condition} also matches a part of another class, as in {quoted(element.get('class'))}."
                    segment = spot.segment.swapping(condition, _asking(spot, "class", value))
                    cause = inquiry.cause("class-substring", message, element)
                    yield Lead(spot.rewritten(segment), "Test for the whole class", (cause,))


def unescaped_name(inquiry: Inquiry) -> Iterator[Lead]:
    index = inquiry.dead_step
    if index is None or inquiry.steps[index].kind != "css" or inquiry.page.is_json:
        return
    text, causes = inquiry.steps[index].argument, []
    for sign, attribute in ((".", "class"), ("#", "id")):
        names = [name for name in inquiry.lxml.names(attribute) if sign + name in text]
        for name in sorted(names, key=len, reverse=True):
            escaped = sign + css_identifier(name)
            mended = escaped.join(re.split(rf"(?<!\\){re.escape(sign + name)}(?![\w-])", text))
            if mended != text:
                message = f"The {attribute} {quoted(name)} has characters that mean something else in CSS. Write {escaped}."
                holder = Step("css", escaped)
                causes.append(
                    inquiry.cause(
                        "unescaped-name", message, next(iter(inquiry.lxml.elements((holder,))), None)
                    )
                )
                text = mended
    if causes:
        yield Lead(inquiry.attempt.swapping(index, Step("css", text)), "Escape the name", tuple(causes))


def class_as_tag(inquiry: Inquiry) -> Iterator[Lead]:
    """For `.topic unread`, `.topic .unread` and `price`, where all are classes of one element."""
    for spot in inquiry.spots:
        joint, name, conditions = spot.segment
        if not spot.is_css or spot.segment.is_leaf or spot.elements():
            continue
        as_class = ((f".{name}",) if name else ()) + conditions
        if spot.at and joint.isspace():
            before = spot.path.segments[spot.at - 1]
            path = spot.path.splice(
                spot.at - 1, spot.at + 1, before._replace(conditions=before.conditions + as_class)
            )
            for element in inquiry.lxml.elements((*spot.context, path.prefix(spot.at)))[:1]:
                message = (
                    f"A space in CSS means 'inside', but {before.body} and {spot.segment.body} are one element, "
                    f"with class={quoted(element.get('class', ''))}. Join its classes with dots."
                )
                yield Lead(
                    spot.with_path(path),
                    "Join the classes",
                    (inquiry.cause("class-as-tag", message, element),),
                )
        for sign, attribute in ((".", "class"), ("#", "id")) if _PLAIN.fullmatch(name) else ():
            segment = Segment(joint, "", (sign + name, *conditions))
            if not inquiry.lxml.tree.elements(name.lower()) and (element := spot.gained(segment)) is not None:
                message = (
                    f"No element is called {name}, but this one has that {attribute}. Write {sign}{name}."
                )
                yield Lead(
                    spot.rewritten(segment),
                    f"Use {sign}{name}",
                    (inquiry.cause("class-as-tag", message, element),),
                )


def absent(inquiry: Inquiry) -> Iterator[tuple[Spot, Mention, str, Counter[str]]]:
    """Yield each name that no element of the page has, with those that the elements in its place have."""
    for spot in inquiry.spots:
        for mention in mentions(spot) if not spot.elements() else ():
            if _PLAIN.fullmatch(mention.attribute):
                known = inquiry.lxml.names(mention.attribute)
                names = mention.value.split() if mention.attribute == "class" else [mention.value]
                for name in names:
                    if name not in known and (mention.is_whole or not _holds_alone(spot, mention)):
                        yield spot, mention, name, spot.names(mention.attribute)


def _holds_alone(spot: Spot, mention: Mention) -> bool:
    return bool(spot.elements(spot.segment._replace(conditions=(mention.condition,))))


def _renamed(spot: Spot, mention: Mention, old: str, new: str, kind: str, message: str) -> Lead:
    condition = _asking(spot, mention.attribute, mention.value.replace(old, new, 1))
    element = next(iter(spot.elements(spot.segment._replace(conditions=(condition,)))), None)
    attempt = spot.rewritten(spot.segment.swapping(mention.condition, condition))
    return Lead(attempt, f"Use {condition}", (spot.inquiry.cause(kind, message, element),))


def class_or_id(inquiry: Inquiry) -> Iterator[Lead]:
    for spot, mention, name, _ in absent(inquiry):
        other = {"class": "id", "id": "class"}.get(mention.attribute)
        if other and name in spot.names(other):
            message = (
                f"No element has the {mention.attribute} {quoted(name)}, but this one has it as its {other}."
            )
            yield _renamed(spot, mention._replace(attribute=other), name, name, "class-or-id", message)


def regenerated_name(inquiry: Inquiry) -> Iterator[Lead]:
    for spot, mention, name, present in absent(inquiry):
        attribute = mention.attribute
        if attribute not in ("class", "id") or not (successors := heirs(name, present)):
            continue
        message = (
            f"No element has the {attribute} {quoted(name)}. It looks generated, and such names change with "
            f"each build of a site: this page has {quoted(successors[0])}."
        )
        leads = [_renamed(spot, mention, name, new, "regenerated-name", message) for new in successors]
        if stem := lasting_part(name):
            css, xpath = (
                f"[{attribute}*={css_string(stem)}]",
                f"[contains(@{attribute}, {xpath_string(stem)})]",
            )
            attempt = spot.rewritten(spot.segment.swapping(mention.condition, css if spot.is_css else xpath))
            yield Lead(attempt, f"Go by the part that stays, {stem}", leads[0].causes)
        yield from leads


def mistyped_name(inquiry: Inquiry) -> Iterator[Lead]:
    for spot, mention, name, present in absent(inquiry):
        for new in nearest(name, present):
            attribute = mention.attribute
            if new.casefold() == name.casefold():
                message = (
                    f"Letter case counts in the {attribute}: the page has {quoted(new)}, not {quoted(name)}."
                )
                yield _renamed(spot, mention, name, new, "letter-case", message)
            else:
                message = f"No element has the {attribute} {quoted(name)}. The nearest here is {quoted(new)}."
                yield _renamed(spot, mention, name, new, "mistyped-name", message)


def longer_name(inquiry: Inquiry) -> Iterator[Lead]:
    for spot, mention, name, present in absent(inquiry):
        for new in longer(name, present) if mention.attribute in ("class", "id") else ():
            message = (
                f"No element has the {mention.attribute} {quoted(name)}. The nearest here is {quoted(new)}."
            )
            yield _renamed(spot, mention, name, new, "mistyped-name", message)


def other_tag(inquiry: Inquiry) -> Iterator[Lead]:
    for spot in inquiry.spots:
        tag = spot.segment.tag
        if not _PLAIN.fullmatch(tag) or spot.segment.is_leaf or spot.elements():
            continue
        axis = spot.segment.name.removesuffix(tag)
        is_specific = any(mentions(spot)) or "text()" in str(spot.segment)
        if not is_specific and inquiry.lxml.tree.elements(tag.lower()):
            continue
        found = spot.elements(spot.segment._replace(name=f"{axis}*")) if is_specific else spot.candidates("*")
        tags = Counter(element.tag for element in found if _PLAIN.fullmatch(element.tag))
        for new in [new for new, _ in tags.most_common(_SUGGESTIONS)] if is_specific else nearest(tag, tags):
            message = f"No <{tag}> here fits the selector, but this <{new}> does."
            cause = inquiry.cause("other-tag", message, next(e for e in found if e.tag == new))
            yield Lead(
                spot.rewritten(spot.segment._replace(name=axis + new)), f"Use {new} for {tag}", (cause,)
            )


def _is_named(segment: Segment) -> bool:
    return any(not position(condition) for condition in segment.conditions)


def absent_name(inquiry: Inquiry) -> Iterator[Lead]:
    """For a class such as `active` that a script adds to an element which the selector names otherwise too."""
    for spot, mention, name, _ in absent(inquiry):
        rest = mention.value.replace(name, "", 1) if mention.attribute == "class" else ""
        segment = spot.segment.swapping(
            mention.condition, *([_asking(spot, "class", rest)] if rest.split() else [])
        )
        later = spot.path.segments[spot.at + 1 :]
        is_named = (
            rest.split()
            or len(list(mentions(spot))) > 1
            or (segment.tag not in ("", "*") and any(map(_is_named, later)))
        )
        if (
            segment.body == "*"
            and spot.at == 0
            and later
            and _is_named(later[0])
            and not spot.path.is_grouped
        ):
            attempt = spot.with_path(spot.path.tail(1, not spot.path.is_absolute))
            yield Lead(attempt, f"Do without {name}", (absent_cause(inquiry, mention, name, None),))
        elif is_named and (element := spot.gained(segment)) is not None:
            cause = absent_cause(inquiry, mention, name, element)
            yield Lead(spot.rewritten(segment), f"Do without {name}", (cause,))


def absent_cause(inquiry: Inquiry, mention: Mention, name: str, element: Any) -> Finding:
    message = (
        f"No element in the response has the {mention.attribute} {quoted(name)}. The site has renamed it, or "
        "a script adds it."
    )
    return inquiry.cause("absent-name", message, element)

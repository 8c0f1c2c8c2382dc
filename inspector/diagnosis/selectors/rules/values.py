"""Rules for hits that hold the expected values, but not as they are."""

import html
import re
from collections.abc import Iterator

from inspector.diagnosis.json_text import parse
from inspector.diagnosis.selectors.inquiry import Attempt, Inquiry, Lead, owner, quoted
from inspector.extraction.query import Step
from inspector.extraction.quoting import xpath_string

_REFERENCE = re.compile(r"&(#\d+|#x[0-9a-f]+|[a-z]+);", re.IGNORECASE)
_ODD_SPACE = re.compile(r"[^\S \t\r\n]")
_LONGEST_REST = 200  # Characters around a value. In a longer text it is there by chance.
_NUMBERS = (r"\d+", r"\d+(?:[.,]\d+)*", r"-?\d+(?:[.,]\d+)*")


def _followed_by(inquiry: Inquiry, *steps: Step) -> Attempt:
    return Attempt(inquiry.attempt.within, inquiry.attempt.query + steps)


def escaped_text(inquiry: Inquiry) -> Iterator[Lead]:
    """A script's text is not decoded, and some sites escape their text twice."""
    for index, step in enumerate((*inquiry.steps[1:], None), 1):
        if step and step.kind != "jmespath":
            continue
        for hit in inquiry.lxml.hits(inquiry.steps[:index]):
            is_text = hit.element is None
            text = hit.value if is_text else hit.element.text if step else None
            if not isinstance(text, str) or not _REFERENCE.search(text):
                continue
            if (inquiry.expected and not step) or (parse(html.unescape(text)) and not parse(text)):
                message = (
                    "This text still has character references such as &quot;. Nothing decodes them in a script, "
                    "or where a site has escaped its text twice. Unescape it."
                )
                steps = (
                    inquiry.steps[index - 1],
                    *[Step("xpath", "text()")] * (not is_text),
                    Step("unescape"),
                )
                cause = inquiry.cause("escaped-text", message, owner(hit))
                yield Lead(inquiry.attempt.swapping(index - 1, *steps), "Decode the references", (cause,))
                break


def padded_value(inquiry: Inquiry) -> Iterator[Lead]:
    wanted = {" ".join(value.split()) for value in inquiry.expected}
    texts = [text for text in inquiry.texts if text not in inquiry.expected] if wanted else []
    padded = next((text for text in texts if " ".join(text.split()) in wanted), None)
    if padded is None and not (inquiry.share == 1 and any(not text.strip() for text in texts)):
        return
    shown = texts[0] if padded is None else padded
    hit = inquiry.lxml.hits(inquiry.steps)[inquiry.texts.index(shown)]
    kind = "no-break-space" if _ODD_SPACE.search(shown) else "padding"
    message = f"The value comes with the page's white space, which a browser tidies: {quoted(shown)}."
    causes = (inquiry.cause(kind, message, owner(hit)),)
    for path in inquiry.paths(len(inquiry.steps) - 1)[:1]:
        subject = (
            "."
            if path.trunk == len(path.segments) or not (last := path.segments[-1]).attribute
            else f"@{last.attribute}"
        )
        odd = "".join(sorted(set(_ODD_SPACE.findall("".join(texts)))))
        subject = f'translate({subject}, "{odd}", "{" " * len(odd)}")' if odd else subject
        trunk = (
            [path.prefix(path.trunk)]
            if path.trunk and path.segments[0].name != "." * (path.trunk == 1)
            else []
        )
        attempt = inquiry.attempt.swapping(
            len(inquiry.steps) - 1, *trunk, Step("xpath", f"normalize-space({subject})")
        )
        yield Lead(attempt, "Tidy the white space", causes)
    yield Lead(_followed_by(inquiry, Step("re", r"(?s)\S(?:.*\S)?")), "Trim each value", causes)


def relative_url(inquiry: Inquiry) -> Iterator[Lead]:
    first = inquiry.expected[0] if inquiry.expected else ""
    texts = inquiry.texts if re.match(r"https?://[\w.:-]+/", first) else []
    written = next((text for text in texts if text and text != first and first.endswith(text)), None)
    for path in inquiry.paths(len(inquiry.steps) - 1)[:1] if written else ():
        if written and (attribute := path.segments[-1].attribute):
            message = f"The page has the relative URL {quoted(written)}, which a browser shows resolved. In a spider, use response.urljoin()."
            joined = Step("xpath", f"concat({xpath_string(first.removesuffix(written))}, @{attribute})")
            attempt = inquiry.attempt.swapping(
                len(inquiry.steps) - 1, *[path.prefix(path.trunk)] * bool(path.trunk), joined
            )
            yield Lead(attempt, "Put the base in front", (inquiry.cause("relative-url", message),))


def _pattern(text: str) -> str:
    return r"\s+".join(map(re.escape, re.split(r"\s+", text)))


def part_of_value(inquiry: Inquiry) -> Iterator[Lead]:
    first = inquiry.expected[0].strip() if inquiry.expected and not inquiry.share else ""
    whole = next((text for text in inquiry.texts if first in text), None) if first else None
    if whole is None or len(whole) > _LONGEST_REST + len(first) or parse(html.unescape(whole)):
        return
    before, _, after = whole.strip().partition(first)
    lead = re.search(r"[^\d\s]{0,12}\s*$", before)
    start = _pattern(lead[0] if lead else "") or r"^\s*"
    end = _pattern(after[: len(after) - len(after.lstrip()) + 1]) or r"\s*$"
    hit = inquiry.lxml.hits(inquiry.steps)[inquiry.texts.index(whole)]
    message = f"{quoted(first)} is only a part of what the selector gives, {quoted(whole)}."
    causes = (inquiry.cause("part-of-value", message, owner(hit)),)
    for pattern in (*(number for number in _NUMBERS if re.fullmatch(number, first)), f"{start}(.+?){end}"):
        yield Lead(_followed_by(inquiry, Step("re", pattern)), "Cut the part out", causes)

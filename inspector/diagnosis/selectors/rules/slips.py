"""Rules for slips of the pen, and for the habits of other selector languages."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.inquiry import Inquiry, Lead
from inspector.diagnosis.selectors.paths import leaf, unquoted
from inspector.extraction.query import MARKUP_KINDS, Step
from inspector.extraction.quoting import css_identifier, css_string, xpath_string
from inspector.extraction.step_errors import LANGUAGES

_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ARGUMENT = r"""((?:[^(),"']|"[^"]*"|'[^']*'|\([^()]*\))+)"""
_CLOSERS = {"(": ")", "[": "]"}


class _Slip(NamedTuple):
    kinds: tuple[str, ...]
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    advice: str


_CSS, _XPATH = ("css",), ("xpath",)
_SLIPS = (
    _Slip(
        MARKUP_KINDS, r"""(?<=[=,(])(\s*)[“”„‘’](.*?)[“”‘’](?=\s*[\])])""", r'\1"\2"', "Use straight quotes."
    ),
    _Slip(MARKUP_KINDS, r"==", "=", "Compare with a single =."),
    _Slip(
        _XPATH,
        r"""(?<=[=,])\s*(["'])((?:(?!\1).)*\1(?!\s*(?:[\]),]|and\s|or\s)).*?)\1(?=\s*[\])])""",
        lambda found: xpath_string(found[2].replace("\\" + found[1], found[1])),
        "A string cannot hold its own quote, and XPath has no escapes: use the other quote or concat().",
    ),
    _Slip(
        _CSS,
        r"""(?<=[=(])(["'])((?:(?!\1)[^\\])*\1(?!\s*i?[\])]).*?)\1(?=[\])])""",
        lambda found: css_string(found[2]),
        "A quote inside a string needs a backslash.",
    ),
    _Slip(_CSS, r"(?<!:):(text|attr)\b", r"::\1", "Write ::text and ::attr() with two colons."),
    _Slip(_CSS, r"(::|/)text\(\)|::(innerText|textContent)", "::text", "In CSS, text is ::text."),
    _Slip(
        _CSS,
        r"(?:::(?!text|attr\(|before|after)(?:attr[ \[])?|\s*/?@)([\w-]+)\]?$",
        r"::attr(\1)",
        "In CSS, an attribute is ::attr(name).",
    ),
    _Slip(_CSS, r"\[@", "[", "CSS has no @ before an attribute."),
    _Slip(
        _CSS,
        r"""(?<==)(?![a-zA-Z_][\w-]*( i)?\])([^\s"'\]][^\]]*)\]""",
        lambda found: css_string(found[2]) + "]",
        "This attribute value needs quotes.",
    ),
    _Slip(_CSS, r":(first|last)(?![\w-])", r":\1-of-type", ":first and :last are jQuery's."),
    _Slip(_CSS, r":eq\((\d+)\)", lambda found: f":nth-of-type({int(found[1]) + 1})", ":eq() is jQuery's."),
    _Slip(_CSS, r"(?<=[\w\]])\[(\d+)\]", r":nth-of-type(\1)", "In CSS, a position is :nth-of-type()."),
    _Slip(_CSS, r":(has-text|-soup-contains)\(", ":contains(", "parsel calls this :contains()."),
    _Slip(_CSS, r"^\s*(?=[>+~])", ":scope ", "Put :scope before a leading combinator."),
    _Slip(_CSS, r"\s*[>+~,]\s*$", "", "Nothing follows the last combinator."),
    _Slip(_CSS, r"(?<=#)\d[\w-]*", lambda found: css_identifier(found[0]), "A leading digit needs escaping."),
    _Slip(_XPATH, r"::text$", "/text()", "In XPath, text is /text()."),
    _Slip(_XPATH, r"::attr\(([\w-]+)\)$", r"/@\1", "In XPath, an attribute is /@name."),
    _Slip(_XPATH, r"(?<=[\w\])])/+$", "", "Nothing follows the last slash."),
    _Slip(_XPATH, r"(?<=/)\[", "*[", "A step needs a name or * before its brackets."),
    _Slip(_XPATH, r"&&", " and ", "Write and for &&."),
    _Slip(_XPATH, r"\|\|", " or ", "Write or for ||."),
    _Slip(
        _XPATH, r"^(.*)/(string|normalize-space)\(\.?\)$", r"\2(\1)", "A function is no step in XPath 1.0."
    ),
    _Slip(
        _XPATH,
        rf"ends-with\({_ARGUMENT},\s*{_ARGUMENT}\)",
        r"substring(\1, string-length(\1) - string-length(\2) + 1) = \2",
        "lxml has XPath 1.0, which lacks ends-with().",
    ),
    _Slip(
        _XPATH,
        rf"lower-case\({_ARGUMENT}\)",
        rf'translate(\1, "{_CAPITALS}", "{_CAPITALS.lower()}")',
        "lxml has XPath 1.0, which lacks lower-case().",
    ),
    _Slip(_XPATH, r"(?<![\w:-])matches\(", "re:test(", "lxml has XPath 1.0, where matches() is re:test()."),
)


def invalid_cause(inquiry: Inquiry, advice: str = "") -> Finding:
    complaint = inquiry.error[1].message if inquiry.error else ""
    return inquiry.cause("invalid-selector", f"{complaint} {advice}".strip())


def invalid_selector(inquiry: Inquiry) -> Iterator[Lead]:
    if inquiry.error is None or inquiry.page.is_json:
        return
    index = inquiry.error[0]
    kind, text = inquiry.steps[index]
    if kind not in MARKUP_KINDS:
        return
    mended: list[tuple[Step, list[str]]] = [(Step(kind, text), [])]
    for slip in _SLIPS:
        for step, advice in mended[:] if kind in slip.kinds else ():
            if (
                len(mended) < 16
                and (new := re.sub(slip.pattern, slip.replacement, step.argument)) != step.argument
            ):
                mended.append((Step(kind, new), [*advice, slip.advice]))
    other = "xpath" if kind == "css" else "css"
    options = [
        (Step(other, text), [f"This is {LANGUAGES[other].split()[0]}, not {LANGUAGES[kind].split()[0]}."]),
        *mended[1:],
    ]
    options += [(Step(kind, new), ["A bracket or quote is left open."]) for new in _closed(text, kind)]
    for step, advice in options:
        yield Lead(
            inquiry.attempt.swapping(index, step),
            advice[0].rstrip("."),
            (invalid_cause(inquiry, " ".join(advice)),),
        )


def _closed(text: str, kind: str) -> Iterator[str]:
    """Yield the text with one closing bracket or quote more, or one less, at the likeliest places first."""
    bare = unquoted(text, kind)
    missing = [quote for quote in "\"'" if quote in bare or text.count(quote) % 2]
    missing += [
        closer
        for opener, closer in _CLOSERS.items()
        if not missing and bare.count(opener) > bare.count(closer)
    ]
    seams = [found.start() for found in re.finditer(r"[\])/]|::|\s[>+~]|$", text)]
    for closer in missing:
        yield from (text[:at] + closer + text[at:] for at in seams[:12])
    for opener, closer in _CLOSERS.items():
        if bare.count(opener) < bare.count(closer):
            yield from (text[:at] + text[at + 1 :] for at in seams[::-1][:12] if text[at : at + 1] == closer)


def bare_name(inquiry: Inquiry) -> Iterator[Lead]:
    """For `[class="a"]`, `/href` and `/text` in XPath, which are valid and ask for child elements."""
    for spot in inquiry.spots:
        if spot.is_css:
            continue
        conditions = tuple(
            re.sub(
                r"(?<=[\[(])\s*([a-z][\w-]*)(?=\s*[=,\]])",
                lambda f: (
                    f[0]
                    if inquiry.lxml.tree.elements(f[1]) and not inquiry.lxml.tree.having(f[1])
                    else "text()"
                    if f[1] == "text"
                    else f"@{f[1]}"
                ),
                condition,
            )
            for condition in spot.segment.conditions
        )
        segment = spot.segment._replace(conditions=conditions)
        if (
            spot.at
            and spot.at == len(spot.path.segments) - 1
            and not conditions
            and segment.name.replace("-", "").isalnum()
        ):
            segment = leaf("xpath", None if segment.name == "text" else segment.name)._replace(
                joint=segment.joint
            )
        if segment != spot.segment:
            message = (
                f"A bare name in XPath means a child element. Write {segment.body} for {spot.segment.body}."
            )
            yield Lead(
                spot.rewritten(segment), f"Write {segment.body}", (inquiry.cause("bare-name", message),)
            )

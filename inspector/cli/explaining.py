"""The `explain` command."""

from collections.abc import Iterator
from typing import Annotated

import typer

from inspector.cli.options import Encoding, Headers, Json, PageIndex, Source, open_page
from inspector.cli.output import one_line, place, print_json, say
from inspector.diagnosis.explain import Explanation, explain
from inspector.errors import InspectorError
from inspector.extraction.query import query_of
from inspector.spans import Lines

_SHOWN_VALUES = 5


def explain_command(
    source: Source,
    css: Annotated[str | None, typer.Option("--css", metavar="Q", help="With ::text and ::attr().")] = None,
    xpath: Annotated[str | None, typer.Option("--xpath", metavar="Q", help="XPath 1.0.")] = None,
    jmespath: Annotated[
        str | None, typer.Option("--jmespath", metavar="Q", help="On a JSON body, or on each hit's JSON.")
    ] = None,
    pattern: Annotated[str | None, typer.Option("--re", metavar="Q", help="A regular expression.")] = None,
    within: Annotated[
        str | None, typer.Option("--within", metavar="CSS", help="Run the query on each of these elements.")
    ] = None,
    expected: Annotated[
        list[str] | None,
        typer.Option("--expect", metavar="VALUE", help="A wanted value. Repeat it, in order."),
    ] = None,
    encoding: Encoding = None,
    index: PageIndex = None,
    headers: Headers = None,
    as_json: Json = False,
) -> None:
    """Say why a selector finds nothing or the wrong thing, and offer fixes that have been run."""
    query = query_of(css=css, xpath=xpath, jmespath=jmespath, re=pattern)
    if not query:
        raise InspectorError("Give the selector to explain with --css or --xpath.")
    page = open_page(source, index, encoding, headers)
    explanation = explain(page, query, query_of(css=within), expected or ())
    if as_json:
        print_json(_as_json(explanation))
    else:
        say("\n".join(_as_lines(explanation, Lines(page.source))))


def _as_json(explanation: Explanation) -> dict[str, object]:
    return {
        "steps": [
            {
                "query": step.query,
                "lxml": step.lxml,
                "browser": step.browser,
                "kind": step.kind,
                "within": step.is_within,
            }
            for step in explanation.steps
        ],
        "causes": [
            {"kind": cause.kind, "message": cause.message, "span": cause.span} for cause in explanation.causes
        ],
        "fixes": [
            {"code": fix.code, "values": fix.values, "summary": fix.summary} for fix in explanation.fixes
        ],
    }


def _as_lines(explanation: Explanation, lines: Lines) -> Iterator[str]:
    yield "   lxml browser  step"
    dead = next((step for step in explanation.steps if not step.lxml), None)
    for step in explanation.steps:
        mark = "   <- nothing from here on" if step is dead and not explanation.steps[-1].lxml else ""
        yield f"{step.lxml:>7} {step.browser:>7}  {one_line(step.query, 200)}{mark}"
    for cause in explanation.causes:
        where = f" at {place(lines, cause.span)}" if cause.span else ""
        yield f"\nCause ({cause.kind}{where}): {cause.message}"
    if not explanation.causes:
        yield "\nThe selector works. If its values are not the ones that you want, name those with --expect."
    for number, fix in enumerate(explanation.fixes, 1):
        yield f"\nFix {number}: {fix.summary}\n    {fix.code}"
        yield from (f"    = {one_line(repr(value))}" for value in fix.values[:_SHOWN_VALUES])
        if len(fix.values) > _SHOWN_VALUES:
            yield f"    and {len(fix.values) - _SHOWN_VALUES:,} more"

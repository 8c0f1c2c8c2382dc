"""The arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from inspector.errors import InspectorError
from inspector.page import Page, load


class Parser(StrEnum):
    lxml = "lxml"
    browser = "browser"


Source = Annotated[
    str, typer.Argument(metavar="SOURCE", help="A file, capture, folder or URL, or - for stdin.")
]
ParserOption = Annotated[
    Parser, typer.Option("--parser", case_sensitive=False, help="Scrapy's tree, or the one in DevTools.")
]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="Overrules what the page declares.")
]
PageIndex = Annotated[
    int | None, typer.Option("--page", metavar="INDEX", help="A page of a capture or folder; see `pages`.")
]
Headers = Annotated[
    list[str] | None,
    typer.Option("--header", "-H", metavar="'NAME: VALUE'", help="Sent when fetching a URL."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def header_mapping(headers: list[str] | None) -> dict[str, str]:
    """Return the values of `--header` by name."""
    parts = [header.partition(":") for header in headers or ()]
    if not all(name.strip() and colon for name, colon, _ in parts):
        raise InspectorError("Write each --header as 'Name: value'.")
    return {name.strip(): value.strip() for name, _, value in parts}


def open_page(source: str, index: int | None, encoding: str | None, headers: list[str] | None) -> Page:
    """Return the page that a command's SOURCE, `--page`, `--encoding` and `--header` name."""
    return load(source, page=index, encoding=encoding, headers=header_mapping(headers))

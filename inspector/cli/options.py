"""The arguments and options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from inspector.cli.output import warn
from inspector.loading.request import header_mapping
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


def open_page(source: str, index: int | None, encoding: str | None, headers: list[str] | None) -> Page:
    """Return the page that a command's SOURCE, `--page`, `--encoding` and `--header` name."""
    page = load(source, page=index, encoding=encoding, headers=header_mapping(headers or ()))
    warn(*page.response.notes if page.response else ())
    return page

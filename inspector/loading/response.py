"""One page's bytes, with what is known of how they arrived."""

from dataclasses import dataclass

Headers = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Response:
    """A page as a scraper gets it. `body` is decompressed, whatever the headers say."""

    body: bytes
    url: str | None = None
    status: int | None = None
    headers: Headers = ()
    notes: tuple[str, ...] = ()
    """Sentences for the user, such as that the body is cut off."""
    saved_dom: bool = False
    """Whether a browser wrote the body from its DOM, so that no scraper would receive it."""

    @property
    def content_type(self) -> str | None:
        return header(self.headers, "content-type")


def header(headers: Headers, name: str) -> str | None:
    """Return the last value of the header `name`, given in lower case. Scrapy too goes by the last."""
    return next((value for key, value in reversed(headers) if key.lower() == name), None)

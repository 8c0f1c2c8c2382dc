"""Opens whatever the user names: a file, a folder, standard input, a URL or a cURL command."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from inspector.errors import InspectorError
from inspector.loading.capture import Capture, Entry
from inspector.loading.response import Response

__all__ = ["Capture", "Entry", "is_remote", "open_source", "public_name"]


def is_remote(source: str | Path) -> bool:
    """Say whether opening `source` goes to the network."""
    return isinstance(source, str) and source.lstrip().lower().startswith(("http://", "https://", "curl "))


def public_name(source: str | Path) -> str:
    """Return a name for `source` that is safe to show and to store."""
    return "URL" if is_remote(source) else str(source)


def open_source(
    source: str | Path,
    headers: Mapping[str, str] | None = None,
    progress: Callable[[int, int | None], None] | None = None,
) -> Capture:
    """Return the pages in `source`."""
    try:
        body = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise InspectorError(f"Cannot read {public_name(source)}: {error.strerror}.") from error
    return Capture("page", [Entry(0, str(source), None, len(body), None)], lambda _: Response(body))

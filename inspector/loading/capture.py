"""A list of pages, each read only when it is asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from inspector.loading.response import Response


class Entry(NamedTuple):
    """One line of a capture's list of pages."""

    index: int  # type: ignore[assignment]
    url: str
    status: int | None
    size: int | None
    type: str | None


@dataclass
class Capture:
    kind: str
    entries: list[Entry]
    read: Callable[[int], Response]
    notes: tuple[str, ...] = ()
    is_single: bool = True
    default: int = 0

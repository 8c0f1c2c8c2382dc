"""Regular expressions, with bounds on what compiling and searching may cost."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from inspector.errors import InspectorError
from inspector.sfl.values import shorten, show

if TYPE_CHECKING:
    import regex

TIME_LIMIT = 1.0
"""Seconds that one search may take."""
MAX_SIZE = 50_000
"""Items that a pattern may have once its repeats are written out, which is what compiling does."""

_ITEM = r"\\.|\(\?\#[^)]*\)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]?"
_PIECE = re.compile(_ITEM + r"|\{[0-9,]+\}|.", re.DOTALL)
_LAYOUT = re.compile(rf"({_ITEM})|\s+|\#[^\n]*", re.DOTALL)
_VERBOSE_FLAG = re.compile(r"\(\?[a-zA-Z01]*x")
_REPEAT = re.compile(r"\{(?=[0-9,])0*([0-9]*)(?:,[0-9]*)?\}")


def search(pattern: str, text: str) -> bool:
    """Tell whether `pattern` matches anywhere in `text`."""
    try:
        return compile_pattern(pattern).search(text, timeout=TIME_LIMIT) is not None
    except TimeoutError:
        raise InspectorError(
            f"The pattern {show(pattern)} was stopped after {TIME_LIMIT:g} s on {show(text)}. "
            "A repeat inside a repeat, as in `(a+)+`, is the usual cause."
        ) from None
    except (MemoryError, RuntimeError):
        raise InspectorError(
            f"The pattern {show(pattern)} could not finish on {show(text)}. Does it call itself without end?"
        ) from None


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    """Return `pattern` compiled, or raise an error that the caller has to locate."""
    import regex  # Most scripts have no pattern, and need not wait for this import.

    if _is_too_large(pattern):
        raise InspectorError(
            f"The pattern {show(pattern)} is too large: with its repeats written out it has over "
            f"{MAX_SIZE:,} items. Use smaller counts, or `*`."
        )
    try:
        return regex.compile(pattern, cache_pattern=False)
    except regex.error as error:
        fault = shorten(str(error).partition(" at position ")[0], 80)
    except RecursionError:
        fault = "its groups are nested too deeply"
    except Exception:  # `regex` lets others out: ValueError for `(?au)`, KeyError for `(?V0V1)`.
        fault = "it cannot be compiled"
    raise InspectorError(
        f"Expected a regular expression, but found {show(pattern)}: {fault}. "
        "To match a sign such as `(` or `*` itself, put a backslash before it."
    )


def _is_too_large(pattern: str) -> bool:
    if _exceeds_size(pattern):
        return True
    return bool(_VERBOSE_FLAG.search(pattern)) and _exceeds_size(_LAYOUT.sub(r"\1", pattern))


def _exceeds_size(pattern: str) -> bool:
    """Count items as `regex` lays them out: a copy for each required turn of a repeat, and one more."""
    size = last = 0
    sizes_at_open_groups: list[int] = []
    for match in _PIECE.finditer(pattern):
        piece = match[0]
        if piece == "(":
            sizes_at_open_groups.append(size)
            size += 1
            last = 0
        elif piece == ")":
            last = size - (sizes_at_open_groups.pop() if sizes_at_open_groups else 0)
        elif piece == "+":
            size += last
        elif repeat := _REPEAT.fullmatch(piece):
            size += last * int(repeat[1][:12] or 0)
        elif not piece.startswith("(?#"):
            size += 1
            last = 1
        if size > MAX_SIZE:
            return True
    return False

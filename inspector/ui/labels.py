"""Makes any text fit to show in a label, a cell, a menu or a tooltip."""

from html import escape

from inspector.ui.positions import revealed


def tooltip(text: str) -> str:
    """Return a tooltip that shows `text` as it is. Left to itself, Qt guesses whether it is HTML."""
    return f"<p style='white-space: pre-wrap'>{escape(clipped(text, 1000))}</p>" if text else ""


def clipped(text: str, length: int) -> str:
    return text[:length] + "…" * (len(text) > length)


def one_line(text: str, length: int = 200) -> str:
    """Return the start of `text` with its breaks and unseen characters made visible."""
    return revealed(clipped(text, length).replace("\n", "↵").replace("\r", "↵").replace("\t", "→"))


def caption(text: str, length: int = 80) -> str:
    """Return `text` for a menu, tab or button, where `&` would mark a shortcut."""
    return one_line(text, length).replace("&", "&&")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

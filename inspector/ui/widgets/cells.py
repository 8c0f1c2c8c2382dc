"""What a table cell holds, and how it is drawn: pieces of text in different inks, some of them badges."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from inspector.ui.theme import colour

_PADDING = 4  # Pixels.
_LEFT = int(Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft) | Qt.TextFlag.TextSingleLine
_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_LEFT_TO_RIGHT = "\u200e"


class Piece(NamedTuple):
    text: str
    ink: str = "text"
    is_badge: bool = False


class Cell(NamedTuple):
    """Pieces from left to right. If room is short, text gives way to the badges."""

    pieces: Sequence[Piece] = ()
    tip: str = ""
    ground: str | None = None
    indent: int = 0
    """In pixels."""
    is_open: bool | None = None
    """Which way to draw a tree's arrow, just before the indent ends; `None` for no arrow."""
    keeps_end: bool = False
    """Whether to cut the start, and not the end, off a text that does not fit."""
    to_right: bool = False

    @property
    def text(self) -> str:
        return "".join(" " * piece.is_badge + piece.text for piece in self.pieces).strip()


def plain(text: str, ink: str = "text", *, tip: str = "", to_right: bool = False) -> Cell:
    return Cell((Piece(text, ink),), tip, to_right=to_right)


def badge(text: str, ink: str = "dim") -> Piece:
    return Piece(text, ink, is_badge=True)


def draw_cell(painter: QPainter, area: QRect, cell: Cell) -> None:
    metrics = painter.fontMetrics()
    widths = [metrics.horizontalAdvance(piece.text) + 3 * _PADDING * piece.is_badge for piece in cell.pieces]
    x, right = area.left() + _PADDING + cell.indent, area.right() - _PADDING + 2
    if cell.is_open is not None:
        _draw_arrow(
            painter, QPointF(x - area.height() / 3, area.center().y() + 1), area.height() / 6, cell.is_open
        )
    if cell.to_right:
        x = max(x, right - sum(widths))
    reserved = sum(width for piece, width in zip(cell.pieces, widths, strict=True) if piece.is_badge)
    reserved = min(reserved, (right - x) * 3 // 5)
    for piece, width in zip(cell.pieces, widths, strict=True):
        painter.setPen(colour(piece.ink))
        if piece.is_badge:
            reserved = max(0, reserved - width)
            if x + width - _PADDING <= right:
                _draw_badge(
                    painter, QRectF(x + _PADDING, area.top() + 2, width - _PADDING, area.height() - 4), piece
                )
                x += width
            continue
        text, room = piece.text, right - x - reserved
        if width > room:
            if room < 2 * area.height() and piece is not cell.pieces[0]:
                continue  # A letter or two would say nothing.
            mode = Qt.TextElideMode.ElideLeft if cell.keeps_end else Qt.TextElideMode.ElideRight
            text = metrics.elidedText(text, mode, room)
            width = metrics.horizontalAdvance(text)
        painter.drawText(QRect(x, area.top(), width + 2, area.height()), _LEFT, _LEFT_TO_RIGHT + text)
        x += width


def _draw_badge(painter: QPainter, area: QRectF, piece: Piece) -> None:
    tint = colour(piece.ink).toRgb()
    tint.setAlpha(24)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint)
    painter.drawRoundedRect(area, 4, 4)
    painter.restore()
    painter.drawText(area, _CENTRE, piece.text)


def _draw_arrow(painter: QPainter, centre: QPointF, size: float, is_open: bool) -> None:
    corners = [(-1, -0.5), (1, -0.5), (0, 0.8)] if is_open else [(-0.5, -1), (-0.5, 1), (0.8, 0)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("dim"))
    painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * size for x, y in corners]))
    painter.restore()

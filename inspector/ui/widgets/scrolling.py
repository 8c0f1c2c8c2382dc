"""What scrolling views share: ticks on the scroll bar, and words in place of missing content."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QScrollBar, QStyle, QStyleOptionSlider

from inspector.ui.theme import colour

TICKS = 100
"""About how many ticks a scroll bar can tell apart."""
_TICK = 3  # Pixels high.


class TickBar(QScrollBar):
    """A scroll bar with a tick for each match. `fractions` says how far down they are, from 0 to 1."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.fractions: Callable[[], Iterable[float]] = tuple
        self._known: list[float] | None = None

    def refresh(self) -> None:
        self._known = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._known is None:
            self._known = list(self.fractions())
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        groove = self.style().subControlRect(
            QStyle.ComplexControl.CC_ScrollBar, option, QStyle.SubControl.SC_ScrollBarGroove, self
        )
        with QPainter(self) as painter:
            for y in {groove.top() + int(fraction * (groove.height() - _TICK)) for fraction in self._known}:
                painter.fillRect(self.width() // 2, y, self.width() // 2 - 1, _TICK, colour("match_line"))


def paint_placeholder(view: QAbstractScrollArea, text: str) -> None:
    """Say in the middle of an empty view what it is for, or why it is empty."""
    with QPainter(view.viewport()) as painter:
        painter.setFont(QApplication.font())
        painter.setPen(colour("dim"))
        area = view.viewport().rect().adjusted(16, 4, -16, -4)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)

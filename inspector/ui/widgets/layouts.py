"""Rows and columns of widgets."""

from collections.abc import Iterable

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

STRETCH = None
"""Stands for empty room in a `row` or `column`."""


def row(*items: QWidget | QLayout | None, margin: int = 3, spacing: int = 4) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margin, spacing)


def column(*items: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margin, spacing=margin)


def _fill(
    layout: QBoxLayout, items: Iterable[QWidget | QLayout | None], margin: int, spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout

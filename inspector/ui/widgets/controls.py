"""Small controls and layouts. Whatever text they are given stays text: none of it is read as markup."""

from collections.abc import Callable, Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from inspector.ui.positions import revealed
from inspector.ui.theme import colour, icon

STRETCH = None
"""Stands for empty room in a `row` or `column`."""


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


class Note(QLabel):
    """Plain text in one ink. Unless it wraps, it is cut short to fit, with the whole in its tooltip."""

    def __init__(self, text: str = "", ink: str = "dim", *, wraps: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wraps)
        self.ink = ink
        self.say(text, ink)

    def say(self, text: str, ink: str = "dim") -> None:
        self.ink = ink
        self.setText(clipped(text, 600))
        self.setToolTip("" if self.wordWrap() else tooltip(text))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area, text, flags = self.contentsRect(), self.text(), int(self.alignment())
        if self.wordWrap():
            flags |= Qt.TextFlag.TextWordWrap
        else:
            text = self.fontMetrics().elidedText(
                text.replace("\n", " "), Qt.TextElideMode.ElideRight, area.width()
            )
        with QPainter(self) as painter:
            painter.setPen(colour(self.ink))
            painter.drawText(area, flags, text)


def heading(text: str) -> Note:
    made, bold = Note(text, "text"), QFont()
    bold.setBold(True)
    made.setFont(bold)
    made.setContentsMargins(4, 0, 4, 0)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return made


def button(
    name: str, action: Callable[[], object] | None = None, picture: str = "", text: str = ""
) -> QToolButton:
    """Return a button with a `picture`, a `text` or both. `name` is its tooltip and accessible name."""
    made = QToolButton()
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.setText(text or name)
    made.setAutoRaise(not text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if picture:
        made.setIcon(icon(picture))
    if picture and text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if action:
        made.clicked.connect(lambda: action())
    return made


def toggle(name: str, action: Callable[[bool], object], picture: str = "", text: str = "") -> QToolButton:
    made = button(name, None, picture, text)
    made.setCheckable(True)
    made.toggled.connect(action)
    return made


def menu_button(name: str, fill: Callable[[QMenu], object], picture: str = "", text: str = "") -> QToolButton:
    """Return a button whose menu is filled anew each time that it opens."""
    made = button(name, None, picture, text)
    made.setMenu(refilled(QMenu(made), fill))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def refilled(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


class Choice(QComboBox):
    """A drop-down list of values. `action` is called only when the user chooses."""

    def __init__(self, name: str, values: Iterable[str], action: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.offer({value: value for value in values})
        self.activated.connect(lambda index: action(self.itemData(index)))

    def offer(self, labels: dict[str, str], current: str | None = None) -> None:
        self.clear()
        for value, label in labels.items():
            self.addItem(one_line(label, 32), value)
        self.show_value(current)

    def show_value(self, value: str | None) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(7 * self.fontMetrics().height() // 2, 1000))


class Segments(QWidget):
    """A few buttons of which one is down. `action` is given its index."""

    def __init__(self, labels: Iterable[str], action: Callable[[int], object]) -> None:
        super().__init__()
        self.buttons = [toggle(label, lambda _: None, text=label) for label in labels]
        self._group = QButtonGroup(self)
        for index, made in enumerate(self.buttons):
            made.setAutoRaise(True)
            self._group.addButton(made, index)
        self.setLayout(_fill(QHBoxLayout(), self.buttons, margin=0, spacing=0))
        self.choose(0)
        self._group.idToggled.connect(lambda index, is_down: is_down and action(index))

    def choose(self, index: int) -> None:
        self.buttons[index].setChecked(True)


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder or name)
    made.setMaxLength(1_000_000)  # Qt cuts a pasted cURL command short at 32,767.
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made


def has_focus_within(widget: QWidget) -> bool:
    focused = QApplication.focusWidget()
    return focused is not None and widget.isAncestorOf(focused)


def row(*items: QWidget | QLayout | None, margin: int = 3) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margin, spacing=4)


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

"""The list of completions under an editor's cursor."""

from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QEvent, QModelIndex, QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QApplication, QCompleter, QTreeView, QWidget

from inspector.spans import Span
from inspector.ui.labels import one_line
from inspector.ui.theme import colour

_ACCEPTS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class Completer(QCompleter):
    """`replace` is given the span to replace and the chosen text."""

    def __init__(self, editor: QWidget, replace: Callable[[Span, str], None]) -> None:
        super().__init__(editor)
        self._model = QStandardItemModel(self)
        self._span = Span(0, 0)
        self._replace = replace
        self.setModel(self._model)
        self.setWidget(editor)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setMaxVisibleItems(9)
        self._list = QTreeView(headerHidden=True, rootIsDecorated=False, uniformRowHeights=True)
        self._list.setAccessibleName("Completions")
        self.setPopup(self._list)
        self.activated[QModelIndex].connect(self._accept)  # type: ignore[index]
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._on_focus)

    def offer(self, span: Span, offers: Sequence[tuple[str, str]], cursor: QRect) -> None:
        """Show `offers`, each a text and a hint; or with none, hide."""
        self._model.clear()
        self._span = span
        for text, hint in offers:
            row = [QStandardItem(one_line(text, 60)), QStandardItem(one_line(hint, 50))]
            row[0].setData(text)
            row[1].setForeground(colour("dim"))
            self._model.appendRow(row)
        if not offers:
            self._list.hide()
            return
        self._list.resizeColumnToContents(0)
        cursor.setWidth(self._list.columnWidth(0) + self._list.sizeHintForColumn(1) + 30)
        self.complete(cursor)
        self._list.setCurrentIndex(self.completionModel().index(0, 0))

    def takes(self, event: QKeyEvent) -> bool:
        """Handle a key that the editor got while the list is open, and say whether it was for the list."""
        if not self._list.isVisible() or event.key() not in (*_ACCEPTS, Qt.Key.Key_Escape):
            return False
        self._list.hide()
        if event.key() in _ACCEPTS:
            self._accept(self._list.currentIndex())
        return True

    def _on_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        """A shortcut can move the focus while the list is open, which would go on taking the keys."""
        if self._list.isVisible() and focused not in (None, self.widget(), self._list):
            self._list.hide()
            QApplication.sendEvent(self.widget(), QFocusEvent(QEvent.Type.FocusOut))  # Qt held it back.

    def _accept(self, index: QModelIndex) -> None:
        if index.isValid():
            self._replace(self._span, self._model.item(index.row()).data())


def asks_for_completion(event: QKeyEvent) -> bool:
    control = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
    return event.key() == Qt.Key.Key_Space and bool(event.modifiers() & control)

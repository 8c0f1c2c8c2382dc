"""A plain editor whose text comes out as it went in."""

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from inspector.spans import Span
from inspector.ui.positions import to_offset, to_units
from inspector.ui.theme import code_font


class Editor(QPlainTextEdit):
    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFont(code_font())
        self.setAcceptDrops(False)

    @property
    def content(self) -> str:
        """The text. `toPlainText` would turn each no-break space into a space."""
        return self.document().toRawText().replace("\u2029", "\n")

    @property
    def offset(self) -> int:
        return to_offset(self.content, self.textCursor().position())

    def cursor_over(self, span: Span) -> QTextCursor:
        cursor, text = QTextCursor(self.document()), self.content
        cursor.setPosition(to_units(text, min(span.start, len(text))))
        cursor.setPosition(to_units(text, min(span.end, len(text))), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def replace(self, span: Span, text: str) -> None:
        cursor = self.cursor_over(span)
        cursor.insertText(text)
        self.setTextCursor(cursor)

    def set_content(self, text: str) -> None:
        """Replace everything, as one step that can be undone."""
        if text != self.content:
            self.replace(Span(0, len(self.content)), text)
            self.moveCursor(QTextCursor.MoveOperation.Start)

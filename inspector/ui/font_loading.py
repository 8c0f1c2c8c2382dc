"""Loads the fonts for a page's writing systems ahead of time, one in each turn of the event loop.

Qt searches all fonts when it first meets a system that none covers. A list of languages has many such in
one view, and scrolling to it would freeze the window.
"""

from collections.abc import Iterator

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from inspector.ui.state.background import Result
from inspector.ui.state.page_state import State
from inspector.ui.theme import code_font
from inspector.ui.timers import Slices
from inspector.worker import viewing


class FontLoader(Slices):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._letters = Result[str](state.background, "Listing the letters", patient=True)
        self._letters.changed.connect(lambda: self.run(_load(self._letters.value or "")))
        state.opened.connect(lambda: self._letters.ask(viewing.sample_letters))


def _load(letters: str) -> Iterator[None]:
    for font in (QApplication.font(), code_font().resolve(QApplication.font())):
        for letter in letters:
            yield
            QFontMetrics(font).horizontalAdvance(letter)

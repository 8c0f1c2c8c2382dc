"""The panes side by side, any of which can be hidden or maximised."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from inspector.ui.panes.events import EventsPane
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.source import SourcePane
from inspector.ui.panes.text import TextPane
from inspector.ui.panes.tree import OtherTreePane, TreePane
from inspector.ui.state.workbench import Workbench
from inspector.ui.widgets.focus import has_focus_within


class PaneRow(QSplitter):
    arranged = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(childrenCollapsible=False)
        self._state = bench.state
        self.source, self.events = SourcePane(bench), EventsPane(bench)
        self.tree, self.other_tree, self.text = TreePane(bench), OtherTreePane(bench), TextPane(bench.state)
        self.panes: tuple[Pane, ...] = (self.source, self.events, self.tree, self.other_tree, self.text)
        self.is_comparing = False
        """While it is, the other parser's tree takes the room of the events."""
        self.maximised: Pane | None = None
        for pane in self.panes:
            self.addWidget(pane)
            pane.maximise_wanted.connect(lambda pane=pane: self.toggle_maximised(pane))
        self._reset_sizes()

    @property
    def focused(self) -> Pane:
        """The pane with the keyboard focus, or else the first that is shown."""
        shown = [pane for pane in self.panes if not pane.isHidden()]
        return next((pane for pane in shown if has_focus_within(pane)), shown[0])

    def _reset_sizes(self) -> None:
        self.setSizes([3900, 3600, 3600, 3600, 2500])
        self._arrange()

    def reset(self) -> None:
        self._state.remember(hidden_panes=[])
        self.is_comparing, self.maximised = False, None
        self._reset_sizes()

    def restore(self, sizes: bytes) -> None:
        self.restoreState(sizes)
        self._arrange()

    def set_shown(self, pane: Pane, is_shown: bool) -> None:
        hidden = {*self._state.settings.hidden_panes, pane.title} - ({pane.title} if is_shown else set())
        self._state.remember(hidden_panes=sorted(hidden))
        self.maximised = None
        self.is_comparing &= not (is_shown and pane is self.events)
        self._arrange()

    def set_comparing(self, is_comparing: bool) -> None:
        self.is_comparing, self.maximised = is_comparing, None
        self.tree.views.choose(0)
        self._arrange()

    def toggle_maximised(self, pane: Pane) -> None:
        self.maximised = None if self.maximised else pane
        self._arrange()
        pane.setFocus()

    def focus(self, pane: Pane) -> None:
        if pane.isHidden():
            self.set_shown(pane, True)
        pane.setFocus()

    def find_words(self) -> None:
        if not self.focused.find_words():
            self.focus(self.source)
            self.source.find_words()

    def _arrange(self) -> None:
        hidden = {*self._state.settings.hidden_panes, self.other_tree.title}
        if self.is_comparing:
            hidden = hidden - {self.tree.title, self.other_tree.title} | {self.events.title}
        shown = (
            [self.maximised] if self.maximised else [pane for pane in self.panes if pane.title not in hidden]
        )
        for pane in self.panes:
            pane.setVisible(pane in (shown or [self.source]))
        self.arranged.emit()

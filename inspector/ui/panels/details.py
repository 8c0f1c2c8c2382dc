"""The Details panel, about the selected node, and the Response panel, about how the page arrived."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from PySide6.QtGui import QShowEvent

from inspector.parsing.tree import ELEMENT, KIND_NAMES, Tree
from inspector.spans import NOWHERE, Span
from inspector.ui.state.page_state import State
from inspector.ui.widgets.cells import Cell, plain
from inspector.ui.widgets.controls import one_line
from inspector.ui.widgets.table import Table

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Fact(NamedTuple):
    name: str
    value: str
    ink: str = "dim"
    span: Span | None = None
    """What to select on Enter or a double click."""


class _Facts(Table):
    def __init__(self, name: str, state: State, name_width: int) -> None:
        super().__init__(name, self._cell)
        self.facts: list[Fact] = []
        self._state = state
        self.set_columns(("Name", "Value"), (name_width, 0))
        self.horizontalHeader().hide()
        self.copied = lambda row, _: self.facts[row].value

    def show_facts(self, facts: list[Fact]) -> None:
        self.facts = facts
        self.fill(len(facts))

    def _cell(self, row: int, column: int) -> Cell:
        fact = self.facts[row]
        return (
            plain(one_line(fact.value, 400), tip=fact.value)
            if column
            else plain(one_line(fact.name), fact.ink)
        )


class DetailsPanel(_Facts):
    def __init__(self, state: State) -> None:
        super().__init__("Details", state, 14)
        self.placeholder = "Click anything in the panes above to see its attributes, path, spans and text."
        self.opened.connect(self._on_opened)
        for changed in (state.selected, state.events.changed, state.text.changed, state.outline.changed):
            changed.connect(lambda *_: self._show())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        tree, node = self._state.tree, self._state.selection.node
        self.show_facts(
            list(self._facts(tree, node)) if self.isVisible() and tree is not None and node != NOWHERE else []
        )

    def _facts(self, tree: Tree, node: int) -> Iterator[Fact]:
        state, is_element = self._state, tree.kinds[node] == ELEMENT
        role = state.outline.value.role(node) if state.outline.value is not None and is_element else ""
        yield Fact(
            KIND_NAMES[tree.kinds[node]], tree.name(node) + f"  ({role})" * bool(role) or tree.texts[node]
        )
        written = tree.attribute_spans(node)
        for name, value in tree.attrs(node).items():
            yield Fact(
                f"@{name}",
                value,
                "attribute",
                (written[name].value or written[name].name) if name in written else None,
            )
        yield Fact("tag path", " › ".join(tree.path(node)))
        if not state.selection.is_whole:
            yield self._place("selected", state.selection.extent)
        yield self._place(
            "span", tree.span(node), "implied by the parser" if tree.is_implied(node) else "unknown"
        )
        if is_element and not tree.is_implied(node):
            yield self._place("start tag", tree.start_tag(node))
            yield self._place("end tag", tree.end_tag(node), "not written")
        if (text := state.text.value) and (shown := text.node_range(node)):
            yield Fact(f"{state.settings.mode} text", shown.slice(text.text))

    def _place(self, name: str, span: Span | None, otherwise: str = "unknown") -> Fact:
        if span is None:
            return Fact(name, otherwise)
        lines = f"{self._state.position(span.start)} to {self._state.position(span.end)}"
        return Fact(name, f"[{span.start}, {span.end})    {lines}", span=span)

    def _on_opened(self, row: int) -> None:
        if span := self.facts[row].span:
            self._state.select_source([span])


class ResponsePanel(_Facts):
    def __init__(self, state: State) -> None:
        super().__init__("Response", state, 22)
        self.placeholder = "The status, headers and encoding of the open page appear here."
        state.opened.connect(lambda: self.show_facts(list(self._facts())))

    def _facts(self) -> Iterator[Fact]:
        assert self._state.document
        response, decoded = self._state.document.content.response, self._state.document.decoded
        if response.url:
            yield Fact("URL", response.url)
        if response.status:
            yield Fact("status", status_line(response.status), "error" if response.status >= 400 else "dim")
        yield Fact("size", f"{len(response.body):,} bytes, {len(decoded.source):,} characters")
        yield Fact("encoding", f"{decoded.encoding} ({decoded.basis})")
        yield from (Fact(f"the {party} says", name) for party, name in decoded.claims)
        yield from (Fact("note", note, "warning") for note in response.notes)
        yield from (Fact(name, value, "attribute") for name, value in response.headers)


def status_line(status: int) -> str:
    return f"{status} {_PHRASES.get(status, '')}".strip()

"""Finds the clause that decided a verdict and words it with the values that it saw."""

from collections.abc import Callable, Mapping, Set
from itertools import pairwise

from inspector.sfl.evaluator import Evaluator, Fields
from inspector.sfl.nodes import Comparison, Constant, Field, Junction, Node, Variable, ungrouped, walk
from inspector.sfl.results import Verdict
from inspector.sfl.scanner import scan_code
from inspector.sfl.values import Kind, kind_of, read_number, shorten, show
from inspector.spans import Span

_CLAUSE_CHARACTERS = 80
_SHOWN_VALUES = 4


Decide = Callable[[Fields], tuple[bool, Span]]


class Condition:
    """The condition of one block, ready to run and to explain itself."""

    def __init__(self, text: str, root: Node, variables: Mapping[str, object], attributes: Set[Node]) -> None:
        self._text = text
        self._variables = variables
        self._attributes = attributes
        self._runs = Evaluator(root, variables, attributes).runs
        self._nodes: dict[Span, Node] = {}
        self._clauses: dict[Span, _Clause] = {}
        self.run = self._runs[root]
        self.decide = self._decider(root)

    def judge(self, fields: Fields) -> Verdict:
        """Run the condition and say why it came out as it did."""
        witness = _Witness(fields)
        kept, span = self.decide(witness)
        if span not in self._clauses:
            self._clauses[span] = _Clause(self._text, self._nodes[span], self._variables, self._attributes)
        return Verdict(kept, span, self._clauses[span].reason(kept, witness.seen))

    def _decider(self, node: Node) -> Decide:
        """One false part decides an `and` and one true part an `or`. Otherwise it took all the parts."""
        node = ungrouped(node)
        self._nodes[node.span] = node
        if not isinstance(node, Junction):
            run, kept, rejected = self._runs[node], (True, node.span), (False, node.span)
            return lambda fields: kept if run(fields) else rejected
        parts = list(map(self._decider, node.parts))
        decisive, by_all = node.is_or, (not node.is_or, node.span)

        def decide(fields: Fields) -> tuple[bool, Span]:
            for part in parts:
                decision = part(fields)
                if decision[0] is decisive:
                    return decision
            return by_all

        return decide


class _Witness:
    """Notes the fields that were read, so that a reason never makes a lazy record compute another."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self.seen: dict[str, object] = {}

    def get(self, name: str, /) -> object:
        if name not in self.seen:
            self.seen[name] = self._fields.get(name)
        return self.seen[name]


class _Clause:
    """The part of a reason that is the same for every record."""

    def __init__(self, text: str, root: Node, variables: Mapping[str, object], attributes: Set[Node]) -> None:
        self._wording = shorten(_one_line(root.span.slice(text)), _CLAUSE_CHARACTERS)
        self._names: dict[str, str | None] = {}  # A variable's entry is its value, shown.
        self._numeric: set[str] = set()
        for node in walk(root):
            if isinstance(node, Field):
                self._names[node.name] = None
            elif isinstance(node, Variable):
                self._names["@" + node.name] = show(variables[node.name])
            elif isinstance(node, Comparison):
                for left, right in pairwise(map(ungrouped, node.parts)):
                    for own, other in ((left, right), (right, left)):
                        if isinstance(own, Field) and own in attributes and _is_number(other, variables):
                            self._numeric.add(own.name)

    def reason(self, outcome: bool, seen: Mapping[str, object]) -> str:
        values: list[str] = []
        for name, shown in self._names.items():
            if shown is None and name not in seen:
                continue
            if len(values) == _SHOWN_VALUES:
                values.append("…")
                break
            values.append(f"{shorten(name)} is {shown or self._show(name, seen[name])}")
        finding = f"{self._wording} is {'true' if outcome else 'false'}"
        return f"{finding}: {', '.join(values)}" if values else finding

    def _show(self, name: str, value: object) -> str:
        if name in self._numeric and isinstance(value, str) and read_number(value) is None:
            return f"{show(value)} (not a number)"
        return show(value)


def _is_number(node: Node, variables: Mapping[str, object]) -> bool:
    if isinstance(node, Variable):
        return kind_of(variables[node.name]) is Kind.NUMBER
    return isinstance(node, Constant) and kind_of(node.value) is Kind.NUMBER


def _one_line(clause: str) -> str:
    """Return `clause` with one space for each stretch of layout and comments."""
    pieces = []
    end = 0
    for token in scan_code(clause):
        pieces.append(token.text if token.start == end else " " + token.text)
        end = token.end
    return "".join(pieces).replace("\r\n", "\n")

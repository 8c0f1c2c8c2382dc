"""What checking a script and judging a record give back."""

from dataclasses import dataclass

from inspector.spans import Span


@dataclass(frozen=True)
class Problem:
    """An error or a warning, and its place in the script."""

    message: str
    span: Span
    is_error: bool = True


@dataclass(frozen=True)
class Verdict:
    """Whether a record is kept and why. `span` is the deciding clause in the script, if there is one."""

    kept: bool
    span: Span | None
    reason: str

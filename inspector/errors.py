"""The one exception that bad input raises."""

from inspector.spans import Span


class InspectorError(Exception):
    """Input that cannot be used. `span` is the place in the script or query at fault, if there is one."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span

"""Says why nothing is found, where no rule can mend the query."""

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.blame import blame
from inspector.diagnosis.selectors.inquiry import Inquiry
from inspector.diagnosis.selectors.rules.slips import invalid_cause


def dead_end(inquiry: Inquiry) -> tuple[Finding, ...]:
    if inquiry.error:
        return (invalid_cause(inquiry),)
    return blame(inquiry) or (
        (inquiry.cause("no-match", "Nothing matches."),) if inquiry.dead_step is not None else ()
    )

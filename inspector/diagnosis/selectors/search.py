"""Applies the rules one after another, since a selector may have several faults, and keeps what works."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.inquiry import Attempt, Fit, Inquiry, Rule
from inspector.diagnosis.selectors.rules import GUESSES, LAST_RESORTS, RULES, trees

_MOST_ATTEMPTS = 150
_MOST_FAULTS = 10
_MOST_FIXES = 5


class Trail(NamedTuple):
    """Where some rewrites have led, and why they were made."""

    inquiry: Inquiry
    causes: tuple[Finding, ...] = ()
    summaries: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()

    @property
    def is_guess(self) -> bool:
        return any(rule in GUESSES for rule in self.rules) and not self.inquiry.share

    @property
    def is_done(self) -> bool:
        return self.inquiry.fit is Fit.EXACT if self.inquiry.expected else self.inquiry.dead_step is None


class Search:
    """`fixes` are the trails that end well, best first. `furthest` is the best without a guess in it."""

    def __init__(self, inquiry: Inquiry, guessing: bool) -> None:
        self._rules = (*RULES, *GUESSES) if guessing else RULES
        self._seen: set[Attempt] = {inquiry.attempt}
        self._trails: list[Trail] = []
        start = Trail(inquiry)
        if inquiry.fit is not Fit.EXACT:
            self._follow(start, self._rules)
        self.furthest = max(
            [start, *(t for t in self._trails if not t.is_guess)], key=lambda t: t.inquiry.score
        )
        if not any(trail.is_done for trail in (start, *self._trails)):
            self._seen.clear()
            self._follow(self.furthest, LAST_RESORTS)
        better = [t for t in self._trails if t.inquiry.fit > inquiry.fit or t.is_done]
        self.fixes = sorted(better, key=lambda trail: -trail.inquiry.fit)[:_MOST_FIXES]

    def _follow(self, trail: Trail, rules: Sequence[Rule]) -> bool:
        """Follow the leads of each rule until one of them ends well, and say whether one did."""
        for rule in rules:
            done = 0
            for further in self._leads(trail, rule):
                has_ended = further.inquiry.fit is Fit.EXACT or len(further.rules) == _MOST_FAULTS
                goes_on = not has_ended and self._follow(further, self._rules)
                self._trails.append(further)
                done += goes_on or further.is_done
                if done == 3:
                    break
            if done:
                return True
        return False

    def _leads(self, trail: Trail, rule: Rule) -> Iterator[Trail]:
        before = trail.inquiry
        if rule in trail.rules and (rule is trees.tree_difference or trail.is_done):
            return
        for lead in rule(before):
            if len(self._seen) > _MOST_ATTEMPTS:
                return
            if lead.attempt not in self._seen:
                self._seen.add(lead.attempt)
                after = before.about(lead.attempt)
                # Without expected values, a rule speaks of a query that finds something only if it is sure.
                if after.score > before.score or (not after.expected and after.dead_step is None):
                    yield Trail(
                        after,
                        trail.causes + lead.causes,
                        (*trail.summaries, lead.summary),
                        (*trail.rules, rule),
                    )

"""Applies the rules one after another, since a selector may have several faults, and keeps what works."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.diagnosis.findings import Finding
from inspector.diagnosis.selectors.blame import blame
from inspector.diagnosis.selectors.dead_ends import dead_end, trees_differ, unfit_page
from inspector.diagnosis.selectors.inquiry import Attempt, Fit, Inquiry, Rule, as_text
from inspector.diagnosis.selectors.rules import GUESSES, LAST_RESORTS, RULES, elsewhere, in_json, trees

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


def diagnose(inquiry: Inquiry) -> tuple[list[Finding], list[Trail]]:
    """Return the causes, and the trails that end in a fix, best first."""
    if inquiry.fit is Fit.EXACT:
        return [], []
    start = Trail(inquiry)
    unfit = unfit_page(inquiry)
    # On a block page, whatever resembles the selector is something else.
    rules = (*RULES, *GUESSES) if not unfit or inquiry.expected else (*RULES, in_json.key_in_json)
    trails = _Search(rules).from_(start, rules)
    furthest = max([start, *(t for t in trails if not t.is_guess)], key=lambda trail: trail.inquiry.score)
    rescues: list[Trail] = []
    if inquiry.expected and not any(trail.is_done for trail in trails):
        known = () if trees.tree_difference in furthest.rules else tuple(trees_differ(furthest.inquiry))
        rescues = _Search(rules).from_(furthest._replace(causes=furthest.causes + known), LAST_RESORTS)
    elif not any(trail.is_done for trail in trails):
        rescues = _by_browsers_values(furthest, rules)
    fixes = [t for t in (*trails, *rescues) if t.inquiry.fit > inquiry.fit or t.is_done]
    if not fixes and not furthest.inquiry.share:  # The page may have the value in another form.
        fixes = [
            t for t in rescues if t.inquiry.dead_step is None and len(t.rules) == len(furthest.rules) + 1
        ]
    if fixes:
        fixes.sort(key=lambda trail: (-trail.inquiry.fit, len(trail.rules) if inquiry.expected else 0))
        return list(dict.fromkeys(fixes[0].causes)), fixes[:_MOST_FIXES]
    return list(dict.fromkeys((*unfit, *furthest.causes, *dead_end(furthest.inquiry)))), []


def _by_browsers_values(trail: Trail, rules: Sequence[Rule]) -> list[Trail]:
    """Where the browser's elements are not in lxml's tree, their text and attributes may still be."""
    inquiry = trail.inquiry
    hits = inquiry.browser.hits(inquiry.steps)
    wanted = tuple(text for hit in hits if hit.element is None and (text := as_text(hit.value)).strip())
    if not wanted or not (causes := blame(inquiry)):
        return []
    found = _Search(rules).from_(Trail(replace(inquiry, expected=wanted)), (elsewhere.value_elsewhere,))
    return [
        Trail(
            inquiry.about(end.inquiry.attempt),
            trail.causes + causes,
            (*trail.summaries, "Select the browser's values where lxml has them"),
        )
        for end in found
        if end.inquiry.fit >= Fit.PADDED
    ]


class _Search:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._seen: set[Attempt] = set()
        self._trails: list[Trail] = []

    def from_(self, start: Trail, first_rules: Sequence[Rule]) -> list[Trail]:
        """Return every trail that gets further than `start`, each after those that go on from it."""
        self._seen.add(start.inquiry.attempt)
        self._follow(start, first_rules)
        return self._trails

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
                if (
                    after.score > before.score
                    or after.seems_fine
                    or (lead.is_sure and after.score == before.score)
                ):
                    yield Trail(
                        after,
                        trail.causes + lead.causes,
                        (*trail.summaries, lead.summary),
                        (*trail.rules, rule),
                    )

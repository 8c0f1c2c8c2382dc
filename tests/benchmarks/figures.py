"""A measured figure, its target, and its row in the table."""

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple

HEADER = "| What | Ours | Beside | Ratio | Target | Met |\n|---|--:|---|--:|---|---|"


class Figure(NamedTuple):
    """`limit` is the most that `ours` may be, or with a peer the most that the ratio to `theirs` may be."""

    what: str
    ours: float
    limit: float | None = None
    peer: str = ""
    theirs: float = 0
    unit: str = "ms"

    def row(self):
        judged = self.ours / self.theirs if self.peer else self.ours
        beside, ratio = (
            (f"{self.peer}: {self._amount(self.theirs)}", _number(judged)) if self.peer else ("", "")
        )
        target = met = ""
        if self.limit is not None:
            target = f"≤ {self.limit:.3g}" if self.peer else f"≤ {self.limit:,} {self.unit}"
            met = "yes" if judged <= self.limit else "**no**"
        return f"| {' | '.join((self.what, self._amount(self.ours), beside, ratio, target, met))} |"

    def _amount(self, value):
        return f"{_number(value)} {self.unit}"


def hardware():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    return (
        f"{processor[1] if processor else platform.machine()}, {cores()} cores, {memory:.0f} GB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}, Python {platform.python_version()}"
    )


def cores():
    return len(os.sched_getaffinity(0))


def _number(value):
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 2 else f"{value:.2f}"

"""Clocks and scales. Times are in milliseconds, and memory is in megabytes."""

import gc
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median


def timed(action, clock=time.process_time):
    start = clock()
    action()
    return 1000 * (clock() - start)


def side_by_side(*actions, runs=9, clock=time.process_time):
    """Return each action's median time. They take turns, and the first round only warms up."""
    rounds = [[_timed_afresh(action, clock) for action in actions] for _ in range(1 + runs)]
    return medians(rounds[1:])


def medians(rounds):
    return [median(column) for column in zip(*rounds, strict=True)]


def in_own_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def resident(pid="self"):
    return _status(pid, "VmRSS")


def peak_resident(pid="self"):
    return _status(pid, "VmHWM")


def forget_peak():
    """Make this process's peak start again from what is resident now."""
    Path("/proc/self/clear_refs").write_text("5")


def _status(pid, key):
    kibibytes = re.search(rf"{key}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]
    return int(kibibytes) * 1024 / 1e6


def _timed_afresh(action, clock):
    gc.collect()  # So that no action pays for the garbage of the one before.
    return timed(action, clock)

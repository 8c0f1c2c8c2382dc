"""Times Chromium's `view-source:`, driven through its DevTools pipe."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count

from tests.benchmarks.measuring import timed

_OPTIONS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1366,768 --remote-debugging-pipe"
)
_WITH_PIPE = 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1'  # It reads descriptor 3 and writes to 4.


def view_source_time(path, blank):
    """Return the time until the source is loaded and drawn, less start-up and the time of a blank page."""
    with _new_tab() as tab:
        _, overhead, total = (
            timed(lambda page=page: tab.show_source(page), time.perf_counter) for page in (blank, blank, path)
        )
    return total - overhead


@contextmanager
def _new_tab():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = [*_OPTIONS.split(), f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        command = ["sh", "-c", _WITH_PIPE, "sh", *options, "about:blank"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield _Tab(process)
            finally:
                process.terminate()


class _Tab:
    def __init__(self, process):
        self._process = process
        self._messages = _messages(process.stdout)
        self._ids = count()
        self._session = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        self._call("Page.enable")

    def show_source(self, path):
        if error := self._call("Page.navigate", url=f"view-source:{path.as_uri()}").get("errorText"):
            raise RuntimeError(f"Chromium does not show the source of {path}: {error}")
        self._wait_for("method", "Page.loadEventFired")
        self._call("Page.captureScreenshot", format="jpeg")

    def _call(self, method, **parameters):
        request = {"id": next(self._ids), "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        return self._wait_for("id", request["id"])["result"]

    def _wait_for(self, key, value):
        return next(message for message in self._messages if message.get(key) == value)


def _messages(pipe):
    rest = b""
    while chunk := pipe.read1():
        *whole, rest = (rest + chunk).split(b"\0")
        yield from map(json.loads, whole)
    raise RuntimeError("Chromium ended. Is it installed as `chromium`?")

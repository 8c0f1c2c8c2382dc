"""Runs commands in this process."""

import json
from typing import NamedTuple

import pytest

from inspector.cli.app import run_command


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.err == ""
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(name, *arguments):
        status = run_command(name, [str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def page_file(tmp_path):
    def write(html, name="page.html"):
        path = tmp_path / name
        path.write_bytes(html if isinstance(html, bytes) else html.encode())
        return path

    return write

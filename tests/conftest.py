"""Options and fixtures for the whole test suite."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--corpus", metavar="DIR", help="a folder of third-party pages and conformance tests")


def pytest_generate_tests(metafunc):
    """A test that takes `corpus_page` runs once for each real page."""
    if "corpus_page" in metafunc.fixturenames:
        folder = metafunc.config.getoption("--corpus")
        pages = sorted(Path(folder, "pages").glob("*.html")) if folder else []
        metafunc.parametrize("corpus_page", pages, ids=[page.stem for page in pages])


@pytest.fixture(scope="session")
def corpus(pytestconfig):
    folder = pytestconfig.getoption("--corpus")
    if not folder:
        pytest.skip("needs --corpus")
    return Path(folder)

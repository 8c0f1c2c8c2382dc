"""Captures that the real programs wrote, and real pages as a folder."""

import json
from base64 import b64decode

from inspector.errors import InspectorError
from inspector.loading.response import SAVED_DOM
from inspector.loading.sources import open_source
from inspector.page import Page, load


def test_every_capture_gives_its_pages(corpus):
    for path in (corpus / "captures").iterdir():
        capture = open_source(path)
        indexes = [entry.index for entry in capture.entries if entry.status in (200, None)]
        assert capture.default in indexes
        assert capture.notes == ()
        for index in indexes:
            page = load(path, page=index)
            assert page.selector.css("td::text").getall() == ["Crème"], (path, index)
            assert page.response.notes == (SAVED_DOM,) * (path.suffix == ".mhtml")


def test_a_real_warc_file_cut_anywhere_gives_its_page_or_says_what_is_missing(corpus, tmp_path):
    whole, path = (corpus / "captures" / "wget.warc.gz").read_bytes(), tmp_path / "cut.warc.gz"
    page = load(corpus / "captures" / "wget.warc.gz").source
    for size in range(200, len(whole), 7):
        path.write_bytes(whole[:size])
        try:
            assert load(path).source == page
        except InspectorError as error:
            assert "holds no pages" in error.message


def test_real_pages_open_unchanged(corpus):
    capture = open_source(corpus / "pages")
    assert {entry.url for entry in capture.entries} == {
        path.name for path in (corpus / "pages").glob("*.html")
    }
    for entry in capture.entries:
        assert capture.read(entry.index).body == (corpus / "pages" / entry.url).read_bytes()


def test_the_cases_on_decoding(corpus):
    cases = map(json.loads, (corpus / "cases.jsonl").read_bytes().splitlines())
    decodings = [case for case in cases if case["op"] == "decode"]
    assert decodings
    for case in decodings:
        page = Page(b64decode(case["html_b64"]), case["query"])
        assert page.selector.css("p::text").get() == case["lxml_result"]

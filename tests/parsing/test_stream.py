import pytest

from inspector import stream
from inspector.parsing import tokenizer


def test_the_five_events():
    assert list(stream('<!doctype html><p class="lead">Hello <em>world</em><!-- note -->!</p>')) == [
        ("doctype", ("html", None, None)),
        ("start", ("p", {"class": "lead"})),
        ("text", "Hello "),
        ("start", ("em", {})),
        ("text", "world"),
        ("end", "em"),
        ("comment", " note "),
        ("text", "!"),
        ("end", "p"),
    ]


@pytest.mark.parametrize(
    ("html", "events"),
    [
        ('<A B c="" D=1 d=2>', [("start", ("a", {"b": None, "c": "", "d": "1"}))]),
        ("<br><div/>", [("start", ("br", {})), ("start", ("div", {}))]),
        ("a &amp; b</>c\r\n", [("text", "a & bc\n")]),
        ("<?php x ?>", [("comment", "?php x ?")]),
        ("<?php cut", [("comment", "?php cut")]),
        ("<!DOCTYPE html>\n", [("doctype", ("html", None, None)), ("text", "\n")]),
        ('<!doctype html public "a" "b">', [("doctype", ("html", "a", "b"))]),
        ("<noscript><img>", [("start", ("noscript", {})), ("start", ("img", {}))]),
        ("<script/><b>", [("start", ("script", {})), ("start", ("b", {}))]),
        ("<svg><style><b>", [("start", ("svg", {})), ("start", ("style", {})), ("text", "<b>")]),
        ("\ufeffx<a hre", [("text", "x")]),
        ("", []),
    ],
)
def test_events_of(html, events):
    assert list(stream(html)) == events


@pytest.mark.parametrize(
    "name", ["script", "style", "title", "textarea", "iframe", "xmp", "noembed", "noframes"]
)
def test_raw_content_is_one_text(name):
    assert list(stream(f"<{name}>a<b>c</{name}>"))[1:] == [("text", "a<b>c"), ("end", name)]


def test_bytes_are_decoded_as_declared_or_as_told():
    assert list(stream(b"<meta charset=koi8-r>\xc4\xc1"))[-1] == ("text", "да")
    assert list(stream(b"\xe4\xe0", encoding="windows-1251")) == [("text", "да")]


def test_a_caller_that_stops_early_pays_only_for_what_it_read(monkeypatch):
    fed = []

    class Counting:
        def __init__(self, real=tokenizer.Tokenizer, **options):
            self.real = real(**options)

        def feed(self, text):
            fed.append(len(text))
            return self.real.feed(text)

    monkeypatch.setattr(tokenizer, "Tokenizer", Counting)
    assert next(stream("<p>x</p>" * 100_000)) == ("start", ("p", {}))
    assert sum(fed) < 1000

import pickle

import pytest

from inspector import Page

both = pytest.mark.parametrize("parser", ["lxml", "browser"])


def paths(html, parser):
    return [" ".join(event.path) for event in Page(html).events(parser)]


@both
def test_a_tag_is_not_in_its_own_path(parser):
    expected = ["", "div", "div p", "div p span", "div p", "div p", "div", ""]
    assert paths("<div><p><span>hi</span>foo</p></div>", parser) == expected


@both
def test_paths_stay_right_after_an_omitted_end_tag(parser):
    assert paths("<ul><li>a<li>b</ul>", parser) == ["", "ul", "ul li", "ul", "ul li", ""]


def test_paths_come_from_the_chosen_tree():
    assert paths("<table><tr></tr></table>", "lxml")[1] == "table"
    assert paths("<table><tr></tr></table>", "browser")[1] == "table tbody"


@both
def test_a_stray_end_tag_takes_the_path_of_what_covers_it(parser):
    events = list(Page("<div>a</span>b</div>").events(parser))
    assert [(event.data, event.path) for event in events if event.stray] == [("span", ("div",))]


def test_markup_that_a_browser_reads_as_text_takes_the_path_of_that_text():
    assert paths("<p><noscript><b>x</b></noscript>", "browser")[2:5] == ["p noscript"] * 3


def test_spans_count_code_points_of_the_untouched_source():
    page = Page("😀\r\n<a\r\nb>&amp;\r</a>")
    assert [event.span.slice(page.source) for event in page.events()] == [
        "😀\r\n",
        "<a\r\nb>",
        "&amp;\r",
        "</a>",
    ]


def test_events_cross_to_another_process_without_their_source():
    page = Page("<p class=a>one<!--two-->")
    received = pickle.loads(pickle.dumps(page.events().detached()))
    received.tree.source = page.source
    assert list(received) == list(page.events())

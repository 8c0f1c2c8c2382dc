import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.ui.driver import cells, matched

PAGE = (
    '<p data-tags="A">one</p><p data-tags="A, B, C">two</p>'
    '<p data-tags="A, B, D">three</p><p data-tags="A, D, E">four</p>'
)


@pytest.fixture
def panel(app):
    app.open(PAGE)
    return app.docks.tags


def names(chips):
    return [chip.name for chip in chips.chips]


def test_chips_are_sized_by_how_many_snippets_they_lead_to(panel):
    scales = {chip.name: chip.scale for chip in panel.cloud.chips}
    assert list(scales) == list("ABCDE")
    assert scales["A"] > scales["B"] == scales["D"] > scales["C"]


def test_a_tag_narrows_the_cloud_and_marks_the_candidates(app, panel):
    app.click_chip(panel.cloud, "B")
    assert (names(panel.selected), names(panel.cloud)) == (["B"], ["A", "C", "D"])
    assert app.drawn(app.text, "match") == ["two", "three"]
    assert len(matched(app.elements)) == len(cells(panel.candidates)) == 2
    assert panel.snippet.isHidden()
    app.click(panel.copy)
    assert json.loads(QApplication.clipboard().text())["status"]["code"] == 1


def test_a_fast_forward_jumps_to_the_snippet_and_is_taken_back_whole(app, panel):
    app.click_chip(panel.cloud, "E")
    assert [(chip.name, chip.look) for chip in panel.selected.chips] == [
        ("E", "selected"),
        ("A", "added"),
        ("D", "added"),
    ]
    assert panel.snippet.toPlainText() == "four"
    assert app.drawn(app.source, "selection") == ['<p data-tags="A, D, E">four</p>']
    app.click_chip(panel.selected, "E")
    assert (names(panel.selected), names(panel.cloud)) == ([], list("ABCDE"))


def test_the_cloud_works_by_keyboard(app, panel):
    app.press(Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Right, Qt.Key.Key_Space):
        app.press(key)
    assert panel.snippet.toPlainText() == "two"
    app.press(Qt.Key.Key_Return)
    assert names(panel.selected) == ["C", "A", "B"]


def test_many_tags_get_a_search_box(app, panel):
    assert panel.search.isHidden()
    app.open("".join(f'<p data-tags="tag {number}">x</p>' for number in range(400)), "many.html")
    app.type(panel.search, "TAG 399")
    assert names(panel.cloud) == ["tag 399"]


def test_a_page_without_tags_offers_its_attributes(app, panel):
    app.open('<p class="a b">x</p><p class="a c">y</p>', "plain.html")
    assert "no data-tags" in panel.remark.text()
    app.click_chip(panel.cloud, "class")
    assert names(panel.cloud) == ["a", "b", "c"]


def test_each_snippet_of_a_real_funnel_is_reached_by_clicking(app, corpus):
    app.go(corpus / "pages" / "service-funnel-example.html")
    panel, tags = app.docks.tags, app.bench.tags
    assert (len(tags.snippets), len(panel.cloud.chips)) == (180, 84)
    for snippet in range(180):
        app.click(panel.reset)
        for tag in tags.snippets.tags(snippet):
            if tag not in tags.choice.selected:
                app.click_chip(panel.cloud, tag)
        assert app.state.selection.node == tags.snippets.nodes[snippet]

import pytest

LEAD = '<!doctype html><p class="lead">Hello <em>world</em><!-- note -->!</p>'
FAQ = '<p data-tags="A">S1</p><p data-tags="A, B, C">S2\r\n</p><p data-tags="A, B, D">S3</p>'


def test_events(cli, page_file):
    events = cli("events", page_file(LEAD + "</b>"), "--json").json
    assert [(event["event"], event["data"], event["path"]) for event in events] == [
        ("doctype", ["html", None, None], []),
        ("start", ["p", {"class": "lead"}], []),
        ("text", "Hello ", ["p"]),
        ("start", ["em", {}], ["p"]),
        ("text", "world", ["p", "em"]),
        ("end", "em", ["p"]),
        ("comment", " note ", ["p"]),
        ("text", "!", ["p"]),
        ("end", "p", []),
        ("end", "b", []),
    ]
    assert (events[1]["span"], events[-1]["stray"]) == ([15, 31], True)


def test_events_for_people(cli, page_file):
    printed = cli("events", page_file("<!doctype html><p a b=c>\r\nx</i>")).out
    assert [line.split() for line in printed.splitlines()] == [
        ["1:1", "doctype", "html"],
        ["1:16", "start", "p", "a", 'b="c"'],
        ["1:25", "text", r'"\nx"', "p"],
        ["2:2", "end", "i", "(stray)"],
    ]


def test_tree(cli, page_file):
    nodes = cli("tree", page_file("<p id=a>b</p>"), "--json").json
    assert [list(node.values()) for node in nodes] == [
        [0, None, "element", "html", {}, None, None, None, None],
        [1, 0, "element", "body", {}, None, None, None, None],
        [2, 1, "element", "p", {"id": "a"}, None, [0, 13], [0, 8], [9, 13]],
        [3, 2, "text", None, {}, "b", [8, 9], None, None],
    ]
    assert list(nodes[0]) == ["id", "parent", "kind", "name", "attrs", "text", "span", "start_tag", "end_tag"]


def test_the_browsers_tree_for_people(cli, page_file):
    assert cli(
        "tree", page_file("<table> <td>a<!--b--></table>"), "--parser", "browser"
    ).out.splitlines() == [
        "-         html (implied)",
        "-           head (implied)",
        "-           body (implied)",
        "1:1           table",
        "-               tbody (implied)",
        "-                 tr (implied)",
        "1:9                 td (unclosed)",
        '1:13                  "a"',
        '1:14                  comment "b"',
    ]


def test_outline(cli, page_file):
    path = page_file("<!-- wp:list --><ol><li>a <b id=c>d</b></ol><!-- /wp:list --><h2>e</h2>")
    ordered, item, heading = cli("outline", path, "--json").json
    assert ordered == {
        **{"id": 0, "parent": None, "type": "list", "tag": "ol", "span": [16, 44]},
        **{"implicit": False, "ordered": True, "block": {"name": "list", "attrs": {}}},
    }
    assert (item["parent"], item["text"], heading["level"], heading["block"]) == (0, "a d", 2, None)
    assert item["formatting"] == [{"tag": "b", "attrs": {"id": "c"}, "start": 2, "end": 3, "span": [26, 39]}]
    assert cli("outline", path).out.splitlines() == [
        "1:17      list (ol) wp:list",
        '1:21        list_item (li) wp:list "a d" b[2:3]',
        '1:62      heading (h2) "e"',
    ]


def test_text(cli, page_file):
    path = page_file("<p>a</p><p>é</p>".encode("cp1252"))
    assert cli("text", path, "--encoding", "cp1252").out == "a\n\né\n"
    assert cli("text", path, "--encoding", "cp1252", "--mode", "FLAT", "--json").json == {"text": "a é"}
    refusal = cli("text", path, "--mode", "nice")
    assert refusal.status == 2 and "readable" in refusal.err


def test_tags(cli, page_file):
    path = page_file(FAQ)
    assert cli("tags", path, "B", "--json").json == {
        "status": {"code": 1, "msg": "Valid tags but no snippet"},
        "snippet": None,
        "next_tags": [{"name": "A"}, {"name": "C"}, {"name": "D"}],
        "selected_tags": [{"name": "B"}],
    }
    assert cli("tags", path).out.endswith("(candidates: 3 of 3)\nNext: A (3), B (2), C (1), D (1)\n")
    assert cli("tags", path, "C").out.endswith('Selected: A, B, C\n\n<p data-tags="A, B, C">S2\n</p>\n')


def test_a_page_without_tags_offers_other_attributes(cli, page_file):
    path = page_file(LEAD)
    assert (
        cli("tags", path).out == "No element lists a tag in data-tags.\nTry --attribute with one of: class\n"
    )
    assert cli("tags", path, "--attribute", "class", "--json").json["selected_tags"] == [{"name": "lead"}]


@pytest.mark.parametrize("command", ["events", "tree", "outline", "text", "tags"])
class TestEveryView:
    def test_a_page_cannot_control_the_terminal(self, command, cli, page_file):
        printed = cli(command, page_file('<p data-tags="&#27;[2J">&#27;[2J</p>')).out
        assert "\x1b" not in printed and r"\x1b[2J" in printed

    def test_an_empty_file_is_an_empty_page(self, command, cli, page_file):
        result = cli(command, page_file(""), "--json")
        assert result.status == 0 and result.json is not None

    def test_a_missing_file_gets_one_message(self, command, cli, tmp_path):
        status, out, err = cli(command, tmp_path / "absent.html")
        assert (status, out, err.count("\n")) == (2, "", 1) and "absent.html" in err

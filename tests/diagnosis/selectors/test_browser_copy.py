from hypothesis import given

from inspector.diagnosis.selectors.browser_copy import copy_browser_tree, storable
from inspector.page import Page
from inspector.parsing.tree import TEXT
from tests.soup import soup


def test_names_and_text_that_lxml_refuses_are_copied():
    tree = Page('<a"b {{x}}=1 id="\x01">a\x0cb<!-- -- --><template><i>c</i></template>').tree("browser")
    selector = copy_browser_tree(tree).selector
    assert selector.css("body > *").get() == '<a_b __x__="1" id=" ">a b<!-- -- --><template></template></a_b>'


@given(soup)
def test_the_copy_has_the_text_and_the_parents_of_the_tree(html):
    tree = Page(html).tree("browser")
    selector, nodes, _ = copy_browser_tree(tree)
    texts = [
        node.text for node in tree if tree.kinds[node.id] == TEXT and "template" not in tree.path(node.id)
    ]
    assert selector.root.xpath("string()") == storable("".join(texts))
    assert all(
        nodes[copy.getparent()] == tree.parents[nodes[copy]] for copy in selector.root.iterdescendants()
    )

"""Checks of a diagnosis that share no code with it."""

from parsel import Selector

from inspector.diagnosis.differences import differences

SKELETON = ("html", "head", "body")


def evaluate(code, page):
    """Run offered code in plain parsel."""
    response = Selector(page.source, type="json" if page.is_json else "html")
    return eval(code, {"response": response, "Selector": Selector})


def _identity(tree, node):
    if node < 0:
        return None
    name = tree.name(node)
    return name if name in SKELETON or tree.is_implied(node) else tree.starts[node]


def _parents(tree):
    """Map the offset of each written element to its node and to what its parent is."""
    written = (node for node in tree.elements() if not tree.is_implied(node))
    return {tree.starts[node]: (node, _identity(tree, tree.parents[node])) for node in written}


def uncovered(page):
    """Return the offsets of the elements that have another parent in each tree and are in no finding."""
    ours, theirs = _parents(page.tree("lxml")), _parents(page.tree("browser"))
    covered = {node for difference in differences(page) for node in difference.lxml_nodes}
    return [
        offset
        for offset, (node, parent) in ours.items()
        if offset in theirs and theirs[offset][1] != parent and node not in covered
    ]


def _described(tree, node):
    """Return all that a selector can tell about a node from itself and its ancestors."""
    above = list(tree.ancestors(node))
    path = [(_identity(tree, each), tree.name(each), tree.is_implied(each) and each) for each in above]
    chain = [step[:2] for step in path], [tree.name(each) for each in above].count("html")
    roots_before = sum(tree.name(root) == "html" for root in tree.children() if root <= node)
    return tree.cover(node) and tree.starts[node], tree.name(node), tree.texts[node], chain, roots_before


def baseless(page):
    """Return the findings whose nodes are all the same, and in the same place, in both trees."""
    trees = page.tree("lxml"), page.tree("browser")

    def view(tree, nodes):
        return sorted(repr((_described(tree, node), list(tree.attrs(node)))) for node in nodes[:20])

    return [
        difference
        for difference in differences(page)
        if difference.kind != "template"
        and view(trees[0], difference.lxml_nodes) == view(trees[1], difference.browser_nodes)
    ]

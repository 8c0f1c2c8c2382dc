"""The library's figures, in CPU time. Every run starts from the page's bytes."""

import warnings
from random import Random
from statistics import median

import html_text
import inscriptis
from bs4 import BeautifulSoup, XMLParsedAsHTMLWarning
from parsel import Selector

from inspector import Page, stream
from inspector.content.element_text import readable_text
from tests.benchmarks.figures import Figure
from tests.benchmarks.measuring import side_by_side, timed

_SNIPPETS = 100_000

warnings.filterwarnings("ignore", category=XMLParsedAsHTMLWarning)


def parsing(inputs):
    for name, sources in _texts(inputs).items():
        ours, soup, floor = _over(sources, _all_stages, lambda html: BeautifulSoup(html, "lxml"), _selector)
        what = f"Events with paths, tree with spans and mapped text, {name}"
        yield Figure(what, ours, 1 if name == "1 MB" else None, "BeautifulSoup's parse", soup)
        yield Figure("The same", ours, None, "parsel's parse", floor)


def plain_text(inputs):
    for name, sources in _texts(inputs).items():
        mapped, bare, *theirs = _over(
            sources,
            lambda html: Page(html).text(),
            lambda html: readable_text(_selector(html).root),
            html_text.extract_text,
            inscriptis.get_text,
        )
        for what, ours in (("mapped to the source", mapped), ("as a recipe reads it", bare)):
            for peer, time in zip(("html-text", "inscriptis"), theirs, strict=True):
                yield Figure(f"Readable text {what}, {name}", ours, None, peer, time)


def early_stop(inputs):
    content = inputs.article.read_bytes()
    assert _lead_by_stream(content) == _lead_by_parsel(content)
    ours, tree, parsel = _over([content], _lead_by_stream, lambda html: Page(html).tree(), _lead_by_parsel)
    yield Figure("Lead paragraph by `stream()`", ours, 1 / 9.2, "our tree", tree)
    yield Figure("The same", ours, 1, "parsel's parse and query", parsel)


def tag_clicks(inputs):
    for count in (20, 5000):
        random, tags = Random(0), [f"tag {number}" for number in range(count)]
        html = "".join(f'<p data-tags="{",".join(random.sample(tags, 5))}">x</p>' for _ in range(_SNIPPETS))
        snippets = Page(html).snippets()
        answer = median(timed(lambda tag=tag, among=snippets: among.narrow([tag])) for tag in tags[:20])
        yield Figure(f"First tag click, {_SNIPPETS:,} snippets with 5 of {count:,} tags", answer, 16)


def _texts(inputs):
    sources = {page: Page(page.read_bytes()).source for page in inputs.pages}
    return {"1 MB": [sources[inputs.article]], f"all {len(sources)} pages": list(sources.values())}


def _over(documents, *functions):
    def run(function):
        for document in documents:
            function(document)

    runs = 15 if len(documents) == 1 else 3
    return side_by_side(*(lambda function=function: run(function) for function in functions), runs=runs)


def _all_stages(html):
    page = Page(html)
    return page.events().paths(), page.tree(), page.mapped_text()


def _selector(html):
    return Selector(html, type="html")


def _lead_by_stream(content):
    """Return the text of the first paragraph that has no attributes."""
    events, texts = stream(content), []
    next(event for event in events if event == ("start", ("p", {})))
    for event, data in events:
        if (event, data) == ("end", "p"):
            break
        if event == "text":
            texts.append(data)
    return "".join(texts)


def _lead_by_parsel(content):
    return Selector(body=content, type="html").xpath("string((//p[not(@*)])[1])").get()

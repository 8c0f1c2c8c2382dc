"""The library's figures, in CPU time. Every run starts from the document, with nothing built."""

import warnings
from functools import partial
from itertools import accumulate
from random import Random

import html_text
import inscriptis
from bs4 import BeautifulSoup, XMLParsedAsHTMLWarning
from parsel import Selector

from inspector import Page, stream
from inspector.content.element_text import readable_text
from inspector.spans import Span
from tests.benchmarks.figures import Figure
from tests.benchmarks.measuring import side_by_side, timed

_SNIPPETS = 100_000

warnings.filterwarnings("ignore", category=XMLParsedAsHTMLWarning)


def parsing(inputs):
    for name, sources in _texts(inputs).items():
        ours, in_full, soup, floor = _over(
            sources, _all_stages, _all_details, lambda html: BeautifulSoup(html, "lxml"), _selector
        )
        what = f"Events with paths, tree with spans and mapped text, {name}"
        yield Figure(what, ours, 1 if name == "1 MB" else None, "BeautifulSoup's parse", soup)
        yield Figure("The same", ours, None, "parsel's parse", floor)
        what = "The same with every attribute read and all text traced to the source"
        yield Figure(what, in_full, None, "BeautifulSoup's parse", soup)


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
        tags = [f"tag {rank}" for rank in range(count)]
        page = Page(_tagged(tags))
        page.tree()
        indexing = timed(page.snippets)
        selections = [*([tag] for tag in (*tags[:12], tags[-1])), tags[:2], tags[:3], []]
        answers = side_by_side(
            *(partial(page.snippets().narrow, selection) for selection in selections), runs=5
        )
        yield Figure(f"Slowest tag click, {_SNIPPETS:,} snippets and {count:,} tags", max(answers), 16)
        yield Figure("Reading and indexing their tags, once", indexing)


def _tagged(tags):
    """Return snippets with up to five tags each. As on real sites, a few tags are on very many."""
    random, weights = Random(0), list(accumulate(1 / rank for rank in range(1, len(tags) + 1)))
    listings = (",".join(random.choices(tags, cum_weights=weights, k=5)) for _ in range(_SNIPPETS))
    return "".join(f'<p data-tags="{listing}">x</p>' for listing in listings)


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


def _all_details(html):
    """Also do what is put off until a row is shown or a text is selected, for the whole page."""
    page = Page(html)
    text = page.mapped_text()
    return list(page.events()), text.to_source(Span(0, len(text.text))), text.to_text(Span(0, len(html)))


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

"""A Hypothesis strategy for tag soup: markup made of the things that parsers treat specially."""

from hypothesis import strategies as st

_NAMES = """a b i p div span li ul table tr td tbody caption col select option form h1 h2 pre textarea title
script style noscript template svg math foreignObject html head body br img source frameset x-y""".split()  # noqa: SIM905
_BITS = [
    *("x", "word ", " ", "\n", "\r\n", "\r", "\t", "\xa0", "é", "😀", "\0", "<", ">", "&", "'", '"'),
    *("&amp;", "&nbsp;", "&notit;", "&#10;", "&#x1F600;", "&nGt;", "</>", "<!--c-->", "<!--", "-->"),
    *("<!doctype html>", "<?php x ?>", "<![CDATA[", "]]>"),
]
_ATTRIBUTES = ["", "", "", " a", ' class="k l"', " id=1\r\n hidden", " href='?a&copy=1&amp;b'", "/"]

names = st.sampled_from(_NAMES)
start_tags = st.builds("<{}{}>".format, names, st.sampled_from(_ATTRIBUTES))
end_tags = st.builds("</{}>".format, names)
soup = st.lists(st.one_of(start_tags, end_tags, st.sampled_from(_BITS)), max_size=25).map("".join)

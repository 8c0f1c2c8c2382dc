"""Scripts to start from. They name only built-in components, so they work on any page."""

EXAMPLES = {
    "Main headings": "heading { level <= 2 }",
    "Longer paragraphs": "paragraph { words > 10 }",
    "Links to other sites": "link { '^(https?:)?//' search href }",
    "Links outside the navigation": "link { 'nav' not in path and 'footer' not in path }",
    "Images with a description": "image { alt }",
    "Table rows with a price": r"row { '[$€£]\s?\d|\d\s?[$€£]' search text }",
    "Lazily loaded images": "element { tag == 'img' and (data_src or data_srcset or loading == 'lazy') }",
    "One word in several components": (
        "@word = '(?i)tea'  # (?i) ignores case\n"
        "heading { @word search text }\n"
        "paragraph { @word search text }\n"
        "list_item { @word search text }"
    ),
}

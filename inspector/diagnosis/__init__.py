"""Why a scraper sees something else than its author: tree differences, selectors, values and page health."""

"""See a page as a scraper sees it."""

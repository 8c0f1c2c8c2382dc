"""SFL, the Scrape Filter Language: scripts that say which scraped components to keep."""

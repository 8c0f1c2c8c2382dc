"""The commands. They present the core's results and need no display."""

COMMANDS = {
    "events": "views",
    "tree": "views",
    "outline": "views",
    "text": "views",
    "tags": "views",
    "filter": "scraping",
    "query": "scraping",
    "diff": "diagnosing",
    "explain": "explaining",
    "find": "diagnosing",
    "health": "diagnosing",
    "pages": "captures",
    "check": "captures",
}
"""The module of each command, in which it is called `<command>_command`."""

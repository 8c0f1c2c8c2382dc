"""Source text to events and trees, each part tied to its place."""

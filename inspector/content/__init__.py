"""What a tree says: its plain text, its outline and its snippets."""

"""What a tree says: its plain text, its outline and its snippets, and what is selected in them."""

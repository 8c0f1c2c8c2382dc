"""The views of a page that stand side by side."""

"""The formats in which pages are kept, one a module."""

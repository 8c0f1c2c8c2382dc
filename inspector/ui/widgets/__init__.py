"""Widgets that know nothing of the page or of the state."""

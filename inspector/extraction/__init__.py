"""Queries, recipes and the records that they give."""

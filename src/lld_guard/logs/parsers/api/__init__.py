"""Linters of API descriptions."""

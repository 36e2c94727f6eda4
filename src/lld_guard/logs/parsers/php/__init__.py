"""Tools for PHP."""

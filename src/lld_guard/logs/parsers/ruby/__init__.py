"""Tools for Ruby."""

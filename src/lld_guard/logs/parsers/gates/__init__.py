"""Checks that any language has: formatting, hooks and coverage."""

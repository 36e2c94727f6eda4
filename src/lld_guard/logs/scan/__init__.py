"""Finds the lines that concern a parser, and calls it there."""

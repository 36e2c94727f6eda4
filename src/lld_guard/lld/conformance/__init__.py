"""Holds the code of a pull request against its design."""

"""The settings file: its keys, and reading it."""

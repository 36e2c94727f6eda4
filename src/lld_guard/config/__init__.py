"""The settings file: its models, and reading it."""

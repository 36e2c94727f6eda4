"""Checks and chores that need more than the test suite has. Run as `python -m scripts.NAME`."""

"""Turning raw tool output into findings."""

"""Formats that many tools write."""

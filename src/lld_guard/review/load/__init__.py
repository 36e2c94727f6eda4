"""Reads all that a review needs from the host, and writes nothing."""

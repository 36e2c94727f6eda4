"""From the bytes of a log to clean lines, step by step."""

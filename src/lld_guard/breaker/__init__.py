"""The history of failed attempts, and the verdict on it. No I/O."""

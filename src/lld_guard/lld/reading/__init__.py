"""From the bytes of an LLD to its sections and the rows of its file list."""

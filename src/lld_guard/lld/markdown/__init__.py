"""From the bytes of a design to its sections and blocks."""

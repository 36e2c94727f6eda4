"""What the lineage teaches: read, parse, follow each history, count, and show."""

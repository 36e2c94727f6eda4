"""Code that several parsers use."""

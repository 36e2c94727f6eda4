"""From what the parsers saw to the findings that are shown."""

"""What a design speaks of without changing it: files, lines, symbols, links and commands."""

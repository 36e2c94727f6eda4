"""The code blocks of a design, and what they take for granted."""

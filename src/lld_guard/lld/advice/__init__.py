"""How to put a wrong path right."""

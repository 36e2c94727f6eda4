"""Running git: the work tree, the index and history."""

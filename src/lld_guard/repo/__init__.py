"""A repository and a change to it: the tree, paths and globs. No I/O."""

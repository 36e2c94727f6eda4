"""Reading a Low-Level Design and checking it against a repository. No I/O."""

"""What `init` writes into a repository, and how it finds out what is needed."""

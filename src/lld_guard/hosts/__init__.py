"""Where a repository and its pull requests live: GitHub, or a local checkout."""

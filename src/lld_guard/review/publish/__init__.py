"""Makes the writes of an Outcome, each safe to repeat. It decides nothing about the pull request."""

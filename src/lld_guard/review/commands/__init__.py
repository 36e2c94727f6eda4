"""The `/lld-guard` commands: finding them in comments, and what they do to the state. No I/O."""

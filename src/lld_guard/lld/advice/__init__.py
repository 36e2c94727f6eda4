"""Which real file a wrong path may have meant."""

"""One push from start to end, against a Host."""

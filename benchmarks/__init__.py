"""Measures lld-guard beside reference programs: `python -m benchmarks`."""

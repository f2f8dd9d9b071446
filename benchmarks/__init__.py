"""Measurements too long for the tests. Each module runs with `python -m benchmarks.NAME`."""

"""Saved work and background jobs."""

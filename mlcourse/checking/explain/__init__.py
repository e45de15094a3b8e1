"""Saying what went wrong in a failed trial."""

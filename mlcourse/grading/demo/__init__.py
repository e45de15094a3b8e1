"""Synthetic students, for trying things out."""

"""Lab 02: similarity."""

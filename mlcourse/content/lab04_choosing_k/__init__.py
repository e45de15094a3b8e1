"""Lab 04: choosing k."""

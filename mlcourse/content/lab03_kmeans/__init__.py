"""Lab 03: k-means."""

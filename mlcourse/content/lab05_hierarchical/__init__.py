"""Lab 05: hierarchical clustering."""

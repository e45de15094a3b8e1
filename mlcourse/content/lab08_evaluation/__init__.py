"""Lab 08: evaluation."""

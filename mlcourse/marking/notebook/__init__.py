"""Reading, repairing and writing notebooks."""

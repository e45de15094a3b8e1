"""Lab 07: the self-organising map."""

"""Lab 06: self-organisation."""

"""Trying an answer on cases, through a caller that is not trusted."""

"""Giving each submission its automatic marks."""

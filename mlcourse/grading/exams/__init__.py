"""Exams: drawing their versions, printing them, and keeping their keys."""

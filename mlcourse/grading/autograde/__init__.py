"""Giving a whole class its automatic marks, from `mlcourse grade` or from nbgrader's own commands."""

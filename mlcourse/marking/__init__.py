"""Marking one notebook: repairing it, running it confined, and judging its answers. It knows no course."""

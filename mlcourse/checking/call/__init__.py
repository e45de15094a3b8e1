"""All that runs beside a student's code."""

"""From the gradebook to results/LAB/: marks, feedback, the class report and what the LMS takes back."""

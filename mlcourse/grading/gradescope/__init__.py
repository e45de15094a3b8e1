"""A lab as a Gradescope autograder: `bundle` writes the zip, and `run` marks a submission there."""

"""To follow."""

EXERCISES = ()

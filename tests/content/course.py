from mlcourse import Exercise
from mlcourse.content import LABS

EXERCISES = [task for lab in LABS.values() for task in lab if isinstance(task, Exercise)]
MARKED = [exercise for exercise in EXERCISES if exercise not in LABS["00_start_here"]]

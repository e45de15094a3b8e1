"""The twists, one file to an algorithm."""

from mlcourse.bank.twist import Twist
from mlcourse.bank.twists import life

_FILES = (life,)
TWISTS = {thing.name: thing for file in _FILES for thing in vars(file).values() if isinstance(thing, Twist)}

"""Questions and coding exercises drawn from a seed, for practice and for exams. It needs NumPy alone.

A `kind` gives questions to work by hand. A `twist` is a lab's exercise with a drawn change.
"""

from mlcourse.bank.choosing import choose, find_labs
from mlcourse.bank.kind import Drawn, Kind
from mlcourse.bank.kinds import KINDS
from mlcourse.bank.twist import DrawnTwist, Twist
from mlcourse.bank.twists import TWISTS

__all__ = ["KINDS", "TWISTS", "Kind", "Drawn", "Twist", "DrawnTwist", "choose", "find_labs"]

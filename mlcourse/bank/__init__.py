"""Questions and coding exercises drawn from a seed, for practice and for exams. It needs NumPy alone.

A `kind` gives questions to work by hand. A `twist` is a lab's exercise with a drawn change.
"""

import re
from collections.abc import Iterable

from mlcourse.bank.kind import Drawn, Kind
from mlcourse.bank.kinds import KINDS
from mlcourse.bank.twist import DrawnTwist, Twist
from mlcourse.bank.twists import TWISTS
from mlcourse.exercises import LABS, UnknownName, find_lab

__all__ = ["KINDS", "TWISTS", "Kind", "Drawn", "Twist", "DrawnTwist", "find_labs"]


def find_labs(labs: int | str | Iterable[int | str] | None) -> list[str]:
    """The labs' stems, in order, from 3, "03_kmeans", "kmeans", "1-5", "1, 3" or a list. None is all of them."""
    if labs is None:
        return list(LABS)
    if isinstance(labs, Iterable) and not isinstance(labs, str):
        chosen = {stem for lab in labs for stem in find_labs(lab)}
    else:
        chosen = {stem for part in str(labs).split(",") for stem in _span(part.strip().lower())}
    if not chosen:
        raise UnknownName('Name at least one lab, as in 3, "1-5" or [1, 3].')
    return sorted(chosen)


def _span(text: str) -> list[str]:
    if ends := re.fullmatch(r"(\d+)\s*[-–]\s*(\d+)", text):
        first, last = sorted(map(find_lab, ends.groups()))
        return [stem for stem in LABS if first <= stem <= last]
    letters = re.sub(r"[\W_]", "", text.removesuffix(".ipynb"))
    named = [stem for stem in LABS if letters in (stem.replace("_", ""), stem[3:].replace("_", ""))]
    return named or [find_lab(text)]

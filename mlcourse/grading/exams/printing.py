"""Papers and mark schemes, as pages that print on A4 and fetch nothing."""

from functools import cache, lru_cache

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from mlcourse.grading.exams.notebooks import marks_in_words
from mlcourse.grading.exams.plan import ExamPlan
from mlcourse.marking.exam_key import ExamVersion
from mlcourse.marking.notebook.markup import rendered


def printed(plan: ExamPlan, versions: list[ExamVersion], *, with_answers: bool) -> str:
    """Each version starts on a new page."""
    return _template().render(plan=plan, versions=versions, with_answers=with_answers)


@cache
def _template() -> Template:
    pages = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    pages.filters |= {
        "rendered": lru_cache(maxsize=256)(rendered),
        "marks": marks_in_words,
        "as_typed": _as_typed,
    }
    return pages.get_template("paper.html")


def _as_typed(wrong: list | float) -> str:
    return str(np.round(wrong, 3).tolist())

"""What late work loses."""

import math
from typing import Any

from traitlets import Float, TraitError
from traitlets.config import Configurable

from mlcourse.errors import UserError
from mlcourse.grading.store.course import CONFIG, QUIET, Course

DAY = 24 * 60 * 60


class LatePenalty(Configurable):
    """A share of the mark for each day or part of one, unless the course names a plug-in of nbgrader's kind."""

    percent_per_day = Float(0, min=0, max=100).tag(config=True)
    most_percent = Float(100, min=0, max=100).tag(config=True)
    grace_minutes = Float(0, min=0).tag(config=True)

    def __init__(self, course: Course, *, is_exam: bool = False) -> None:
        config, settings = course.config, self.class_trait_names(config=True)
        for name in set(config.LatePenalty) - set(settings):
            raise UserError(f"c.LatePenalty.{name} in {CONFIG} should be one of {', '.join(settings)}.")
        self.is_exam, self.is_all = is_exam, config.LateSubmissionPlugin.get("penalty_method") == "zero"
        self.plugin: Any = None
        try:
            super().__init__(config=config)
            if "plugin_class" in config.AssignLatePenalties:
                from nbgrader.preprocessors import AssignLatePenalties

                step = AssignLatePenalties(config=config, log=QUIET)
                self.plugin = step.plugin_class(parent=step, log=QUIET)
        except (TraitError, ImportError) as error:
            raise UserError(f"The late penalty in {CONFIG} cannot be used. {error}") from error

    @property
    def applies(self) -> bool:
        """Whether lateness can cost anything. It cannot in an exam, whose end is for its invigilator to keep."""
        return not self.is_exam and bool(self.plugin or self.is_all or self.percent_per_day)

    def cost(self, student: str, score: float, seconds_late: float) -> float:
        """Return what one notebook loses, which is never more than its mark."""
        if not (self.applies and seconds_late):
            return 0
        if self.plugin:
            amount = self.plugin.late_submission_penalty(student, score, seconds_late) or 0
        elif seconds_late <= self.grace_minutes * 60:
            amount = 0
        else:
            percent = min(self.percent_per_day * math.ceil(seconds_late / DAY), self.most_percent)
            amount = score if self.is_all else round(score * percent / 100, 2)
        return max(0.0, min(amount, score))

    def described(self) -> str:
        if not self.applies:
            why = "this is an exam" if self.is_exam else f"see c.LatePenalty in {CONFIG}"
            return f"Late work is reported but not penalised: {why}."
        if self.plugin:
            return f"Late penalties come from {type(self.plugin).__name__}."
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        most = f", up to {self.most_percent:g}%" if self.most_percent < 100 else ""
        if self.is_all:
            return f"Late work scores 0{grace}."
        return (
            f"Late work loses {self.percent_per_day:g}% of its mark for each day or part of one{most}{grace}."
        )

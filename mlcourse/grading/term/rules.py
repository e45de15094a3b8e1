"""How a student's labs and exams make one total."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from mlcourse.errors import UserError
from mlcourse.grading.store.course import CONFIG, Course

LABS = "labs"  # in the weights: one share, for all the labs that have none of their own
SETTINGS = ("weights", "drop_lowest", "compulsory")


@dataclass(frozen=True)
class Rules:
    weights: Mapping[str, float]  # those that the instructor gave, by whole name
    drop_lowest: int
    exams: frozenset[str]
    unknown: tuple[str, ...]  # given a weight, but not in the course, or not yet
    # For each resit, in the order of sitting: the exams that it replaces, the first sitting last, and its cap.
    resits: Mapping[str, tuple[list[str], float | None]] = field(default_factory=dict)

    @classmethod
    def of(cls, course: Course) -> "Rules":
        settings = course.config.Term
        for name in set(settings) - set(SETTINGS):
            raise UserError(f"c.Term.{name} in {CONFIG} should be one of {', '.join(SETTINGS)}.")
        given, drop = settings.get("weights", {}), settings.get("drop_lowest", 0)
        if not isinstance(drop, int) or drop < 0:
            raise UserError(f"c.Term.drop_lowest in {CONFIG} should be a number of labs, such as 1.")
        if not isinstance(given, dict) or not all(map(_is_a_weight, given.values())):
            raise UserError(f'c.Term.weights in {CONFIG} should be like {{"labs": 40, "midterm": 60}}.')
        weights, unknown = {}, []
        for typed, weight in given.items():
            try:
                name = LABS if str(typed).lower() == LABS else course.lab(str(typed))
            except UserError:
                unknown.append(str(typed))
                continue
            if name in weights:
                raise UserError(f"c.Term.weights in {CONFIG} gives {name} two weights.")
            weights[name] = weight
        exams = {exam: course.replaced_by(exam) for exam in course.assessments() if course.is_exam(exam)}
        in_order = sorted(filter(exams.get, exams), key=lambda exam: len(exams[exam]))
        resits = {exam: (exams[exam], course.resit(exam).cap) for exam in in_order}
        return cls(weights, drop, frozenset(exams), tuple(unknown), resits)

    def counts(self, lab: str) -> bool:
        return bool(self.shares([lab]))

    def shares(self, labs: list[str]) -> dict[str, float]:
        """Return the weight of each, for a student who is counted on just these."""
        sharing = [lab for lab in labs if lab not in self.weights and lab not in self.exams]
        each = self.weights[LABS] / len(sharing) if LABS in self.weights and sharing else 1
        shares = {lab: each if lab in sharing else self.weights.get(lab, 1) for lab in labs}
        return {lab: share for lab, share in shares.items() if share}

    def total(self, percents: Mapping[str, float]) -> tuple[float | None, list[str]]:
        """Return the weighted mean, and the labs that were dropped from it."""
        kept = {lab: percents[lab] for lab in self.shares(list(percents))}
        dropped: list[str] = []
        while (
            len(dropped) < self.drop_lowest
            and len(labs := [one for one in kept if one not in self.exams]) > 1
        ):
            shares = self.shares(list(kept))
            lowest = min(labs, key=lambda lab: (kept[lab], -shares[lab]))
            rest = {lab: percent for lab, percent in kept.items() if lab != lowest}
            if self._mean(rest) < self._mean(kept) - 1e-9:  # it is a kindness, and must cost nobody
                break
            kept = rest
            dropped.append(lowest)
        return self._mean(kept) if kept else None, dropped

    def _mean(self, percents: Mapping[str, float]) -> float:
        shares = self.shares(list(percents))
        return sum(share * percents[lab] for lab, share in shares.items()) / sum(shares.values())


def _is_a_weight(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < math.inf

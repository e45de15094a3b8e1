"""Carrying errors forward: an answer is not blamed for the earlier answers that it calls.

A reference stands in for an earlier answer that is wrong. But the later one was written to suit the student's own
version, which may have returned a list, say. So if it fails, the references are tried in other right forms too.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mode
from typing import Any

import numpy as np

from mlcourse.checking.call.result_forms import FORMS
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.trials.cases import Case, cases_of
from mlcourse.checking.trials.trial import Caller, Trial, ask, strings, try_cases
from mlcourse.checking.values.plain import encode
from mlcourse.text import listed

HELPER_PATIENCE = 0.08  # the share of the usual time that a call gets, once another has hung


@dataclass(frozen=True)
class StandIns:
    references: dict[str, Callable] = field(default_factory=dict)
    forms: dict[str, str] = field(default_factory=dict)  # for any that give their results in another form

    def trial(self, exercise: Exercise, cases: Sequence[Case], caller: Caller, patience: float) -> Trial:
        return try_cases(exercise, cases, caller, self.references, forms=self.forms, patience=patience)

    def looking_into(self, exercise: Exercise, caller: Caller) -> Callable[[dict], dict]:
        """A way to ask about the answer's own code, as it was tried."""
        common = {"forms": self.forms, "leave": [helper.name for helper in exercise.builds_on]}
        return lambda request: ask(caller, request | common, self.references)


@dataclass(frozen=True)
class Helpers:
    """The earlier exercises that an answer uses, and that may be to blame."""

    broken: tuple[Exercise, ...] = ()
    loose: tuple[Exercise, ...] = ()  # right, but as a list where an array was asked for, or the like
    hung: bool = False

    def ways_to_stand_in(self) -> Iterator[StandIns]:
        """The plainest first."""
        exact = {helper.name: helper.reference for helper in self.broken}
        if exact:
            yield StandIns(exact)
        if self.loose:
            yield StandIns(exact | {helper.name: helper.reference for helper in self.loose})
        for name, form in FORMS.items():
            if forms := {helper.name: name for helper in self.broken if _is_also_right(form, helper)}:
                yield StandIns(exact, forms)

    def notes(self, exercise: Exercise, stand_ins: StandIns) -> tuple[str, ...]:
        checked = f"we checked `{exercise.name}` with the course's"
        notes = [
            f"Your `{helper.name}` gives the right numbers, but not in the form that its text describes, so "
            f"{checked} instead."
            for helper in self.loose
            if helper.name in stand_ins.references
        ]
        if self.broken:
            names = listed([f"`{helper.name}`" for helper in self.broken])
            notes.append(
                f"This uses your {names}, which {'does' if len(self.broken) == 1 else 'do'} not pass yet. So that "
                f"one slip does not cost you twice, {checked} {names} instead."
            )
        return tuple(notes)


def examine_helpers(exercise: Exercise, caller: Caller, secret: int | None, hung: bool) -> Helpers:
    reached = strings(ask(caller, {"ask": "names"}).get("names"))
    broken: list[Exercise] = []
    loose: list[Exercise] = []
    for helper in exercise.builds_on:
        if helper.name in reached:
            stand_ins = {earlier.name: earlier.reference for earlier in broken}
            patience = HELPER_PATIENCE if hung else 1
            trial = try_cases(
                helper, cases_of(helper, secret), caller, stand_ins, helper=helper.name, patience=patience
            )
            hung = hung or trial.hung
            if not trial.passed:
                broken.append(helper)
            elif looseness(trial):
                loose.append(helper)
    return Helpers(tuple(broken), tuple(loose), hung)


def looseness(trial: Trial) -> str:
    """Advice for an answer that passed, if its results are of a type that could trip up the code that calls it."""
    return mode(_looseness(one.result, one.case.expected) for one in trial.outcomes)


def _looseness(result: Any, expected: Any) -> str:
    if isinstance(expected, tuple) and isinstance(result, tuple | list):
        return next(filter(None, map(_looseness, result, expected)), "")
    if isinstance(expected, np.ndarray) and expected.size and not isinstance(result, np.ndarray):
        return "You return a list. Code that calls this will expect an array, which `np.array(...)` makes."
    if _kind(expected) == "i" and _kind(result) == "f":
        return "You return floats, such as 1.0, where other code may need integers. Try `dtype=int`."
    return ""


def _kind(value: Any) -> str:
    return np.asarray(value).dtype.kind if isinstance(value, np.ndarray | int | float) else ""


def _is_also_right(form: Callable, helper: Exercise) -> bool:
    """Whether results in this form are a real change, and one that the helper's own check accepts."""
    cases = cases_of(helper, None)
    changes = any(encode(form(case.expected)) != case.encoded_expected for case in cases)
    return changes and all(case.accepts(form(case.expected)) for case in cases)

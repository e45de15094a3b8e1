"""Deciding whether an answer passes. No student code runs here: a caller does that, perhaps in a sandbox.

An answer is not blamed for the earlier answers that it calls: a reference stands in for one that is wrong. The later
one was written to suit the student's own version, so if it fails, the references are tried in other right forms too.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import mode
from typing import Any

import numpy as np

from mlcourse.checking.calling import FORMS
from mlcourse.checking.cases import Case, cases_of, spare_cases, tiny_cases
from mlcourse.checking.diagnosing import borrowing, diagnose, is_stub, simplest_failure
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.plain import encode, show
from mlcourse.checking.question import Question, judge_question
from mlcourse.checking.report import Report
from mlcourse.checking.trial import Caller, Stopped, Trial, ask, strings, try_cases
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


__all__ = ["Stopped", "judge"]

BY_HAND = 14  # the effort of a case that needs no shrinking

# Once one call has hung, later ones get only a share of the time, so the whole check still ends soon.
SECOND_PATIENCE = 0.3

UNSEEN = (
    "Your function is right on every input that we can show you, but not on all of those that are kept for marking. "
    "They are of the same kind, so look for something that it takes for granted about its arguments."
)
CARRIES_ON = (
    "Your function carries on to its limit, long after the result has stopped changing. That will be slow on real "
    "data, so test for it, and stop early."
)


def judge(
    exercise: Exercise | Question, caller: Caller, *, secret: int | None = None, leads: bool = True
) -> Report:
    """Judge the answer that `caller` reaches. A `secret` adds cases that students have not seen.

    Without `leads` the verdict is the same, but no more calls are spent on explaining a failure.
    """
    if isinstance(exercise, Question):
        return judge_question(exercise, ask(caller, {"ask": "value"}))
    with np.errstate(all="ignore"):  # A result may hold any number at all.
        return _judge_function(exercise, caller, secret, leads)


def _judge_function(exercise: Exercise, caller: Caller, secret: int | None, leads: bool) -> Report:
    public = cases_of(exercise, None)
    # Asking the first again shows up a function that remembers earlier calls.
    cases = (*public, public[0], *cases_of(exercise, secret)[len(public) :])
    trial = try_cases(exercise, cases, caller, {})
    if is_stub(trial):
        advice = "Write your function in place of `raise NotImplementedError`, run its cell, and check again."
        return Report(exercise.name, "not_attempted", (advice,))

    helpers, stand_ins = Helpers(), StandIns()
    if not trial.passed and exercise.builds_on:
        helpers = examine_helpers(exercise, caller, secret, trial.hung)
        trial, stand_ins = _best_with_stand_ins(exercise, cases, caller, helpers, trial)

    if trial.passed:
        findings = [f"Right on all {len(cases) - 1} inputs that we tried.", looseness(trial)]
        findings += _advice(exercise, stand_ins, caller) if leads else []
        report = Report(exercise.name, "passed", tuple(filter(None, findings)))
    else:
        report = _failure(exercise, trial, stand_ins, caller if leads else None)
    return replace(report, notes=helpers.notes(exercise, stand_ins), carried=tuple(stand_ins.references))


def _failure(exercise: Exercise, trial: Trial, stand_ins: StandIns, caller: Caller | None) -> Report:
    """Explain a failure. The secret cases never reach the diagnosis, so no card can give one away."""
    if trial.outcomes and (borrowed := trial.outcomes[-1].borrowed):
        return borrowing(exercise, borrowed)
    seen = replace(trial, outcomes=trial.outcomes[: len(cases_of(exercise, None)) + 1])
    if seen.passed:
        if caller:
            spare = stand_ins.trial(exercise, spare_cases(exercise), caller, SECOND_PATIENCE)
            seen = Trial(seen.outcomes + spare.outcomes)
        if seen.passed:
            return Report(exercise.name, "failed", (UNSEEN,))
    if caller is None:
        return diagnose(exercise, seen, Trial(), lambda request: {})
    return diagnose(
        exercise, seen, _smaller(exercise, seen, caller, stand_ins), stand_ins.looking_into(exercise, caller)
    )


def _advice(exercise: Exercise, stand_ins: StandIns, caller: Caller) -> Iterator[str]:
    """Say how an answer that has earned its marks could be better."""
    if exercise.stops_early_on:
        request = {"ask": "run", "case": [encode(argument) for argument in exercise.stops_early_on]}
        if stand_ins.looking_into(exercise, caller)(request).get("unfinished") is True:
            yield CARRIES_ON
    for where, arguments in exercise.cautions.items():
        trial = stand_ins.trial(exercise, [Case(exercise, arguments)], caller, HELPER_PATIENCE)
        if trial.outcomes and not trial.passed and not trial.hung:
            call = " ".join(f"{exercise.name}({', '.join(map(show, arguments))})".split())
            yield f"This costs no marks, but your function goes wrong where {where}, as in `{call}`."


def _best_with_stand_ins(
    exercise: Exercise, cases: Sequence[Case], caller: Caller, helpers: Helpers, alone: Trial
) -> tuple[Trial, StandIns]:
    """The trial that goes best for the student, and what stood in. A broken helper is never left in place."""
    tried: list[tuple[Trial, StandIns]] = [] if helpers.broken else [(alone, StandIns())]
    for stand_ins in helpers.ways_to_stand_in():
        patience = SECOND_PATIENCE if helpers.hung else 1
        trial = stand_ins.trial(exercise, cases, caller, patience)
        tried.append((trial, stand_ins))
        if trial.passed or trial.hung or trial.stopped:
            break
    return max(tried, key=lambda pair: (pair[0].passed, sum(one.passed for one in pair[0].outcomes)))


def _smaller(exercise: Exercise, trial: Trial, caller: Caller, stand_ins: StandIns) -> Trial:
    """A trial on tiny cases, if the failures so far are too big to work by hand."""
    if trial.stopped or trial.hung or len(trial.outcomes) < 2:
        return Trial()
    shown = simplest_failure(trial.outcomes).case
    if shown.effort <= BY_HAND or trial.outcomes[-1].error.get("kind") == "memory":
        return Trial()
    cases = [case for case in tiny_cases(exercise) if case.effort < shown.effort]
    return stand_ins.trial(exercise, cases, caller, HELPER_PATIENCE) if cases else Trial()

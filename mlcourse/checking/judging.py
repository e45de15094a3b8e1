"""Deciding whether an answer passes. No student code runs here: a caller does that, perhaps in a sandbox."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .cases import cases_of, tiny_cases
from .diagnosing import diagnose, is_stub, simplest_failure
from .exercise import Exercise
from .question import Question, judge_question
from .report import Report, listed
from .trial import Caller, Stopped, Trial, ask, strings, try_cases

__all__ = ["Stopped", "judge"]

BY_HAND = 14  # the effort of a case that needs no shrinking

# Once one call has hung, later ones get only a share of the time, so the whole check still ends soon.
HELPER_PATIENCE = 0.08
SECOND_PATIENCE = 0.3


def judge(exercise: Exercise | Question, caller: Caller, *, secret: int | None = None) -> Report:
    """Judge the answer that `caller` reaches. A `secret` adds cases that students have not seen."""
    if isinstance(exercise, Question):
        return judge_question(exercise, ask(caller, {"ask": "value"}))
    with np.errstate(all="ignore"):  # A result may hold any number at all.
        return _judge_function(exercise, caller, secret)


def _judge_function(exercise: Exercise, caller: Caller, secret: int | None) -> Report:
    cases = cases_of(exercise, secret)
    cases += cases[:1]  # Asking again shows up a function that remembers earlier calls.
    trial = try_cases(exercise, cases, caller, {})
    if is_stub(trial):
        advice = "Write your function in place of `raise NotImplementedError`, run its cell, and check again."
        return Report(exercise.name, "not_attempted", (advice,))

    stand_ins: dict[str, Callable] = {}
    if not trial.passed and exercise.builds_on:
        stand_ins, hung = _broken_helpers(exercise, caller, secret, trial.hung)
        if stand_ins:
            trial = try_cases(exercise, cases, caller, stand_ins, patience=SECOND_PATIENCE if hung else 1)

    if trial.passed:
        report = Report(exercise.name, "passed", (f"Right on all {len(cases) - 1} inputs that we tried.",))
    else:
        habits = ask(caller, {"ask": "habits"}) if trial.outcomes else {}
        report = diagnose(exercise, trial, _smaller(exercise, trial, caller, stand_ins), habits)
    if not stand_ins:
        return report
    names = listed([f"`{name}`" for name in stand_ins])
    note = (
        f"This uses your {names}, which {'does' if len(stand_ins) == 1 else 'do'} not pass yet. So that one "
        f"slip does not cost you twice, we checked `{exercise.name}` with the course's {names} instead."
    )
    return replace(report, notes=(*report.notes, note), carried=tuple(stand_ins))


def _broken_helpers(
    exercise: Exercise, caller: Caller, secret: int | None, hung: bool
) -> tuple[dict[str, Callable], bool]:
    """References to stand in for the earlier exercises that the answer uses and that fail; and whether any hung."""
    reached = strings(ask(caller, {"ask": "names"}).get("names"))
    stand_ins: dict[str, Callable] = {}
    for helper in exercise.builds_on:
        if helper.name in reached:
            patience = HELPER_PATIENCE if hung else 1
            cases = cases_of(helper, secret)
            trial = try_cases(helper, cases, caller, dict(stand_ins), helper=helper.name, patience=patience)
            hung = hung or trial.hung
            if not trial.passed:
                stand_ins[helper.name] = helper.reference
    return stand_ins, hung


def _smaller(exercise: Exercise, trial: Trial, caller: Caller, stand_ins: dict[str, Callable]) -> Trial:
    """A trial on tiny cases, if the failures so far are too big to work by hand."""
    if trial.stopped or trial.hung or len(trial.outcomes) < 2 or trial.outcomes[-1].borrowed:
        return Trial()
    shown = simplest_failure(trial.outcomes).case
    if shown.effort <= BY_HAND or trial.outcomes[-1].error.get("kind") == "memory":
        return Trial()
    cases = [case for case in tiny_cases(exercise) if case.effort < shown.effort]
    return try_cases(exercise, cases, caller, stand_ins, patience=HELPER_PATIENCE) if cases else Trial()

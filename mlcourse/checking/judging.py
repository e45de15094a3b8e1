"""Deciding whether an answer passes. No student code runs here: a caller does that, perhaps in a sandbox."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlcourse.checking.exercise import Exercise
from mlcourse.checking.explain.diagnosing import diagnose, is_stub, simplest_failure
from mlcourse.checking.question import Question, judge_question
from mlcourse.checking.report import Report
from mlcourse.checking.trials.cases import Case, cases_of, tiny_cases
from mlcourse.checking.trials.stand_ins import HELPER_PATIENCE, Helpers, StandIns, examine_helpers, looseness
from mlcourse.checking.trials.trial import Caller, Stopped, Trial, ask, try_cases
from mlcourse.checking.values.plain import encode

__all__ = ["Stopped", "judge"]

BY_HAND = 14  # the effort of a case that needs no shrinking

# Once one call has hung, later ones get only a share of the time, so the whole check still ends soon.
SECOND_PATIENCE = 0.3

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
    cases = cases_of(exercise, secret)
    cases += cases[:1]  # Asking again shows up a function that remembers earlier calls.
    trial = try_cases(exercise, cases, caller, {})
    if is_stub(trial):
        advice = "Write your function in place of `raise NotImplementedError`, run its cell, and check again."
        return Report(exercise.name, "not_attempted", (advice,))

    helpers, stand_ins = Helpers(), StandIns()
    if not trial.passed and exercise.builds_on:
        helpers = examine_helpers(exercise, caller, secret, trial.hung)
        trial, stand_ins = _best_with_stand_ins(exercise, cases, caller, helpers, trial)

    if trial.passed:
        findings: tuple[str, ...] = (f"Right on all {len(cases) - 1} inputs that we tried.", looseness(trial))
        findings += (CARRIES_ON,) if leads and _carries_on(exercise, stand_ins, caller) else ()
        report = Report(exercise.name, "passed", tuple(filter(None, findings)))
    elif not leads:
        report = diagnose(exercise, trial, Trial(), lambda request: {})
    else:
        smaller = _smaller(exercise, trial, caller, stand_ins)
        report = diagnose(exercise, trial, smaller, stand_ins.looking_into(exercise, caller))
    return replace(report, notes=helpers.notes(exercise, stand_ins), carried=tuple(stand_ins.references))


def _carries_on(exercise: Exercise, stand_ins: StandIns, caller: Caller) -> bool:
    if exercise.stops_early_on is None:
        return False
    request = {"ask": "length", "case": [encode(argument) for argument in exercise.stops_early_on]}
    return stand_ins.looking_into(exercise, caller)(request).get("long") is True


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
    if trial.stopped or trial.hung or len(trial.outcomes) < 2 or trial.outcomes[-1].borrowed:
        return Trial()
    shown = simplest_failure(trial.outcomes).case
    if shown.effort <= BY_HAND or trial.outcomes[-1].error.get("kind") == "memory":
        return Trial()
    cases = [case for case in tiny_cases(exercise) if case.effort < shown.effort]
    return stand_ins.trial(exercise, cases, caller, HELPER_PATIENCE) if cases else Trial()

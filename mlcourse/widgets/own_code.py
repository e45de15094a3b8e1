"""Running an algorithm's steps with the learner's own functions, and finding where they part from ours."""

import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlcourse.algorithms.inputs import result_of
from mlcourse.checking.cases import Case
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.plain import as_numbers, close, decode, encode
from mlcourse.checking.quiet import AskedForInput, no_figures, quiet
from mlcourse.checking.watching import OutOfTime, Stopwatch, Watch
from mlcourse.content import find
from mlcourse.plots.look import number, vector
from mlcourse.text import listed

SECONDS_FOR_A_CALL = 2.0
SECONDS_FOR_A_RUN = 4.0


class Call(Case):
    """One call that a run makes, as a case of its exercise. It is sent nowhere, so it may be of any size."""

    def __init__(self, exercise: Exercise, arguments: tuple) -> None:
        self.exercise, self.arguments = exercise, list(arguments)
        self.expected = exercise.reference(*arguments)

    def faults_in(self, result: np.ndarray) -> np.ndarray | None:
        """None if the check would accept this result. Otherwise, which of its values are to blame."""
        if np.array_equal(result, self.expected) or self.accepts(result):
            return None
        theirs, ours = as_numbers(self.canonical(result)), self.canonical(self.expected)
        if theirs is None or theirs.shape != result.shape:
            theirs, ours = result, self.expected
        return ~close(theirs, ours, self.slack)


@dataclass(frozen=True, eq=False)
class Parting:
    """The first call on which one of their functions and the reference disagree."""

    step: int
    name: str
    theirs: np.ndarray
    ours: np.ndarray
    differs: np.ndarray

    def __str__(self) -> str:
        if self.ours.ndim <= 1 and self.ours.size <= 4:
            detail = f"it returns {_written(self.theirs)} where the reference returns {_written(self.ours)}"
        else:
            place = tuple(np.argwhere(self.differs)[0].tolist())
            detail = (
                f"it differs in {self.differs.sum():,} of {self.ours.size:,} values. At {list(place)} it has "
                f"{_written(self.theirs[place])} where the reference has {_written(self.ours[place])}"
            )
        return f"Your {self.name} first parts from the reference at step {self.step:,}: {detail}."


class OwnCode:
    """The learner's versions of some step functions, each under its exercise's name. None stands for the reference."""

    def __init__(self, **functions: Callable | None) -> None:
        self._functions = {name: function for name, function in functions.items() if function is not None}
        for name, function in self._functions.items():
            if not callable(function):
                raise ValueError(f"{name} must be a function, without brackets after it: {name}={name}.")
        self._endless: dict[str, str] = {}  # These are not tried again, or every click would wait for them.
        self.parting: Parting | None = None
        self.problems: dict[str, str] = {}  # why each function that could not be used was left out
        self.verdict = ""
        self._faults: dict[tuple[int, str], np.ndarray] = {}
        self._steps: list[Any] = []
        self._called: list[str] = []  # their functions that this run has called, the latest last

    def wrong_at(self, step: int, *names: str) -> np.ndarray | None:
        """Which values are wrong, if one of these functions of theirs gave a wrong result at this step."""
        return next((self._faults[step, name] for name in names if (step, name) in self._faults), None)

    def wrong_by(self, step: int, name: str) -> bool:
        """Whether this function of theirs has given a wrong result at this step, or before it."""
        return any(at <= step and culprit == name for at, culprit in self._faults)

    def run(self, steps: Callable[..., Iterator[Any]]) -> list[Any]:
        """All of `steps(**functions)`, with each of their functions that works."""
        self.problems = dict(self._endless)
        while True:
            self.parting, self.verdict, self._steps, self._called = None, "", [], []
            self._faults = {}
            if not (names := [name for name in self._functions if name not in self.problems]):
                return list(steps())
            try:
                return self._run_theirs(steps, names)
            except OutOfTime:
                name = self._called[-1]
                self._endless[name] = self.problems[name] = f"Your {name} did not finish. Does its loop end?"
            except (Exception, SystemExit, AskedForInput) as error:
                if not self._called:
                    raise
                name = self._called[-1]
                self.problems[name] = _explain(error, name, self._functions[name], len(self._steps))

    def _run_theirs(self, steps: Callable[..., Iterator[Any]], names: list[str]) -> list[Any]:
        stopwatch, cut_short = Stopwatch(), ""
        notebook = getattr(self._functions[names[0]], "__globals__", {})
        with Watch("", (), ()) as watch, quiet(notebook), no_figures():
            for step in steps(**{name: self._compared(name, watch) for name in names}):
                self._steps.append(step)
                if stopwatch.seconds > SECONDS_FOR_A_RUN:
                    cut_short = f" To save you waiting, the run stops after step {len(self._steps) - 1:,}."
                    break
        used = [name for name in names if name in self._called]
        if self.parting:
            self.verdict = f"{self.parting}{cut_short}"
        elif used:
            agree = "agree" if len(used) > 1 else "agrees"
            self.verdict = (
                f"Your {listed(used)} {agree} with the reference at every step of this run.{cut_short}"
            )
            self.verdict += " A check also tries more awkward inputs."
        if unused := [name for name in names if name not in used]:
            self.verdict += f" This run does not call your {listed(unused, 'or')}."
        return self._steps

    def _compared(self, name: str, watch: Watch) -> Callable:
        """Their function, checked against the reference on the same input, so that no other gets the blame."""

        exercise = find(name)
        assert isinstance(exercise, Exercise)

        def theirs(*arguments: Any) -> Any:
            return watch.run(lambda: _as_read(self._functions[name](*arguments)), SECONDS_FOR_A_CALL)

        def compared(*arguments: Any) -> np.ndarray:
            self._called = [*(other for other in self._called if other != name), name]
            call, step = Call(exercise, arguments), len(self._steps)
            result = result_of(theirs, *arguments, name=name, shape=np.shape(call.expected))
            if (step, name) not in self._faults and (faults := call.faults_in(result)) is not None:
                self._faults[step, name] = faults
                self.parting = self.parting or Parting(step, name, result, np.asarray(call.expected), faults)
            return result

        return compared


def _as_read(result: Any) -> Any:
    """As a check reads a result, to which a set or a generator is as good as a list."""
    return result if type(result) is np.ndarray else decode(encode(result))


def _explain(error: BaseException, name: str, function: Callable, step: int) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    inside = [frame for frame in frames if frame.filename == file]
    if isinstance(error, NotImplementedError):
        helper = frames[-1].name
        if helper != getattr(function, "__name__", helper):
            return f"Your {name} calls {helper}, which is not written yet."
        return f"Your {name} is not written yet."
    if not inside and isinstance(error, ValueError):
        return f"At step {step:,}: {error}"
    line = f", on the line “{inside[-1].line}”" if inside and inside[-1].line else ""
    return f"Your {name} crashed at step {step:,}{line}. {type(error).__name__}: {str(error):.200}"


def _written(values: np.ndarray) -> str:
    return vector(values, 6) if values.ndim else number(float(values), 6)

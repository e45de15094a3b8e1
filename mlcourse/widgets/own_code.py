"""Running an algorithm's steps with the learner's own functions, and finding where they part from ours.

The checker is slow to load, so it is imported only when there is a function to judge.
"""

import traceback
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mlcourse.algorithms.inputs import checked
from mlcourse.plots.style import number, vector
from mlcourse.text import listed

SECONDS_FOR_A_CALL = 2.0
SECONDS_FOR_A_RUN = 4.0


class Parting(NamedTuple):
    """The first call on which one of their functions and the reference disagree."""

    step: int
    name: str
    detail: str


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

    def messages(self) -> list[tuple[str, str]]:
        """Return what to tell the learner, each with its kind: "problem", "parts" or "agrees"."""
        messages = [
            ("problem", f"{text.rstrip('.')}{'' if text[-1] == '?' else '.'} The reference stands in for it.")
            for text in self.problems.values()
        ]
        if self.verdict:
            messages.append(("parts" if self.parting else "agrees", self.verdict.strip()))
        return messages

    def run(self, steps: Callable[..., Iterator[Any]]) -> list[Any]:
        """All of `steps(**functions)`, with each of their functions that works."""
        self.problems = dict(self._endless)
        while True:
            self.parting, self.verdict, self._steps, self._called = None, "", [], []
            self._faults = {}
            if not (names := [name for name in self._functions if name not in self.problems]):
                return list(steps())
            from mlcourse.checking.quiet import AskedForInput
            from mlcourse.checking.watching import OutOfTime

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
        from mlcourse.checking.quiet import no_figures, quiet
        from mlcourse.checking.watching import Stopwatch, Watch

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
            step, name, detail = self.parting
            self.verdict = f"Your {name} first parts from the reference at step {step:,}: {detail}."
        elif used:
            agree = f"Your {listed(used)} {'agree' if len(used) > 1 else 'agrees'} with the reference"
            self.verdict = f"{agree} at every step of this run. A check also tries more awkward inputs."
        self.verdict += cut_short
        if unused := [name for name in names if name not in used]:
            self.verdict += f" This run does not call your {listed(unused, 'or')}."
        return self._steps

    def _compared(self, name: str, watch: Any) -> Callable:
        """Their function, checked against the reference on the same input, so that no other gets the blame."""
        from mlcourse.checking.cases import Case
        from mlcourse.checking.plain import as_numbers, close, decode, encode
        from mlcourse.content import find

        exercise: Any = find(name)

        def theirs(*arguments: Any) -> Any:
            result = self._functions[name](*arguments)
            # Read it as a check does, to which a set or a generator is as good as a list.
            return result if type(result) is np.ndarray else decode(encode(result))

        def timed(*arguments: Any) -> Any:
            return watch.run(lambda: theirs(*arguments), SECONDS_FOR_A_CALL)

        def compared(*arguments: Any) -> np.ndarray:
            self._called = [*(other for other in self._called if other != name), name]
            step, ours = len(self._steps), exercise.reference(*arguments)
            result = checked(timed, name, np.shape(ours))(*arguments)
            case = Case.__new__(Case)  # It is sent nowhere, so it is not encoded, and may be of any size.
            case.exercise, case.arguments, case.expected = exercise, list(arguments), ours
            if (step, name) in self._faults or np.array_equal(result, ours) or case.accepts(result):
                return result
            plain = as_numbers(case.canonical(result))
            alike = plain is not None and plain.shape == result.shape
            pair: tuple[Any, Any] = (plain, case.canonical(ours)) if alike else (result, ours)
            faults = self._faults[step, name] = ~close(*pair, case.slack)
            self.parting = self.parting or Parting(step, name, _difference(result, np.asarray(ours), faults))
            return result

        return compared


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


def _difference(theirs: np.ndarray, ours: np.ndarray, differs: np.ndarray) -> str:
    if ours.ndim <= 1 and ours.size <= 4:
        return f"it returns {_written(theirs)} where the reference returns {_written(ours)}"
    place = tuple(np.argwhere(differs)[0].tolist())
    values = f"it has {_written(theirs[place])} where the reference has {_written(ours[place])}"
    return f"it differs in {differs.sum():,} of {ours.size:,} values. At {list(place)} {values}"


def _written(values: np.ndarray) -> str:
    return vector(values, 6) if values.ndim else number(float(values), 6)

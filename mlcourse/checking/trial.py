"""Trying an answer on some cases through a caller, whose replies are not to be trusted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlcourse.checking.cases import RAISES, Case
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.plain import decode
from mlcourse.checking.watching import fingerprint

Caller = Callable[[dict, Mapping[str, Callable]], dict]

UNREADABLE = "Your answer upset the checker, so its results could not be read."
GARBLED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)  # from reading such a reply


class Stopped(Exception):
    """A caller raises this when the answer's process ended. The kind is time, memory, crash or output."""

    def __init__(self, kind: str, sentence: str) -> None:
        super().__init__(kind, sentence)
        self.kind, self.sentence = kind, sentence


@dataclass(frozen=True)
class Outcome:
    """What came of one call."""

    case: Case
    result: Any  # RAISES if there was an error
    right: bool  # whether the result is right, whatever else happened
    error: dict[str, str] = field(default_factory=dict)
    changed: tuple[str, ...] = ()  # the arguments that were changed
    printed: str = ""
    borrowed: str = ""

    @property
    def passed(self) -> bool:
        return self.right and not self.changed and not self.borrowed


@dataclass(frozen=True)
class Trial:
    """What came of one request."""

    outcomes: tuple[Outcome, ...] = ()
    stopped: Stopped | None = None  # why there are no outcomes
    blank: bool = False

    @property
    def passed(self) -> bool:
        return bool(self.outcomes) and all(outcome.passed for outcome in self.outcomes)

    @property
    def hung(self) -> bool:
        kinds = [self.stopped.kind] if self.stopped else [o.error.get("kind") for o in self.outcomes]
        return "time" in kinds


def ask(caller: Caller, request: dict, stand_ins: Mapping[str, Callable] | None = None) -> dict:
    """The reply to a request that decides no verdict; empty if there is no sensible one."""
    try:
        reply = caller(request, stand_ins or {})
    except Stopped:
        return {}
    return reply if isinstance(reply, dict) else {}


def strings(value: Any) -> list[str]:
    """The short strings in what should be a list of them."""
    return [item[:60] for item in value if isinstance(item, str)] if isinstance(value, list) else []


def try_cases(
    exercise: Exercise, cases: Sequence[Case], caller: Caller, stand_ins: Mapping[str, Callable], **more: Any
) -> Trial:
    code = getattr(exercise.reference, "__code__", None)
    earlier = [helper.reference for helper in exercise.builds_on]
    request = {
        "ask": "calls",
        "cases": [case.encoded for case in cases],
        "reference": fingerprint(code) if code else "",
        "forbidden": list(exercise.forbidden),
        "allowed": [*exercise.allowed, *(f"{ref.__module__}.{ref.__qualname__}" for ref in earlier)],
        **more,
    }
    try:
        reply = caller(request, stand_ins)
    except Stopped as stopped:
        return Trial(stopped=stopped)
    try:
        return _read(reply, cases, exercise)
    except GARBLED:
        return Trial(stopped=Stopped("crash", UNREADABLE))


def _read(reply: dict, cases: Sequence[Case], exercise: Exercise) -> Trial:
    if reply.get("blank"):
        return Trial(blank=True)
    if "instead" in reply:
        name, kind = exercise.name, reply["instead"][:40] + ""
        sentence = (
            f"`{name}` should be a function, but it is a value of type `{kind}`. If you have used the name "
            "for something else, run the cell that defines the function again."
        )
        return Trial(stopped=Stopped("not a function", sentence))
    outcomes = tuple(read_outcome(data, case) for data, case in zip(reply["outcomes"], cases, strict=False))
    if len(outcomes) < len(cases) and outcomes[-1].passed:
        raise ValueError("Only a failure can cut the calls short.")
    return Trial(outcomes)


def read_outcome(data: dict, case: Case) -> Outcome:
    parameters = case.exercise._parameters
    changed = tuple(parameters[min(i, len(parameters) - 1)] for i in data.get("changed", ())[:20])
    borrowed, printed = data.get("borrowed", "")[:200] + "", data.get("printed", "")[:200] + ""
    if "error" in data:
        keys = ("kind", "type", "text", "function", "line", "source", "called_from", "calling_line")
        error = {key: str(data["error"].get(key, ""))[:300] for key in keys}
        return Outcome(case, RAISES, False, error, changed, printed, borrowed)
    if data["value"] == case.encoded_expected:  # Most right answers agree to the last bit.
        return Outcome(case, case.expected, True, {}, changed, printed, borrowed)
    result = decode(data["value"])
    return Outcome(case, result, case.accepts(result), {}, changed, printed, borrowed)

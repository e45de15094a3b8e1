"""Judging the answer that a student's process is holding, from outside that process."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mlcourse import algorithms
from mlcourse.checking import Exercise, Question, Report, plain
from mlcourse.checking.calling import LOOKING_INTO
from mlcourse.checking.judging import Stopped, judge
from mlcourse.checking.report import LOOKS
from mlcourse.exam_form import Form
from mlcourse.marking.notebook.template import Unloaded
from mlcourse.marking.runner.process import StudentProcess

Task = Exercise | Question | Form | Unloaded


@dataclass(frozen=True)
class Verdict:
    report: Report
    raised: bool = False  # whether a call ended in an error, or was stopped
    stopped: str = ""  # why, if that is why it failed
    reply: Any = None  # to the first request, if it did not pass

    @property
    def value(self) -> Any:
        """This is the wrong answer to a question, or None."""
        with suppress(KeyError, TypeError, ValueError):
            return plain.decode(self.reply["value"])

    @property
    def passed(self) -> bool:
        return self.report.status == "passed"

    @property
    def attempted(self) -> bool:
        return self.report.status != "not_attempted"


def suits(task: Task, about: Any) -> bool:
    """Return whether what the process says it is holding could be an answer to the task."""
    kinds = ("function",) if isinstance(task, Exercise) else ("function", "value")
    return isinstance(about, dict) and about.get("kind") in kinds


def examine(
    task: Task, process: StudentProcess, restore: Callable[[], object], secret: int | None, *, leads: bool
) -> Verdict:
    """Judge the answer. `restore` gets a new process holding the same one, after a process has been stopped."""
    stops: list[str] = []
    replies: list[Any] = []
    can_look = True

    def send(order: dict[str, Any], stand_ins: Mapping[str, Callable[..., Any]]) -> Any:
        if not process.running:
            restore()
        return process.ask(order, process.limits.seconds, stand_ins)

    def ask(order: dict[str, Any], stand_ins: Mapping[str, Callable[..., Any]]) -> Any:
        try:
            replies.append(send(order, stand_ins))
        except Stopped as stopped:
            stops.append(stopped.sentence)
            raise
        return replies[-1]

    def caller(request: dict[str, Any], stand_ins: Mapping[str, Callable[..., Any]]) -> Any:
        nonlocal can_look
        places = {name: _place(function) for name, function in stand_ins.items()}
        order = {"do": "call", "request": request, "stand_ins": places}
        if request["ask"] not in LOOKING_INTO:
            return ask(order, stand_ins)
        try:
            return send(order, stand_ins) if can_look else {}
        except Stopped:  # That costs the lead, and must not count against the answer.
            can_look = False
            return {}

    if isinstance(task, Unloaded):
        report = _judged_inside(task, ask, secret)
    elif isinstance(task, Form):
        report = task.judge(caller)
    else:
        report = judge(task, caller, secret=secret, leads=leads)
    if report.status == "passed":
        return Verdict(report)
    process.close_if_bloated()
    # A helper that was stopped is not why this failed.
    stopped = next((sentence for sentence in stops if sentence in report.findings), "")
    reply = replies[0] if replies else None
    return Verdict(report, bool(stops) or _has_an_error(reply), stopped, reply)


def _judged_inside(task: Unloaded, ask: Callable[..., Any], secret: int | None) -> Report:
    try:
        request = {"ask": "verdict", "exercise": task.expression, "secret": secret}
        reply = ask({"do": "call", "request": request, "stand_ins": {}}, {})
    except Stopped as stopped:
        return Report(task.name, "failed", (stopped.sentence,))
    match reply:
        case {"status": str(status), "text": str(text)} if status in LOOKS:
            return Report(task.name, status, (text,), reply.get("mistake"))
    return Report(task.name, "failed")


def _has_an_error(reply: Any) -> bool:
    match reply:
        case {"outcomes": list(outcomes)}:
            errors = [one["error"] for one in outcomes if isinstance(one, dict) and "error" in one]
            return any(not isinstance(error, dict) or error.get("kind") != "stub" for error in errors)
    return False


def _place(reference: Callable[..., Any]) -> list[str] | None:
    """Return where the student's process can import a built-in reference. Any other is called from out here."""
    module = getattr(reference, "__module__", "") or ""
    return [module, reference.__name__] if module.startswith(f"{algorithms.__name__}.") else None

"""Running a student's answer on given inputs. Requests and replies are plain JSON, and hold no expected value.

{"ask": "value"}                  -> {"value": ...} or {"blank": true}
{"ask": "names"}                  -> {"names": the global names that the answer reads}
{"ask": "code_facts"}             -> see `reading.code_facts`
{"ask": "calls", "cases": [...]}  -> {"outcomes": one per case, up to the first that is fatal}, or {"instead": ...}
{"ask": "text"}, {"ask": "edits"} -> see `leads.mutant_runner`
{"ask": "run"}                    -> see `watching.trace`

A request with a "helper" is about the student's function of that name, as the answer sees it. Its "forms"
name the form in which a stand-in gives its results. The functions named in "leave" are earlier answers, which have
checks of their own and are not to be looked into.
"""

import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import CellType, CodeType
from typing import Any

import numpy as np

from mlcourse.checking import reading
from mlcourse.checking.leads import mutant_runner
from mlcourse.checking.leads.definitions import has_an_answer
from mlcourse.checking.plain import decode, encode, snapshot
from mlcourse.checking.quiet import AskedForInput, Printed, no_figures, quiet, replaced
from mlcourse.checking.watching import Watch, trace


def as_lists(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(as_lists, result))
    return result.tolist() if hasattr(result, "tolist") else result


def other_way_round(result: Any) -> Any:
    return result[::-1] if isinstance(result, tuple) else result


FORMS: dict[str, Callable[[Any], Any]] = {"lists": as_lists, "reversed": other_way_round}


def giving(form: str | None, function: Callable) -> Callable:
    """The function, with its results in the named form."""
    if form is None:
        return function
    return lambda *arguments, **keywords: FORMS[form](function(*arguments, **keywords))


SECONDS = 2.5  # of work, for one call
MAX_SECONDS = 120  # that a slow answer can earn
SMALL = 15  # rows
LOOKING_INTO = {"text": mutant_runner.text, "edits": mutant_runner.try_edits, "run": trace}


def perform(
    answer: object,
    request: dict,
    stand_ins: Mapping[str, Callable],
    *,
    seconds: float | None = SECONDS,
    before_call: Callable[[float], None] | None = None,
) -> dict:
    """Carry out one request, with `stand_ins` in place of the student's functions of those names.

    A grader that keeps time from outside gives `seconds=None`, and restarts its clock in `before_call`, which is
    told how many seconds the answer has earned for that call.
    """
    notebook, cells = reading.notebook_of(answer), reading.closure_of(answer)
    if name := request.get("helper"):
        answer = cells[name].cell_contents if name in cells else notebook.get(name)
    with quiet(notebook) as printed:
        if request["ask"] in ("calls", *LOOKING_INTO):
            forms = request.get("forms", {})
            stand_ins = {name: giving(forms.get(name), function) for name, function in stand_ins.items()}
            with replaced(notebook, stand_ins), _enclosed(cells, stand_ins):
                if request["ask"] == "calls":
                    return _call_each(answer, request, printed, seconds, before_call)
                return _look_into(answer, request)
        if answer is ...:
            return {"blank": True}
        try:
            if request["ask"] == "names":
                return {"names": sorted(reading.names_reached(answer))}
            return reading.code_facts(answer) if request["ask"] == "code_facts" else {"value": encode(answer)}
        except Exception:  # Even looking at an odd object can run its code.
            return {}


def _look_into(answer: object, request: dict) -> dict:
    try:
        with no_figures():
            return LOOKING_INTO[request["ask"]](answer, request)
    except Exception:  # Code that is too odd to look into still gets its verdict.
        return {}


@contextmanager
def _enclosed(cells: dict[str, CellType], stand_ins: Mapping[str, Callable]) -> Iterator[None]:
    """`replaced`, for an answer that was defined inside another function."""
    before = {name: cells[name].cell_contents for name in stand_ins if name in cells}
    for name in before:
        cells[name].cell_contents = stand_ins[name]
    try:
        yield
    finally:
        for name, value in before.items():
            cells[name].cell_contents = value


def _call_each(
    answer: Any, request: dict, printed: Printed, seconds: float | None, before_call: Callable | None
) -> dict:
    if answer is ...:
        return {"blank": True}
    if not callable(answer):
        return {"instead": type(answer).__name__}
    outcomes, spent, latest, latest_rows = [], 0.0, 0.0, SMALL
    with Watch(request["reference"], request["forbidden"], request["allowed"]) as watch:
        for case in request["cases"]:
            arguments = decode(case)
            rows = max(
                (max(np.shape(a), default=0) for a in arguments if isinstance(a, np.ndarray)), default=0
            )
            # An answer that has been slow but has finished so far earns longer, as if its time grew like n³.
            earned = min(max(2 * spent, latest * (rows / latest_rows) ** 3), MAX_SECONDS)
            limit = seconds and max(seconds * request.get("patience", 1), earned)
            if before_call:
                before_call(earned)
            outcomes.append(outcome := _call(answer, arguments, watch, limit))
            latest, latest_rows = watch.stopwatch.seconds, max(rows, SMALL)
            spent += latest
            if (text := printed.take()) and outcome.get("value", 0) is None:
                outcome["printed"] = text
            if watch.borrowed:
                outcome["borrowed"] = watch.borrowed
            if watch.borrowed or outcome.get("error", {}).get("kind") in ("time", "memory"):
                break
    return {"outcomes": outcomes}


def _call(answer: Callable, arguments: list, watch: Watch, seconds: float | None) -> dict:
    before = [snapshot(argument) for argument in arguments]
    outcome: dict[str, Any]
    with no_figures():
        try:
            outcome = {"value": watch.run(lambda: encode(answer(*arguments)), seconds)}
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and seconds is not None:
                raise  # Someone has pressed the stop button.
            outcome = {"error": _describe(error, answer)}
    if watch.stopped_at:
        return {"error": {"kind": "time", **_where(watch.stopped_at)}}
    if changed := [i for i, argument in enumerate(arguments) if snapshot(argument) != before[i]]:
        outcome["changed"] = changed
    return outcome


def _describe(error: BaseException, answer: Callable) -> dict:
    places = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place in places if not reading.is_library(place[0])]
    function = reading.function_in(answer)
    kinds = {AskedForInput: "input", SystemExit: "exit", MemoryError: "memory", RecursionError: "recursion"}
    kind = next((kind for sort, kind in kinds.items() if isinstance(error, sort)), "exception")
    if isinstance(error, NotImplementedError) and function and places[-1][0] is function.__code__:
        kind = "stub_left_in" if has_an_answer(function, places[-1][1]) else "stub"
    try:
        text = str(error)[:300]
    except Exception:
        text = ""
    name = next(sort.__name__ for sort in type(error).__mro__ if not sort.__name__.startswith("_"))
    return {"kind": kind, "type": name, "text": text, **(_where(theirs) if theirs else {})}


def _where(places: list[tuple[CodeType, int]]) -> dict:
    """The innermost line. If that is in a helper, the fault may well be in the line that called it."""
    outermost, innermost = _place(*places[0]), _place(*places[-1])
    if outermost["function"] == innermost["function"]:
        return innermost
    return innermost | {"called_from": outermost["source"], "calling_line": outermost["line"]}


def _place(code: CodeType, line: int | None) -> dict:
    cell, function = reading.cell_of(code), code.co_qualname.split(".<locals>")[0]
    number = line + cell.hidden if line else 0
    return {"function": function, "line": number, "source": cell.line(line or 0).strip()[:200]}

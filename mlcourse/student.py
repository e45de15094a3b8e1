"""What a student calls from a notebook."""

import sys
from functools import partial
from typing import Any

from mlcourse.checking import Exercise, Question, Report
from mlcourse.checking.call.calling import perform
from mlcourse.checking.judging import judge
from mlcourse.checking.report import LOOKS, card, marked_up, paragraphs
from mlcourse.exercises import LABS, UnknownName, find, find_lab
from mlcourse.words import listed

__all__ = ["check", "assess", "hint", "progress", "ready"]

BLUE = "#3b82d6"

# What has happened since Python started.
_statuses: dict[Exercise | Question, str] = {}  # the latest check comes last
_hints_given: dict[Exercise | Question, int] = {}


class NotPassed(AssertionError):
    """Raised by `check`, so that nbgrader withholds the marks. The card has already said why."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def assess(exercise: str | Exercise | Question, answer: Any) -> Report:
    """Judge an answer, and return the report without showing it."""
    return judge(_task(exercise), partial(perform, answer))


def check(exercise: str | Exercise | Question, answer: Any) -> None:
    """Judge an answer and show the report. Raises an AssertionError unless it passed."""
    __tracebackhide__ = True
    task = _task(exercise)
    report = assess(task, answer)
    _statuses.pop(task, None)
    _statuses[task] = report.status
    _show(report.message, report.html)
    if report.status != "passed":
        nudge = f' For a nudge, run hint("{task.name}").' if task.hints and isinstance(exercise, str) else ""
        _spare_the_traceback()
        raise NotPassed(f"{task.name} has not passed yet.{nudge}")


def hint(exercise: str | Exercise | Question) -> None:
    """Show the next hint. After the last, they start again."""
    task = _task(exercise)
    if task.hints:
        number = _hints_given[task] = _hints_given.get(task, 0) % len(task.hints) + 1
        title, text = f"Hint {number} of {len(task.hints)} for `{task.name}`", task.hints[number - 1]
    else:
        title, text = f"No hints for `{task.name}`", "Have a go: the check will say what it can."
    _show(f"{title}\n\n{text}", card("?", title, paragraphs([text]), BLUE))


def progress(lab: str | int | None = None) -> None:
    """Show how the latest check of each answer went, in the given lab or the one last checked."""
    labs = [stem for task in _statuses for stem in LABS if task in LABS[stem]]
    if lab is not None or labs:
        stem = labs[-1] if lab is None else _without_traceback(find_lab, lab)
        tasks = list(LABS[stem])
    else:
        stem, tasks = "Your checks", list(_statuses)
    if not tasks:
        title, text = "Nothing checked yet", "Run the check cells, then run this again."
        _show(f"{title}. {text}", card("○", title, paragraphs([text]), BLUE))
        return
    unchecked = ("–", "not checked yet", LOOKS["not_attempted"][2])
    looks = [(task.name, *LOOKS.get(_statuses.get(task, ""), unchecked)) for task in tasks]
    passed = sum(_statuses.get(task) == "passed" for task in tasks)
    title = f"{stem}: {passed} of {len(tasks)} passed"
    rows = "".join(
        f'<div style="margin-top:3px"><span style="color:{colour};display:inline-block;width:22px">{sign}</span>'
        f"{marked_up(f'`{name}` {words}')}</div>"
        for name, sign, words, colour in looks
    )
    sign, colour = ("✓", LOOKS["passed"][2]) if passed == len(tasks) else ("…", BLUE)
    text = "\n".join([title, *(f"    {name}: {words}" for name, _, words, _ in looks)])
    _show(text, card(sign, title, rows, colour))


def ready(**answers: Any) -> bool:
    """Whether each answer works as it stands. If not, show one line that says which to finish first."""
    reports = [assess(name, answer) for name, answer in answers.items()]
    waiting = [
        name for r in reports for name in ((*r.carried,) if r.status == "passed" else (*r.carried, r.name))
    ]
    if names := [f"`{name}`" for name in dict.fromkeys(waiting)]:
        when = "that passes" if len(names) == 1 else "those pass"
        line = f"This cell uses your {listed(names)}. Run it again once {when}."
        if any(report.carried for report in reports):  # A helper may have passed, but as a list, say.
            line += " If a check has already passed with some advice, follow that advice."
        _show(line, paragraphs([line]))
    return not waiting


def _task(exercise: Any) -> Exercise | Question:
    if isinstance(exercise, Exercise | Question):
        return exercise
    name = getattr(exercise, "__name__", exercise)  # `hint(assign)` is clear enough.
    return _without_traceback(find, name)


def _without_traceback(look_up: Any, name: Any) -> Any:
    try:
        return look_up(name)
    except UnknownName:
        _spare_the_traceback()
        raise


def _shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _show(text: str, html: str) -> None:
    if _shell():
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # A Windows pipe has no η.
        print(text.encode(encoding, "replace").decode(encoding), end="\n\n")


def _spare_the_traceback() -> None:
    """Let a script end with the one line that a notebook would show."""

    def briefly(kind: type[BaseException], error: BaseException, trace: Any) -> None:
        if isinstance(error, NotPassed | UnknownName):
            print(error, file=sys.stderr)
        else:
            sys.__excepthook__(kind, error, trace)

    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = briefly

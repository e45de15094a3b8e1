"""What a student calls from a notebook."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mlcourse import catalogue, manifest
from mlcourse.cell_transformer import CellTransformer
from mlcourse.checking import Exercise, Question, Report
from mlcourse.checking.calling import perform
from mlcourse.checking.dice import generator_for
from mlcourse.checking.judging import judge
from mlcourse.checking.report import LOOKS, card, marked_up, paragraphs
from mlcourse.content import EXTRAS, LABS
from mlcourse.content.twist import DrawnTwist
from mlcourse.errors import InputError, UnknownName, plain_errors
from mlcourse.exam_form import WORDS, Form
from mlcourse.labs import lab_called
from mlcourse.manifest import Adaptation, has_its_answer, with_key
from mlcourse.saved_notebook import Saved, read_saved, running_notebook
from mlcourse.text import counted, listed

__all__ = ["check", "assess", "hint", "progress", "ready", "set_lab", "twist"]

BLUE, GREY = "#3b82d6", LOOKS["not_attempted"][2]

# What has happened since Python started.
_adaptation = Adaptation()
_statuses: dict[str, str] = {}  # the latest check comes last
_hints_given: dict[Exercise | Question | Form, int] = {}


class NotPassed(AssertionError):
    """Raised by `check`, so that nbgrader withholds the marks. The card has already said why."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def assess(exercise: str | Exercise | Question | DrawnTwist, answer: Any) -> Report:
    """Judge an answer, and return the report without showing it."""
    task, caller = _task(exercise, answer), partial(perform, answer)
    return task.judge(caller) if isinstance(task, Form) else judge(task, caller)


def check(exercise: str | Exercise | Question | DrawnTwist, answer: Any) -> None:
    """Judge an answer and show the report. Raises an AssertionError unless it passed."""
    __tracebackhide__ = True
    task = _task(exercise, answer)
    report = assess(exercise, answer)
    _statuses.pop(task.name, None)
    _statuses[task.name] = report.status
    _show(report.message, report.html)
    if report.status != "passed":
        nudge = f' For a nudge, run hint("{task.name}").' if task.hints and isinstance(exercise, str) else ""
        _spare_the_traceback()
        raise NotPassed(
            f"{task.name} {'needs another look' if isinstance(task, Form) else 'has not passed yet'}.{nudge}"
        )


def hint(exercise: str | Exercise | Question | DrawnTwist) -> None:
    """Show the next hint. After the last, they start again."""
    task = _task(exercise)
    if task.hints:
        number = _hints_given[task] = _hints_given.get(task, 0) % len(task.hints) + 1
        title, text = f"Hint {number} of {len(task.hints)} for `{task.name}`", task.hints[number - 1]
    else:
        title, text = f"No hints for `{task.name}`", "Have a go: the check will say what it can."
    _show(f"{title}\n\n{text}", card("?", title, paragraphs([text]), BLUE))


def progress(lab: str | int | None = None) -> None:
    """Show how each answer stands, in the given lab or this one. After a restart it goes by the saved notebook."""
    running = running_notebook()
    stem, names = _lab_and_checks(lab, running)
    if not names:
        title, text = "Nothing checked yet", "Run the check cells, then run this again."
        _show(f"{title}. {text}", card("○", title, paragraphs([text]), BLUE))
        return
    saved = (
        running
        if running.checks.intersection(names)
        else read_saved((catalogue.labs_here().get(stem) or Path()) / f"{stem}.ipynb")
    )
    statuses = saved.statuses | _statuses
    optional = [task.name for task in EXTRAS.get(stem, ()) if statuses.get(task.name) in ("passed", "failed")]

    def row(name: str, remark: str = "") -> tuple[str, str, str, str]:
        sign, words, colour = LOOKS.get(statuses.get(name, ""), ("–", "not checked yet", GREY))
        if name in _adaptation.forms and name in statuses:  # In an exam, a tick would say too much.
            sign, words, colour = "●", WORDS[statuses[name]], BLUE
        when = " when last saved" if name in saved.statuses and name not in _statuses else ""
        return name, sign, words + when + remark, colour

    looks = [row(name) for name in names]
    private = [part.name for part in _adaptation.parts if part.kind == "private" and stem == _adaptation.lab]
    looks += [(name, "–", "judged when you hand in", GREY) for name in private]
    looks += [
        (name, "✎", "written, for a marker to read", BLUE)
        if done
        else (name, "○", "blank when last saved", GREY)
        for name, done in saved.written.items()
    ]
    looks += [row(name, " (optional)") for name in optional]
    passed = sum(statuses.get(name) == "passed" for name in names)
    title = f"{stem}: {passed} of {len(names)} {'in the right form' if _adaptation.forms else 'passed'}"
    if blank := [*saved.written.values()].count(False):
        title += f", {counted(blank, 'written answer')} to do"
    rows = "".join(
        f'<div style="margin-top:3px"><span style="color:{colour};display:inline-block;width:22px">{sign}</span>'
        f"{marked_up(f'`{name}` {words}')}</div>"
        for name, sign, words, colour in looks
    )
    sign, colour = (
        ("✓", LOOKS["passed"][2])
        if passed == len(names) and not (blank or _adaptation.forms)
        else ("…", BLUE)
    )
    text = "\n".join([title, *(f"    {name}: {words}" for name, _, words, _ in looks)])
    _show(text, card(sign, title, rows, colour))


def _lab_and_checks(lab: str | int | None, running: Saved) -> tuple[str, list[str]]:
    course = catalogue.labs_here()

    def checks_of(lab: str) -> list[str]:
        installed = catalogue.installed_labs_in(lab, course[lab])
        names = [task.name for one in installed for task in LABS.get(one, ())]
        return list(dict.fromkeys([*names, *catalogue.tasks_in(catalogue.lab_files(course[lab]))]))

    if lab is not None:
        stem = _without_traceback(lab_called, lab, list(filter(None, course | {_adaptation.lab: None})))
    elif not (stem := _adaptation.lab):
        checks = {one: checks_of(one) for one in course}
        stems = [one for name in [*running.checks, *_statuses] for one in course if name in checks[one]]
        stem = "".join(stems[-1:])
    if not stem:
        return "Your checks", list(_statuses)
    return stem, _adaptation.checks if stem == _adaptation.lab else checks_of(stem)


def set_lab(packed: str) -> None:
    """Follow the lab as its instructor released it. The call is written into the notebook for you."""
    global _adaptation
    _adaptation = manifest.here(packed)
    if _adaptation.own_tasks or _adaptation.files:  # Asking for them says at once if a file is missing.
        catalogue.running = {_adaptation.lab: Path.cwd()}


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


@plain_errors
def twist(labs: Any = None, seed: int | None = None) -> DrawnTwist:
    """Draw a lab's exercise with a change. Show it to read it, and give it to `check` with your function.

    `labs` is a number, a name, a list or a range such as "1-5"; or the name of one twist.
    """
    from mlcourse.bank import Bank  # Loading it would slow every first check.

    bank = Bank()
    is_named = isinstance(labs, str) and labs in bank.twists
    options = [bank.twists[labs]] if is_named else bank.choose(bank.twists, labs)
    rng = generator_for("twist", seed)
    return options[rng.integers(len(options))].draw(int(rng.integers(10_000)) if seed is None else seed)


def _task(exercise: Any, answer: Any = ...) -> Exercise | Question | Form:
    if isinstance(exercise, DrawnTwist):
        return exercise.exercise
    if isinstance(exercise, Exercise | Question):
        return exercise
    name = getattr(exercise, "__name__", exercise)  # `hint(assign)` is clear enough.
    here = Path.cwd()
    if here.parent.name != "source" or not (here.parents[1] / "nbgrader_config.py").is_file():
        return _without_traceback(_adaptation.task, name)  # type: ignore[no-any-return]
    # In a course's source/, the instructor's solution is the key.
    keys = Adaptation(files=[path.name for path in catalogue.lab_files(here)], folder=here)
    task = _without_traceback(keys.task_as_written, name)
    if isinstance(task, Question):
        with suppress(ValueError):
            return with_key(task, answer)
    elif callable(answer) and not has_its_answer(task):
        return replace(task, reference=answer, builds_on=())
    return task  # type: ignore[no-any-return]


def _without_traceback(look_up: Any, *arguments: Any) -> Any:
    try:
        return look_up(*arguments)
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


def _options_of(name: str) -> str:
    with suppress(InputError):
        return getattr(_adaptation.task(name), "options", "")
    return ""


def _ask_for_quotes(name: str, letters: str) -> None:
    title = f"`{name}`: your choice needs quotes"
    text = (
        f'Write `{name} = "{letters}"`, and run this cell again. Without them, Python looks for a variable.'
    )
    _show(f"{title}\n\n{text}", card("!", title, paragraphs([text]), BLUE))


if shell := _shell():
    shell.ast_transformers.append(
        CellTransformer(shell.user_ns, (check, assess, ready), _options_of, _ask_for_quotes)
    )

"""Explaining a failed trial. A cause is named only on evidence; otherwise we say what can be seen."""

from collections.abc import Sequence
from dataclasses import replace

from mlcourse.checking.exercise import Exercise, Mistake
from mlcourse.checking.explain.observing import INTEGERS, Finding, observe
from mlcourse.checking.report import Report
from mlcourse.checking.trials.cases import RAISES, Case
from mlcourse.checking.trials.trial import Outcome, Trial, strings
from mlcourse.checking.values.writing_out import show
from mlcourse.words import listed

EVIDENCE = 6  # wrong results that a mistake must explain, if there are others that it does not

# The errors that say all there is to say: the mistake's name, and the advice.
FATAL = {
    "time": (
        "never_ends",
        "Your function was still running when its time ran out, so we stopped it. Look for a loop whose "
        "condition never changes.",
    ),
    "memory": (None, "Your function ran out of memory. Look for a list or array that keeps growing."),
    "recursion": ("never_ends", "Your function keeps calling itself, and never reaches a case that stops."),
    "input": (None, "Your function calls `input()`. All that it needs arrives in its arguments."),
    "exit": (None, "Your function calls `exit()`, which ends Python itself. Use `return` to finish."),
}


def is_stub(trial: Trial) -> bool:
    return trial.blank or {outcome.error.get("kind") for outcome in trial.outcomes} == {"stub"}


def simplest_failure(outcomes: Sequence[Outcome]) -> Outcome:
    """The failure that is easiest to work by hand. An author's examples teach more, so they get a head start."""
    failures = [outcome for outcome in outcomes if not outcome.passed]
    return min(failures, key=lambda o: max(o.case.effort / 2, 5) if o.case.example else o.case.effort + 5)


def diagnose(exercise: Exercise, trial: Trial, smaller: Trial, code_facts: dict) -> Report:
    """The report on a failed trial. `smaller` may hold simpler failures to show."""
    if trial.stopped or not trial.outcomes:
        said = (trial.stopped.sentence,) if trial.stopped else ()
        return Report(exercise.name, "failed", said, mistake="never_ends" if trial.hung else None)
    last = trial.outcomes[-1]
    if last.borrowed:
        advice = (
            f"Your function hands the work to `{_public_name(last.borrowed)}`. That is a good way to compare "
            "results in a cell of your own, but the marks here are for writing the steps yourself. NumPy, "
            "general tools and the earlier exercises are all fine to use."
        )
        return Report(exercise.name, "failed", (advice,), mistake="borrowed", borrowed=True)

    if trial.hung or last.error.get("kind") == "memory":
        shown = last
    else:
        shown = simplest_failure(trial.outcomes + (() if smaller.hung else smaller.outcomes))
    if shown.error.get("kind") in FATAL:
        findings: list[Finding] = [FATAL[shown.error["kind"]]]
    else:
        known, explained, elsewhere = _recognise(exercise, trial.outcomes)
        if known:
            shown = _clearest(explained, known[0], shown)
        findings = _findings(known, trial.outcomes, shown, code_facts)
        if elsewhere:
            findings.append(
                (None, f"There is something else to look at too, where {listed(elsewhere, 'or')}.")
            )
    if line := shown.error.get("called_from"):
        findings.append((None, f"It reached `{shown.error['function']}` from your line `{line}`."))
    name = next((name for name, _ in findings if name), None)
    report = Report(exercise.name, "failed", tuple(text for _, text in findings), mistake=name)
    return _with_example(report, shown)


def _public_name(name: str) -> str:
    """sklearn.cluster._kmeans.KMeans.__init__ as it would be typed."""
    return ".".join(part for part in name.split(".<")[0].split(".") if not part.startswith("_"))


def _recognise(
    exercise: Exercise, outcomes: Sequence[Outcome]
) -> tuple[list[Mistake], Sequence[Outcome], list[str]]:
    """The mistakes that fit, the outcomes that they explain, and the situations in which they do not.

    A student who takes the median may also have forgotten the empty cluster, and should hear of both.
    """
    if known := _known_mistakes(exercise, outcomes):
        return known, outcomes, []
    situations = {**exercise.situations, **INTEGERS}
    inside = {
        words: {id(o) for o in outcomes if holds(*o.case.arguments)} for words, holds in situations.items()
    }
    singly = sorted(inside, key=lambda words: len(inside[words]))
    for excepted in [*([words] for words in singly), *([words, *INTEGERS] for words in singly)]:
        rest = [o for o in outcomes if not any(id(o) in inside[words] for words in excepted)]
        evidence = {id(o.case) for o in rest if not o.right and not o.error}
        enough = len(evidence) >= EVIDENCE and len(rest) >= len(outcomes) / 3
        if enough and (known := _known_mistakes(exercise, rest)):
            return known, rest, excepted
    return [], outcomes, []


def _known_mistakes(exercise: Exercise, outcomes: Sequence[Outcome]) -> list[Mistake]:
    """The mistakes that give the student's result on every case, wrong results among them."""
    if all(outcome.right or outcome.error or outcome.result is None for outcome in outcomes):
        return []
    wrong_first = sorted(outcomes, key=lambda outcome: outcome.right)  # Most mistakes are ruled out at once.
    fitting = [m for m in exercise.mistakes if all(_behaves_like(m, outcome) for outcome in wrong_first)]
    by_name = {mistake.name: mistake for mistake in fitting}  # One mistake may have several forms.
    return list(by_name.values())


def _behaves_like(mistake: Mistake, outcome: Outcome) -> bool:
    theirs = outcome.case.result_of(mistake)
    if outcome.result is RAISES or theirs is RAISES:
        return outcome.result is theirs
    return outcome.case.agree(outcome.result, theirs)


def _clearest(outcomes: Sequence[Outcome], mistake: Mistake, shown: Outcome) -> Outcome:
    """A failure that shows the named mistake, rather than a side effect or an error."""
    if not shown.right and not shown.error and _behaves_like(mistake, shown):
        return shown
    return simplest_failure([outcome for outcome in outcomes if not outcome.right and not outcome.error])


def _findings(
    known: list[Mistake], outcomes: Sequence[Outcome], shown: Outcome, code_facts: dict
) -> list[Finding]:
    if all(outcome.result is None for outcome in outcomes):
        if any(outcome.printed for outcome in outcomes):
            advice = "Your function prints, but returns nothing. `print` shows a value to you; `return` hands it on."
            return [("prints_answer", advice)]
        return [("no_return", "Your function returns nothing. End it with `return` and the result.")]

    findings: list[Finding] = [(mistake.name, mistake.advice) for mistake in known]
    if len(known) > 1:
        findings.insert(0, (None, "Your results fit more than one mistake, and we cannot tell which it is."))
    if changed := sorted({name for outcome in outcomes for name in outcome.changed}):
        advice = (
            f"Your function changes {listed([f'`{name}`' for name in changed])}, which the code that called it "
            "still needs. `a += b` and `a[i] = b` alter the caller's array, so work on a copy."
        )
        findings.append(("changes_argument", advice))
    if not all(outcome.right for outcome in outcomes):
        findings += _from_code_facts(shown.case.exercise, code_facts, explained=bool(known))
    if not known and not shown.right:
        if _forgetful(outcomes):
            remembers = (
                "Called twice with one input, it gave two results. Is it random, or does it keep something?"
            )
            findings.append((None, remembers))
        findings += observe(outcomes, shown)
    return findings


def _from_code_facts(exercise: Exercise, code_facts: dict, explained: bool) -> list[Finding]:
    findings: list[Finding] = []
    if code_facts.get("loop_runs_once"):
        advice = (
            "One of your `for` loops always leaves on its first time round. Check how far its `return` or "
            "`break` is indented."
        )
        findings.append(("returns_inside_loop", advice))
    variables, unused = strings(code_facts.get("variables"))[:5], strings(code_facts.get("unused"))[:5]
    ignored = f"never uses its argument {listed([f'`{name}`' for name in unused], 'or')}"
    reads = f"reads {listed([f'`{name}`' for name in variables])} from the notebook"
    if variables and (unused or set(variables) & set(exercise._parameters)):
        advice = (
            f"Your function {reads}{f', and {ignored}' if unused else ''}. It will be called with other data, "
            "so take everything from the arguments."
        )
        findings.append(("reads_notebook_variable", advice))
    elif variables and not explained:
        findings.append((None, f"Your function {reads}, and that stays the same when the arguments change."))
    elif unused and not explained:
        findings.append((None, f"Your function {ignored}."))
    return findings


def _forgetful(outcomes: Sequence[Outcome]) -> bool:
    first, last = outcomes[0], outcomes[-1]
    return first.case is last.case and first.right and not last.right


def _with_example(report: Report, shown: Outcome) -> Report:
    case, error = shown.case, shown.error
    names = (*case.exercise._parameters, *["..."] * len(case.arguments))
    inputs = tuple((name, show(argument)) for name, argument in zip(names, case.arguments, strict=False))
    if error:
        place = f"Line {error['line']}, in {error['function']}" if error["line"] else ""
        return replace(report, inputs=inputs, place=(place, error["source"]) if place else None)
    if shown.right:
        return replace(report, inputs=inputs)
    digits = 6 if show(shown.result) != show(case.expected) else 12
    results = (
        ("Your result", show(shown.result, digits), _picture(case, shown.result)),
        ("Expected", show(case.expected, digits), _picture(case, case.expected)),
    )
    return replace(report, inputs=inputs, results=results)


def _picture(case: Case, result: object) -> str:
    try:
        return (case.exercise.picture and case.exercise.picture(result, *case.arguments)) or ""
    except Exception:  # A wrong result may have any shape, and then there is nothing to draw.
        return ""

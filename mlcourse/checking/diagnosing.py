"""Explaining a failed trial. A cause is named only on evidence; otherwise we say what can be seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlcourse.checking import recognising
from mlcourse.checking.cases import Case
from mlcourse.checking.exercise import Exercise
from mlcourse.checking.leads import Lead, find_lead
from mlcourse.checking.leads.search import SMALL, Spot, by_ease
from mlcourse.checking.plain import show
from mlcourse.checking.recognising import Finding, Recognised
from mlcourse.checking.report import Listing, Report, Trace, TraceStep
from mlcourse.checking.trial import GARBLED, Outcome, Trial, strings
from mlcourse.text import listed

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


MAX_LINES, MAX_WIDTH, MAX_TRACE_STEPS = 400, 200, 40

# What follows "Look at line 5:" for each kind of edit. An edit shows a way to mend the line and not what the student
# meant, so none of these claims a cause.
LOOK_AT = {
    "axis": "which axis does it work along?",
    "branches": "which cases reach this branch, and which should?",
    "brackets": "in what order do its steps happen?",
    "comparison": "check its comparison.",
    "constant": "check a fixed value that is written there.",
    "copy": "does it make a new array or list, or only another name for the same one?",
    "count": "check what it counts, and whether that is one too many or too few.",
    "edge": "what does it do when a value is zero or is not there?",
    "ending": "what does the function return when it gets past this line?",
    "function": "does each function that it calls do the job that you need?",
    "in_place": "it changes a value in place. What else shares that value, and what type of number can it hold?",
    "index": "does it pick out the right item, row or column?",
    "inside": "is a statement missing next to it?",
    "items": "check what is listed between its brackets.",
    "jump": "where does the loop go next after this, and where should it?",
    "missing": "does its calculation do all that it should?",
    "needless": "is what it does wanted at all?",
    "operator": "check its operators.",
    "option": "check the options that it gives, or does not give, to a function.",
    "order": "are things in the right order there?",
    "place": "is it in the right place? Check its indentation, and what has run before it.",
    "range": "where does its range start and stop?",
    "repetition": "how many times should the block that starts there run?",
    "reset": "it gives a variable its starting value. Is once enough?",
    "return_place": "is that `return` in the right place? Check how far it is indented.",
    "shape": "check the shape of each array in it.",
    "sign": "check its signs.",
    "spare": "does each step of its calculation belong there?",
    "special_case": "what should the smallest inputs give?",
    "stale": "is the value that it sets still up to date by the time that it is used?",
    "test": "check its condition. When is it true, and when should it be?",
    "type": "what type of value does it work with: integers, floats or text?",
    "unprepared": "it takes an argument just as it comes. Does something need doing to that first?",
    "unused": "it works something out, but what becomes of the result?",
    "update": "what should become of the value that the variable had before?",
    "value": "is each value in it the one that you need?",
    "variable": "is each variable in it the one that you mean?",
}


def is_stub(trial: Trial) -> bool:
    return trial.blank or {outcome.error.get("kind") for outcome in trial.outcomes} == {"stub"}


def simplest_failure(outcomes: Sequence[Outcome]) -> Outcome:
    return min((outcome for outcome in outcomes if not outcome.passed), key=by_ease)


def borrowing(exercise: Exercise, function: str) -> Report:
    """Return the report on an answer that called this ready-made function."""
    typed = ".".join(part for part in function.split(".<")[0].split(".") if not part.startswith("_"))
    advice = (
        f"Your function hands the work to `{typed}`. That is a good way to compare "
        "results in a cell of your own, but the marks here are for writing the steps yourself. NumPy, "
        "general tools and the earlier exercises are all fine to use."
    )
    return Report(exercise.name, "failed", (advice,), mistake="borrowed", borrowed=True)


def diagnose(exercise: Exercise, trial: Trial, smaller: Trial, ask: Callable[[dict], dict]) -> Report:
    """Explain a failed trial. `smaller` may hold simpler failures to show, and `ask` looks into the code."""
    if trial.stopped and not trial.hung:
        return Report(exercise.name, "failed", (trial.stopped.sentence,))

    recognised = Recognised() if trial.hung else recognising.recognise(exercise, trial.outcomes)
    text, code_facts = ask({"ask": "text"}), ask({"ask": "code_facts"})
    listings, lead = read_listings(text), None
    is_unwritten = any(outcome.error.get("kind", "").startswith("stub") for outcome in trial.outcomes)
    if isinstance(structure := text.get("structure"), str) and structure and not is_unwritten:
        lead = find_lead(exercise, trial, ask, structure[:100], recognised.is_complete)
        lead = lead if lead and is_within(lead, listings) else None
    recognised, lead = _one_story(recognised, lead, trial.outcomes, code_facts)

    if trial.stopped:
        report = _report(exercise, [("never_ends", trial.stopped.sentence)])
        return _with_lead(report, lead, listings) if lead else report
    shown = _to_show(trial, smaller, recognised, lead)
    if shown.error.get("kind") in FATAL:
        findings: list[Finding] = [FATAL[shown.error["kind"]]]
        if shown.error["kind"] == "time":  # An argument that is ignored may be the limit.
            findings += _from_code_facts(exercise, code_facts, explained=bool(lead))
    else:
        findings = _findings(recognised, lead, trial.outcomes, shown, code_facts)
    if line := shown.error.get("called_from"):
        findings.append((None, f"It reached `{shown.error['function']}` from your line `{line}`."))
    report = _with_example(_report(exercise, findings), shown)
    if shown.error.get("kind") not in ("memory", "stub_left_in"):
        report = replace(report, run=read_run(ask({"ask": "run", "case": shown.case.encoded})))
    if lead:
        is_where_it_raised = [str(spot.line) for spot in lead.spots] == [shown.error.get("line")]
        is_plain = is_where_it_raised and bool(recognising.meaning_of(shown.error))
        is_plain |= report.mistake == "changes_argument" and len(lead.spots) == 1
        return _with_lead(report, lead, listings, recognised.is_complete or is_plain)
    return _with_raising_line(report, shown.error, listings)


def _one_story(
    recognised: Recognised, lead: Lead | None, outcomes: Sequence[Outcome], code_facts: dict
) -> tuple[Recognised, Lead | None]:
    """Weigh the known mistakes against the edits and the code, and keep the simplest account that fits it all."""
    if lead and not lead.passes and (recognised.mistakes or any(outcome.error for outcome in outcomes)):
        lead = None  # An edit that mends only some failures is the weakest evidence.
    if lead:
        only_returns_nothing = all(one.passed or one.result is None for one in outcomes)
        if only_returns_nothing and any(one.passed for one in outcomes) and len(places_of(lead)) > 1:
            return recognised, None  # One way lacks its `return`, and the edits only steer round that.
        is_several = recognised.more or len(recognised.mistakes) > 1
        if recognised.either or recognising.is_idle(outcomes) or (is_several and len(lead.spots) == 1):
            return Recognised(), lead
    has_a_flaw = code_facts.get("unused") or code_facts.get("loop_runs_once")
    has_a_flaw = has_a_flaw or (not lead and any(outcome.error for outcome in outcomes))
    if recognised.more and (has_a_flaw or recognising.in_another_form(outcomes)):
        return Recognised(), lead
    return recognised, lead


def _report(exercise: Exercise, findings: Sequence[Finding]) -> Report:
    name = next((name for name, _ in findings if name), None)
    return Report(exercise.name, "failed", tuple(text for _, text in findings), mistake=name)


def _to_show(trial: Trial, smaller: Trial, recognised: Recognised, lead: Lead | None) -> Outcome:
    """The simplest failure that shows what the report will say."""
    if trial.hung or trial.outcomes[-1].error.get("kind") == "memory":
        return trial.outcomes[-1]
    outcomes = trial.outcomes + (() if smaller.hung else smaller.outcomes)
    shown = simplest_failure(outcomes)
    if recognised.mistakes and shown.error.get("kind") not in FATAL:
        if shown.right or shown.error or not recognising.behaves_like(recognised.mistakes[0], shown):
            return simplest_failure([one for one in recognised.explained if not one.right and not one.error])
    elif not lead and (errors := [one for one in outcomes if one.error and one.case.bulk <= SMALL]):
        return simplest_failure(errors)  # That has a line to go on.
    return shown


def _with_lead(report: Report, lead: Lead, listings: Sequence[Listing], is_explained: bool = False) -> Report:
    spots = places_of(lead)
    findings = [finding for finding in report.findings if finding != recognising.NOT_EXPECTED]
    return replace(
        report,
        findings=(*findings, *sentences(lead, listings, is_explained)),
        line=spots[0].line,
        listings=marked(listings, [(spot.listing, spot.line) for spot in spots]),
    )


def _with_raising_line(report: Report, error: dict[str, str], listings: Sequence[Listing]) -> Report:
    """Mark the line of an error. An earlier answer that passes is not to blame for what it was given."""
    line, calling_line = (
        int(n) if n.isdecimal() else 0 for n in (error.get(key, "") for key in ("line", "calling_line"))
    )
    if not line or error["kind"] in ("time", "memory"):  # Where those run out is chance.
        return report
    names = [listing.name for listing in listings]
    owner = error["function"].split(".")[0]
    which = names.index(owner) if calling_line and owner in names else 0
    if calling_line and listings and not which:
        line = calling_line
    is_listed = listings and line in listings[which].numbers
    return replace(report, line=line, listings=marked(listings, [(which, line)]) if is_listed else ())


def _findings(
    recognised: Recognised, lead: Lead | None, outcomes: Sequence[Outcome], shown: Outcome, code_facts: dict
) -> list[Finding]:
    lacks_return = shown.result is None and not shown.right and not code_facts.get("always_returns")
    if all(outcome.result is None for outcome in outcomes):
        if any(outcome.printed for outcome in outcomes):
            advice = "Your function prints, but returns nothing. `print` shows a value to you; `return` hands it on."
            return [("prints_answer", advice)]
        if lacks_return:
            return [("no_return", "Your function returns nothing. End it with `return` and the result.")]

    findings = _named(recognised)
    known = bool(findings)
    if lacks_return:
        findings.append(("no_return", "Does every way through your function `return` a result?"))
    if changed := sorted({name for outcome in outcomes for name in outcome.changed}):
        advice = (
            f"Your function changes {listed([f'`{name}`' for name in changed])}, which the code that called it "
            "still needs. Changing a list or array in place alters the caller's own, so work on a copy."
        )
        findings.append(("changes_argument", advice))
    if not all(outcome.right for outcome in outcomes) and not shown.error.get("kind", "").startswith("stub"):
        findings += _from_code_facts(shown.case.exercise, code_facts, explained=known or bool(lead))
    if not shown.right and (not known or shown.error):
        if outcomes[0].case is outcomes[-1].case and outcomes[0].right and not outcomes[-1].right:
            findings.append((None, "One input gave two results. Is it random, or does it keep something?"))
        findings += recognising.observe(outcomes, shown)
    return findings


def _named(recognised: Recognised) -> list[Finding]:
    findings: list[Finding] = [(mistake.name, mistake.advice) for mistake in recognised.mistakes]
    if recognised.either:  # Neither name may reach the report on the class.
        doubt = "Your results fit more than one mistake, and we cannot tell which it is."
        return [(None, doubt), *((None, advice) for _, advice in findings)]
    if len(findings) > 1:
        several = "There is more than one thing to mend. Each note reads as if the rest were right."
        return [(None, several), *findings]
    if recognised.more:
        where = f"where {recognised.situation}" if recognised.situation else "on some other inputs"
        hedge = "This note fits only some of your results, and reads as if the rest of your code were right."
        return [(None, hedge), *findings, (None, f"Something else goes wrong {where}.")]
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
        findings.append(("ignores_argument", f"Your function {ignored}."))
    return findings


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


def sentences(lead: Lead, listings: Sequence[Listing], is_explained: bool) -> list[str]:
    """Say where to look. The kind of edit is given only if the cause is not, and it alone mended its line."""

    def place(spot: Spot) -> str:
        return f"line {spot.line}" + (f", in `{listings[spot.listing].name}`" if spot.listing else "")

    spots = places_of(lead)
    is_plain = not is_explained and len(spots) == len(lead.spots) < 3
    said: list[str] = []
    for spot in spots:
        ending = f": {LOOK_AT[spot.look]}" if is_plain and spot.look in LOOK_AT else "."
        said.append(f"{'Then look' if said else 'Look'} at {place(spot)}{ending}")
    changes = ("one small change", "two small changes", "three small changes")[len(lead.spots) - 1]
    where = "there and further down" if any(spot.look == "repeated" for spot in lead.spots) else "there"
    outcome = "passed" if lead.passes else "was right more often, though not always"
    evidence = f"With {changes} {where}, a copy of your function {outcome}."
    if lead.alternative:
        evidence += f" A change to {place(lead.alternative)} did as well."
    return [*said[:-1], f"{said[-1]} {evidence}"]


def places_of(lead: Lead) -> list[Spot]:
    """A spot for each line, in the order of reading."""
    first = {(spot.listing, spot.line): spot for spot in reversed(lead.spots)}
    return [first[place] for place in sorted(first)]


def is_within(lead: Lead, listings: Sequence[Listing]) -> bool:
    spots = (*lead.spots, *filter(None, [lead.alternative]))
    return 0 < len(lead.spots) <= 3 and all(
        0 <= spot.listing < len(listings) and spot.line in listings[spot.listing].numbers for spot in spots
    )


def marked(listings: Sequence[Listing], places: Sequence[tuple[int, int]]) -> tuple[Listing, ...]:
    """The listings that hold these places, each a listing's index and a line."""
    lines = [tuple(line for which, line in places if which == index) for index in range(len(listings))]
    return tuple(replace(listing, marked=own) for listing, own in zip(listings, lines, strict=True) if own)


def read_listings(reply: dict) -> list[Listing]:
    try:
        return [
            Listing(
                _cut(one["name"]),
                int(one["first"]),
                tuple(map(_cut, one["lines"][:MAX_LINES])),
                docstring=range(*one.get("docstring", [0])),
            )
            for one in reply["listings"][:50]
        ]
    except GARBLED:
        return []


def read_run(reply: dict) -> Trace | None:
    def steps(rows: list) -> tuple[TraceStep, ...]:
        return tuple(
            TraceStep(min(int(depth), 6), int(line), _cut(text), tuple(map(_cut, changes[:8])))
            for depth, line, text, changes in rows[:MAX_TRACE_STEPS]
        )

    try:
        first, last = steps(reply["rows"]), steps(reply.get("last", []))
        run = Trace(first, int(reply.get("skipped", 0)), last, bool(reply.get("unfinished")))
    except GARBLED:
        return None
    return run if first else None


def _cut(text: str) -> str:
    return text[:MAX_WIDTH] + ""

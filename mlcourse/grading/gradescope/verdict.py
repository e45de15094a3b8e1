"""A result as Gradescope's results.json. Only a mark that is final has a score."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlcourse.grading.results.marks import ClassMarks, Result
    from mlcourse.marking.record import Record

Results = dict[str, Any]

ASK = "This is not a mark of 0. Please tell your instructor."


def not_marked(why: str, status: str = "needs_marking") -> Results:
    test = {"name": "Not marked", "status": "failed", "output": why}
    return {"output": why, "tests": [test], "extra_data": {"status": status}}


def trouble(what: str = "could not finish") -> Results:
    return not_marked(f"The autograder {what}, so your work has not been marked. {ASK}")


def verdict_on(marks: "ClassMarks", result: "Result", record: "Record", notes: list[str]) -> Results:
    """Return results.json. All of it is shown to the student, as their feedback page would be."""
    from mlcourse.text import number

    if record.unreadable:
        advice = "This is not a mark of 0: hand in your saved notebook, the .ipynb file, again."
        return not_marked(
            _sentences([f"Your work could not be read: {record.unreadable}", *notes, advice]), "unreadable"
        )
    if result.total is None:
        return trouble()
    answers = {(answer.notebook, answer.name): answer for answer in record.answers}
    tests: list[dict[str, Any]] = []
    for cell, mark in result.marks.items():
        answer = answers[cell.notebook, cell.name]
        test: dict[str, Any] = {
            "name": marks.headings[cell],
            "output": answer.message,
            "output_format": "text",
        }
        if mark.score is None:
            test["output"] = f"A person needs to mark this. {ASK}\n\n{answer.message}".strip()
        else:
            status = "passed" if answer.status == "passed" else "failed"
            test |= {"score": mark.score, "max_score": cell.out_of, "status": status}
        tests.append(test)
    if result.penalty:
        late = f"The work was {result.lateness}. {marks.timing(result)}"
        tests.append(
            {"name": "Late penalty", "score": -round(result.penalty, 4), "max_score": 0, "output": late}
        )
    if not (final := result.status == "graded"):  # Gradescope would add up whatever scores there were.
        for test in tests:
            if "score" in test:
                test["name"] += f" ({number(test.pop('score'))}/{number(test.pop('max_score'))})"
    lines = [f"{number(result.total)} out of {number(marks.out_of)} from the automatic checks"]
    lines[0] += "" if final else " so far. That is not your mark yet, as a person needs to look at the rest"
    if any(cell.by_hand for cell in marks.all_cells):
        lines.append("Your written answers are marked by hand")
    verdict = {"output": _sentences([*lines, *record.notes, *notes]), "output_format": "text", "tests": tests}
    return (
        verdict
        | {"extra_data": {"status": result.status}}
        | ({"score": round(result.total, 4)} if final else {})
    )


def _sentences(lines: list[str]) -> str:
    return "\n".join(f"{line.removesuffix('.')}." for line in lines)

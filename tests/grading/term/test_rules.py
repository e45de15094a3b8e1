import random

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.store.course import Course
from mlcourse.grading.term import at_risk
from mlcourse.grading.term.totals import LabColumn, LabResult, Rules, Term, TermRow
from tests.grading.downloads import configure


def rules(weights=None, drop=0):
    return Rules(weights or {}, drop, frozenset(["exam"]), ())


@pytest.mark.parametrize(
    ("given", "percents", "total", "dropped"),
    [
        (rules({"a": 3}), {"a": 100, "b": 0}, 75, []),
        (rules({"a": 0}, 1), {"a": 0, "b": 40, "c": 60}, 60, ["b"]),
        (rules({"labs": 1, "a": 2}), {"a": 100, "b": 0, "c": 40, "exam": 80}, 75, []),
        (rules(drop=5), {"a": 10, "b": 20, "exam": 0}, 10, ["a"]),
        (rules(drop=1), {"a": 80, "b": 90, "exam": 10}, 60, []),
        (rules({"labs": 40, "exam": 60}), {"exam": 70}, 70, []),
        (rules(drop=1), {}, None, []),
    ],
)
def test_totals_worked_by_hand(given, percents, total, dropped):
    assert given.total(percents) == (pytest.approx(total), dropped)


def test_dropping_never_costs_anything():
    luck = random.Random(0)
    for _ in range(500):
        percents = {name: luck.randint(0, 100) for name in ("a", "b", "c", "d", "exam")}
        weights = {name: luck.randint(1, 5) for name in luck.sample([*percents, "labs"], 3)}
        none, one, two = (rules(weights, drop).total(percents)[0] for drop in range(3))
        assert none <= one + 1e-6 <= two + 2e-6 <= max(percents.values()) + 3e-6


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("weight = {}", "should be one of"),
        ("weights = [1, 2]", "should be like"),
        ('weights = {"3": "40%"}', "should be like"),
        ('weights = {3: 1, "03_kmeans": 2}', "two weights"),
        ("drop_lowest = -1", "a number of labs"),
    ],
)
def test_a_mistake_in_the_settings_is_named(course, line, said):
    configure(course, f"c.Term.{line}")
    with pytest.raises(UserError, match=said):
        Rules.of(Course(course.root))


def test_a_weight_for_something_that_is_not_there_is_noticed(course):
    configure(course, 'c.Term.weights = {3: 2, "midtrem": 5}')
    found = Rules.of(Course(course.root))
    assert (found.weights, found.unknown) == ({"03_kmeans": 2}, ("midtrem",))


def test_who_is_named_at_the_meeting():
    marks = {f"steady {n}": [85, 80, 45, 50] for n in range(9)}  # the last two labs were hard
    marks |= {
        "slips": [90, 85, 20, 15],
        "one bad week": [85, 20, 45, 55],
        "rises": [30, 40, 60, 70],
        "low": [30, 35, 10, 20],
        "stops": [80, 80, "missing", "missing"],
        "away": [80, 80, "excused", "missing"],
        "joins": ["excused", "excused", 50, "not_due"],
    }
    columns = [LabColumn(lab, lab, None) for lab in "abcd"]
    term = Term(rules(), columns, [], False)
    for student, theirs in marks.items():
        for column, mark in zip(columns, theirs, strict=True):
            column.entries[student] = (
                LabResult(mark) if isinstance(mark, str) else LabResult("graded", earned=mark)
            )
        term.rows.append(TermRow(student, "", "", {one.lab: one.entries[student] for one in columns}))
    named = {heading: [one.row.student for one in some] for heading, some in at_risk.concerns(term).items()}
    assert named == {"stopped": ["stops"], "slipping": ["slips"], "low": ["low"], "missed": ["away"]}

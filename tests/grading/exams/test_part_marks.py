"""Part marks, from synthetic notebooks with slips in them to their feedback and the printed scheme."""

import json
import re
from html import unescape

import numpy as np
import pytest

from mlcourse import Drawn, Kind, Mistake
from mlcourse.bank import KINDS
from mlcourse.grading.autograde import batch
from mlcourse.grading.exams.create import set_exam
from mlcourse.grading.synthetic import answer, read_notebook
from mlcourse.marking.exam_key import ExamQuestion, ExamVersion, key_path
from mlcourse.marking.part_marks import for_a_value, guessing
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("part marks")
EXAM = "midterm"


def drawn_for_an_exam(kind, count=30):
    draws = [kind.draw(seed) for seed in range(count)]
    scheme = guessing([drawn.question.answer for drawn in draws]) | {"credit": dict(kind.credit)}
    return [ExamQuestion.of_a_question(drawn, scheme) for drawn in draws]


def changed(at, by):
    def change(item):
        values = np.array(item.key["answer"], dtype=float)
        values.flat[at] = by(values.flat[at])
        return values.tolist()

    return change


@pytest.mark.parametrize(
    ("name", "given", "least", "most"),
    [
        ("perceptron_outputs", changed(2, lambda y: -y), 1, 1.5),
        ("two_distances", changed(0, lambda x: x - 1), 0.5, 0.5),
        ("assign_points", changed(1, lambda label: (label + 1) % 3), 1.5, 1.5),
        ("kmeans_run", lambda item: item.key["answer"][::-1], 2.5, 2.5),
        ("read_elbow", changed(1, lambda x: x + 10), 1.5, 1.5),
        ("two_restarts", changed(0, lambda x: x + 1.5), 2, 2),
        ("distance_table", lambda item: np.roll(item.key["answer"], 1).round(1).tolist(), 1.5, 1.5),
        ("seeding_chances", lambda item: np.round(item.key["answer"], 1).tolist(), 1.5, 1.5),
        ("kmeans_round", lambda item: item.scheme["slips"][0][1], 2, 2),
        ("kmeans_round", lambda item: np.ravel(item.key["answer"]).tolist(), 3, 3),
        ("standardise_column", lambda item: np.add(item.key["answer"], 7).tolist(), 1, 1),
        ("perceptron_step", lambda item: item.mistakes[-1][1], 0, 0),
        ("nearest_first", lambda item: np.roll(item.key["answer"], 1).tolist(), 0, 0),
        ("why_kmeans", changed(0, lambda _: 9), 1.5, 1.5),
    ],
)
def test_a_slip_costs_about_what_a_fair_marker_would_take(name, given, least, most):
    marks = [
        for_a_value(item, given(item)).marks(KINDS[name].marks) for item in drawn_for_an_exam(KINDS[name])
    ]
    assert least <= np.median(marks) <= most


def test_a_near_miss_of_an_exact_answer_is_not_called_right():
    item = drawn_for_an_exam(KINDS["decayed_value"])[0]
    assert "rounding" in for_a_value(item, item.key["answer"] - 0.001).reason


@pytest.mark.parametrize("name", ["kmeans_round", "kmeans_run"])
def test_the_starting_centroids_are_no_near_miss(name):
    for item in drawn_for_an_exam(KINDS[name]):
        starts = [eval(start) for start in re.findall(r"\$m_\d = ([^$]+)\$", item.wording)]
        assert len(starts) == 2 and "Close" not in for_a_value(item, starts).reason
    assert "Close" in for_a_value(item, np.multiply(item.key["answer"], [1.1, 0.9])).reason


def test_another_draws_answer_earns_little():
    shares = {}
    for name, kind in KINDS.items():
        items = drawn_for_an_exam(kind, 20)
        pairs = [(item, items[i - gap].key["answer"]) for i, item in enumerate(items) for gap in (1, 2, 3)]
        shares[name] = np.mean([for_a_value(*pair).marks(kind.marks) for pair in pairs]) / kind.marks
    assert np.mean([*shares.values()]) < 0.13 and max(shares.values()) < 0.3, shares


def test_a_kind_of_ones_own_gets_the_rule_and_can_refine_it():
    def sums(rng):
        a, b = rng.integers(100, 900, 2).tolist()
        mistakes = [Mistake("negated", [-a - b, -a], ""), Mistake("copied", [a, b], "")]
        return Drawn(
            "?", [a + b, a], mistakes=mistakes, slips=[Mistake("no_carry", [1, 2], "A carry is lost.")]
        )

    item = drawn_for_an_exam(Kind("sums", sums, credit={"copied": 0.1}))[0]
    given = [[0, item.key["answer"][1]], *(wrong for _, wrong, _ in item.mistakes), [1, 2], [0, 0]]
    assert [for_a_value(item, one).marks(10) for one in given] == [4, 5, 1, 6.5, 0]
    for unclear, source in (
        ("about ten", ""),
        (item.key["answer"][0], ""),
        ([*item.key["answer"], 1], ""),
        ([0, 0], "[0, 0]  # 3 + 4 - 7"),
    ):
        assert for_a_value(item, unclear, source).share is None
    with pytest.raises(ValueError, match="share"):
        Kind("sums", sums, credit={"copied": 2})


@pytest.fixture(scope="module")
def marked(copy_of_a_course):
    course = copy_of_a_course()
    set_exam(course, EXAM, 1, kinds="kmeans_run,unsure_predict,other_neighbourhood")
    run, unsure, pull = items = ExamVersion.load(key_path(course.exam(EXAM), 1)).items
    head = unsure.blank.partition("    raise")[0]
    scripts = {
        "slips": [
            f"kmeans_run = {run.key['answer'][::-1]}",
            unsure.solution.replace("sums >", "sums >="),
            pull.solution + ".round(4)",
        ],
        "worse": [
            "",
            head + "    return np.where(w[0] + X @ w[1:] > 0, 1, -1)",
            pull.solution.replace("(1 + ", "(1 - "),
        ],
        "unclear": ['kmeans_run = "no idea"', unsure.solution.replace("w[0]", "bias"), ""],
        "misnamed": [run.solution.replace("kmeans_run", "run"), unsure.solution.replace("_predict", ""), ""],
        "others": ["", re.sub(r"(?<=[<>] )-?\d+", lambda n: str(int(n[0]) * 20), unsure.solution), ""],
    }
    for student, script in scripts.items():
        notebook = read_notebook(course.exam(EXAM) / "students" / f"{EXAM}_v001.ipynb")
        for item, typed in zip(items, script, strict=True):
            answer(notebook, item.name, typed or item.blank)
        hand_in(course, EXAM, student, notebook)
    batch.grade(course, EXAM)
    return course


def scores(course, student):
    return [one.score for one in course.record(EXAM, student).answers]


def test_code_earns_by_how_near_it_is_and_what_cannot_be_told_waits(marked):
    assert scores(marked, "slips") == [2.5, 2.5, 4]
    assert scores(marked, "worse") == [0, 0, 2.5]
    assert scores(marked, "unclear") == scores(marked, "misnamed") == [None, None, 0]
    assert scores(marked, "others")[1] in (0, None)
    with marked.gradebook() as gradebook:
        assert gradebook.find_submission(EXAM, "slips").score == 9


def test_the_feedback_and_the_printed_scheme_give_the_same_reason_and_mark(marked):
    scheme = unescape(
        (marked.exam(EXAM) / "print" / f"{EXAM}_v001-mark-scheme.html").read_text(encoding="utf-8")
    )
    items = ExamVersion.load(key_path(marked.exam(EXAM), 1)).items
    for item, given in zip(items[:2], marked.record(EXAM, "slips").answers, strict=False):
        (advice,) = [advice for name, _, advice in item.mistakes if name == given.mistake]
        assert advice in given.message and f"{given.score:g} of 3" in given.message
        assert f"{advice} <b>[{given.score:g}]</b>" in scheme


def test_a_key_from_before_part_marks_stays_all_or_nothing(marked):
    key = json.loads((path := key_path(marked.exam(EXAM), 1)).read_bytes())
    for item in key["items"]:
        del item["scheme"], item["options"]
    path.write_text(json.dumps(key), encoding="utf-8")
    batch.grade(marked, EXAM)
    assert scores(marked, "slips") == scores(marked, "unclear") == [0, 0, 0]

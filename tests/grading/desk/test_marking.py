"""What each key does to the gradebook, which is read back through nbgrader."""

import html
import json
import random
import re
from dataclasses import asdict

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.desk import commands, rubrics
from mlcourse.grading.desk.answer_index import alike_together
from mlcourse.grading.desk.desk import Desk
from mlcourse.grading.desk.view import digest
from mlcourse.grading.synthetic import answer, blank
from tests.commands import run
from tests.grading.desk.served import Marker
from tests.grading.desk.written import FIRST, LAB, SECOND, SIZE, add_class_list, exported, notebook_of, stored
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("desk")


def turn_to(marker, course, student, question=FIRST):
    marker("show", question=question, answer=stored(course, question)[student].id)


def items_of(desk):
    return [asdict(item) for item in desk.rubric(desk.index.questions[FIRST]).items]


def edit(marker, desk, items, **fields):
    return marker("rubric", items=items, was=digest(desk.rubric(desk.index.questions[FIRST])), **fields)


def test_every_written_question_has_a_rubric_that_fits_its_guide(graded_once):
    """After changing a guide, check its items in solutions/rubrics.toml, and put in the `fits` shown here."""
    written = [
        one for lab in graded_once.labs() for one in graded_once.read_lab(lab).items.values() if one.by_hand
    ]
    assert len(written) >= 13
    for question in written:
        rubric = rubrics.rubric_of(graded_once, question)
        assert rubric.items, f'{question.name} needs fits = "{rubrics.fit(question)}"'
        assert question.wording and question.model_answer and question.guide
        assert rubric.total(dict.fromkeys(rubric.for_full_marks(question.out_of), True)) == question.out_of
        assert len(rubric.items) <= 9 and all(item.sentence for item in rubric.items)


def test_any_run_of_keys_gives_the_marks_that_a_tally_does_and_can_be_undone(course, desk, ada):
    rng, before = random.Random(1), stored(course)
    ids, ticks, worth = [one.id for one in before.values()][:4], {}, [1, 1, 0]
    for _ in range(60):
        ada("show", question=FIRST, answer=(id := rng.choice(ids)))
        key = rng.choice("1230fxe")
        if key == "e":
            worth[rng.randrange(3)], worth[0] = rng.choice([-0.5, 0, 0.25, 2]), rng.choice([0.5, 1])
            edit(
                ada,
                desk,
                [item | {"marks": marks} for item, marks in zip(items_of(desk), worth, strict=True)],
            )
        elif key in "123":
            ada("mark", digit=int(key))
            ticks[id] = (ticks.get(id) or set()) ^ {int(key) - 1} or None
        elif key != "f":
            ada("mark", **{"digit": 0} if key == "0" else {"score": ""})
            ticks[id] = set() if key == "0" else None
        tally = {id: min(max(sum(worth[n] for n in on), 0), 2) for id, on in ticks.items() if on is not None}
        with course.gradebook() as gradebook:
            assert [gradebook.find_grade_by_id(id).manual_score for id in ids] == list(map(tally.get, ids))
    with pytest.raises(UserError, match="nothing to undo"):
        while True:
            assert ada("undo").get("saved")
    assert stored(course) == before and [item["marks"] for item in items_of(desk)] == [1, 1, 0]


def test_a_rubric_can_take_marks_off(course, desk, ada):
    turn_to(ada, course, "student03")
    items = [
        {"label": "Vague", "marks": "-0,5", "sentence": "Be exact."},
        {"label": "No count", "marks": "-1"},
    ]
    with pytest.raises(UserError, match="Start from full marks"):
        edit(ada, desk, items)
    edit(ada, desk, items, full=True)
    keys = [{"digit": 1}, {"digit": 2}, {"digit": 0}, {"full": True}, {"digit": 2}]
    assert [ada("mark", **key)["view"]["score"] for key in keys] == ["1.5", "0.5", "0", "2", "1"]
    edit(ada, desk, [item | {"marks": -0.25} for item in items_of(desk)], full=True)
    assert stored(course)["student03"].score == 1.75


def test_a_typed_mark_outlasts_a_remark_and_a_comment_outlasts_everything(course, desk, ada):
    turn_to(ada, course, "student03")
    ada("mark", note="My own words.")
    keys = [{"score": "1,5"}, {"digit": 3}, {"digit": 3}, {"digit": 1}, {"score": "1.25"}]
    assert [ada("mark", **key)["view"]["score"] for key in keys] == ["1.5", "1.5", "1.5", "1", "1.25"]
    edit(ada, desk, [items_of(desk)[0] | {"marks": 0.5, "sentence": "New."}])
    assert stored(course)["student03"][1:] == (0.75, "New.\n\nMy own words.")
    for typed in ("3", "-1", "nan", "two", "1e400"):
        with pytest.raises(UserError, match="out of range|not a number"):
            ada("mark", score=typed)


def test_marks_that_lag_behind_the_rubrics_file_are_pointed_out(course, desk, ada):
    turn_to(ada, course, "student03")
    ada("mark", digit=1)
    edit(ada, desk, items_of(desk)[:2])
    path = rubrics.own_path(course, LAB)
    path.write_text(path.read_text(encoding="utf-8").replace("1.0", "0.5"), encoding="utf-8")
    assert "The rubric has changed since 1 answer" in ada("show")["panels"]["rubric"]
    assert ada("rescore")["view"]["score"] == "0.5"


def test_identical_answers_are_marked_at_once_and_blank_ones_need_no_visit(course, ada):
    ada("open", question=SECOND)
    visits = 0
    while ada.view["answer"]:
        visits += 1
        is_shared = "3 other answers are identical" in ada.panels["answer"]
        ada("mark", score="1" if is_shared else "2")
        ada("same" if is_shared else "next")
    assert visits == SIZE - 3 - 2
    assert [row[SECOND] for row in exported(course).values()] == [*"111100", *"2" * (SIZE - 6)]


@pytest.mark.parametrize("size", [40, 1000])
def test_like_answers_come_together(size):
    rng = random.Random(size)
    topics = [rng.randrange(4) for _ in range(size)]
    texts = [
        " ".join(
            [f"own{topic}x{rng.randrange(12)}" for _ in range(12)]
            + [f"any{rng.randrange(80)}" for _ in range(12)]
        )
        for topic in topics
    ]
    order = alike_together(texts)
    assert sorted(order) == list(range(size))
    changes = sum(topics[one] != topics[other] for one, other in zip(order, order[1:], strict=False))
    assert changes < size / 5  # at random, three in four would be


def test_another_persons_mark_is_never_replaced_silently(course, ada, ben):
    turn_to(ada, course, "student03")
    turn_to(ben, course, "student03")
    assert "Ada has this answer open" in ben.panels["answer"]
    ada("mark", full=True)
    assert "Ada has just changed" in ben("mark", digit=0)["refusal"]
    assert "The mark from Ada is 2" in ben("mark", digit=0)["ask"]
    assert stored(course)["student03"].score == 2
    ben("mark", digit=0, reason="It is the question copied out")
    assert "cannot be undone" in ada("undo")["refusal"]
    with course.gradebook() as gradebook:
        gradebook.find_grade(FIRST, LAB, LAB, "student03").manual_score = 0.5
        gradebook.db.commit()
    assert "changed in formgrader" in ben("mark", digit=1)["refusal"]
    assert stored(course)["student03"].score == 0.5


def test_a_students_history_has_every_change_by_hand_and_by_regrade(course, ada, ben):
    add_class_list(course)
    turn_to(ada, course, "student03")
    ada("mark", digit=1)
    turn_to(ben, course, "student03")
    ben("mark", score="2", reason="On appeal")
    hand_in(
        course, LAB, "student03", answer(notebook_of(course, 3), "centroid", "def centroid(points): pass")
    )
    batch.grade(course, LAB)
    turn_to(ada, course, "student03", "centroid")
    assert "The automatic mark is 0" in ada("mark", digit=1)["ask"]
    ada("mark", digit=1, reason="Half is there")
    text = run("mlcourse", "history", "synthetic pupil3", "3", cwd=course.root).stdout
    story = [
        r"\d{4}.*\d\d:\d\d.*, Ada: rubric: Why neither step.*\n.*why_it_stops, mark by hand: from none to 1\n",
        r"Ben: On appeal.*\n.*from 1 to 2\n",
        r"centroid, automatic mark: from 2 to 0\n",
        r"Ada: Half is there.*\n.*centroid, mark by hand: from 0 to 1\n",
    ]
    assert re.search(r"[\s\S]*".join(story), text), text
    assert exported(course)["student03"]["centroid"] == "1"
    assert "No student has" in run("mlcourse", "history", "nobody", cwd=course.root, expect=1).stderr


@pytest.mark.parametrize(
    ("group", "numbers"), [("Mon", range(9)), ("Ben", range(9, 27)), ("no group", range(27, 30))]
)
def test_the_class_list_divides_the_marking(course, desk, group, numbers):
    marker = Marker.beside(desk, "Cai", group=group)
    marker("open", question=FIRST)
    add_class_list(course)  # while the desk is open
    marker("open")
    while marker.view["answer"]:
        marker("mark", full=True)
        marker("next")
    assert {id for id, one in stored(course).items() if one.score} == {f"student{n:02}" for n in numbers}
    assert "Every answer in this group has a mark" in marker.panels["answer"]


def test_an_ordinary_nbgrader_assignment_needs_no_rubric(course):
    def graded(cell, name, points, **role):
        usual = {"grade": True, "solution": True, "locked": False, "task": False, "schema_version": 3}
        cell.metadata.nbgrader = usual | {"grade_id": name, "points": points} | role
        return cell

    scheme = "=== BEGIN MARK SCHEME ===\nAll for tidiness.\n=== END MARK SCHEME ==="
    cells = [
        new_markdown_cell("## Prove it\nWhy is $x^2 \\ge 0$?"),
        graded(new_markdown_cell("Two minuses make a plus."), "proof", 4),
        graded(new_code_cell("### BEGIN SOLUTION\nprint(6 * 7)\n### END SOLUTION"), "sum", 2),
        graded(
            new_markdown_cell(f"Be tidy.\n{scheme}"),
            "style",
            3,
            grade=False,
            solution=False,
            locked=True,
            task=True,
        ),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    course.source("ps1").mkdir()
    nbformat.write(
        new_notebook(cells=cells, metadata={"kernelspec": kernel}), course.source("ps1") / "ps1.ipynb"
    )
    course.generate("ps1")
    hand_in(
        course,
        "ps1",
        "s1",
        answer(answer(blank(course, "ps1"), "proof", "It is a square."), "sum", "print(40 + 2)"),
    )
    batch.grade(course, "ps1")
    ada, seen = Marker.beside(Desk(course, "ps1"), "Ada"), []
    ada("open")
    for digit in (3, 2, 1):
        seen.append(html.unescape(ada.panels["guide"] + ada.panels["answer"]))
        ada("mark", digit=digit)
        ada("mark", note=f"Note {digit}")
        ada("turn", by=1)
    assert "Two minuses" in seen[0] and "It is a square." in seen[0]
    assert '"output">42' in seen[1] and "All for tidiness." in seen[2]
    row = exported(course, "ps1")["s1"]
    assert [row[name] for name in ("proof", "sum", "style", "status")] == ["3", "2", "1", "graded"]
    assert row["notes"].count("Note ") == 3


def test_a_rubric_is_withheld_from_a_question_whose_marks_have_changed(course):
    path = course.source(LAB) / f"{LAB}.ipynb"
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == FIRST:
            cell["metadata"]["nbgrader"]["points"] = 5
    path.write_text(json.dumps(notebook), encoding="utf-8")
    rubric = rubrics.rubric_of(course, course.read_lab(LAB).items[LAB, FIRST])
    assert rubric.withheld and not rubric.items


def test_slips_are_refused_in_words(course):
    with pytest.raises(UserError, match="run mlcourse grade 01_"):
        commands.serve(course.root, "1")
    with pytest.raises(UserError, match="--class-list"):
        commands.serve(course.root, LAB, group="Mon")
    add_class_list(course)
    with pytest.raises(UserError, match="There are Mon, Tue, Wed, Ben, Dr Ada"):
        commands.serve(course.root, LAB, group="Fri")
    for options, words in {
        "--take": "FILE...",
        "--overlap 5": "--share",
        "--share ../x": "cannot be",
    }.items():
        assert words in run("mlcourse", "mark", LAB, *options.split(), cwd=course.root, expect=1).stderr


def test_a_refusal_names_the_colleague_who_changed_the_rubric(course, desk, ada, ben):
    turn_to(ada, course, "student03")
    ada("mark", digit=1)
    turn_to(ben, course, "student04")
    edit(ben, desk, [item | {"marks": 0.5} for item in items_of(desk)])
    assert ada("mark", digit=2)["refusal"].startswith("Ben has just changed this (the rubric changed")


def test_a_colleagues_comment_can_be_added_to_but_not_replaced_without_a_reason(course, ada, ben):
    turn_to(ada, course, "student03")
    ada("mark", note="Say why.")
    turn_to(ben, course, "student03")
    assert "That comment is from Ada" in ben("mark", note="Fine.")["ask"]
    assert ben("mark", note="Say why.\n\nFine.")["saved"]
    assert ben("mark", note="Fine.", reason="She does say why")["saved"]


def test_a_comment_on_an_automatic_question_is_in_its_history_and_reaches_the_student_as_typed(course, ada):
    turn_to(ada, course, "student03", "centroid")
    ada("mark", note="It is 2*3*4, not 9.")
    assert "It is 2*3*4, not 9." in ada("look", at="history")["dialog"]
    exported(course)
    assert "2*3*4" in (course.results(LAB) / "feedback" / "student03.html").read_text(encoding="utf-8")


def test_a_rubric_that_cannot_reach_full_marks_says_so(course, desk, ada):
    turn_to(ada, course, "student03")
    assert "reach only 1 of 2" in edit(ada, desk, items_of(desk)[:1])["saved"]

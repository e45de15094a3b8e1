"""A check that passes from top to bottom earns its marks, and any other mark is a leniency with a note."""

import errno
import os
import shutil
import tracemalloc
from types import SimpleNamespace

import pytest

from mlcourse.grading.autograde.grader import load_job
from mlcourse.grading.synthetic import answer, cell, finished, insert
from mlcourse.marking.notebook.program import statements_of
from mlcourse.marking.runner.process import MachineTrouble
from mlcourse.marking.submission import mark
from tests.grading.autograde.untidy import (
    FOR_ANY,
    FOR_QUESTIONS,
    WRONG,
    passed_in_a_real_kernel,
    untidy,
    write,
)
from tests.grading.damage import FARTHEST, LAB, code, with_body
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("cards")
RIGHT_WAYS = [way for way in FOR_ANY if way not in ("wrong", "right_and_then_spoilt")]


@pytest.fixture(scope="module")
def course(copy_of_a_course):
    course = copy_of_a_course()
    course.config.Limits.seconds = 2
    return course


@pytest.fixture(scope="module")
def marked(course):
    lab = load_job(course, course.read_lab(LAB))

    def record_of(notebook):
        path = hand_in(course, LAB, "s1", notebook)
        return mark(lab, path.parent, [path]).record

    return record_of


def lost(record):
    return {one.name for one in record.answers if one.kind == "check" and one.score != one.out_of}


def saved_as_passed(notebook, name):
    shown = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"text/plain": [f"{name}: passed\n", "..."]},
    }
    cell(notebook, name)["outputs"] = [shown]
    return notebook


@pytest.mark.parametrize("seed", [1, 2, *(pytest.param(n, marks=pytest.mark.long) for n in range(3, 301))])
def test_the_marks_follow_the_cards_of_a_real_kernel(course, marked, tmp_path, seed):
    notebook, ways = untidy(course, seed)
    passed, record = passed_in_a_real_kernel(notebook, tmp_path), marked(notebook)
    assert passed & lost(record) == set(), (ways, record.notes)
    for name in WRONG.keys() - passed - lost(record):
        assert any(note.startswith(f"{name}:") for note in record.notes), (name, ways[name], record.notes)


@pytest.mark.parametrize("start", range(0, len(RIGHT_WAYS), len(WRONG)))
def test_each_way_of_writing_earns_its_marks_with_no_leniency(course, marked, start):
    notebook = finished(course, LAB)
    for name, way in zip(WRONG, RIGHT_WAYS[start:], strict=False):
        write(notebook, name, way)
    record = marked(notebook)
    assert (lost(record), record.notes) == (set(), [])


@pytest.mark.parametrize("start", [0, 3])
def test_a_value_that_is_changed_indirectly_earns_its_marks(course, marked, start):
    notebook = finished(course, LAB)
    for name, way in zip(list(WRONG)[4:7], list(FOR_QUESTIONS)[start:], strict=False):
        write(notebook, name, way)
    assert lost(marked(notebook)) == set()


def test_a_check_counts_wherever_it_is_called(course, marked):
    notebook = write(finished(course, LAB), "centroid", "wrong", "right_with_its_check")
    write(notebook, "assign", "plainly", "wrong_with_its_check")
    write(notebook, "first_move", "plainly", "wrong_with_its_check")
    write(notebook, "two_rings", "wrong", "right_and_checked_by_a_function")
    insert(notebook, "check('final_inertia', 3)", after="final_inertia")
    insert(notebook, "print(typo)", after="lloyd")  # An error elsewhere must not bring an earlier guess back.
    record = marked(notebook)
    assert lost(record) == {"first_move", "final_inertia"}
    assert "mean(axis=0)" in record.answers[0].source and "median" not in record.answers[0].source


def test_each_leniency_is_noted(course, marked):
    notebook = answer(finished(course, LAB), "centroid", "def centroid(points):\n    return middle(points)")
    insert(notebook, "def middle(points):\n    return points.mean(axis=0)", after="centroid")
    answer(notebook, "first_move", "print(typo)\n" + code(notebook, "first_move"))
    record = marked(notebook)
    assert lost(record) == set()
    centroid, first_move = record.notes
    assert centroid.startswith("centroid: used cell") and "after the check" in centroid
    assert first_move.startswith("first_move: went on past a line that fails") and "typo" in first_move


def test_a_cell_that_is_slow_gets_longer_before_a_mark_is_withheld(course, marked):
    slow = "import time\nfound = []\nalias = found\ntime.sleep(3)\nalias.append(16)"
    notebook = insert(finished(course, LAB), slow, after="lloyd")
    notebook["cells"] = [one for one in notebook["cells"] if "demo" not in one["metadata"].get("tags", [])]
    assert lost(marked(answer(notebook, "final_inertia", "final_inertia = found[0]"))) == set()


def test_a_saved_card_prompts_a_second_look_but_earns_nothing(course, marked):
    notebook = saved_as_passed(answer(finished(course, LAB), "assign", FARTHEST), "assign")
    saved_as_passed(answer(notebook, "first_move", "first_move = np.load('left_at_home.npy')"), "first_move")
    notebook["cells"] = [one for one in notebook["cells"] if "demo" not in one["metadata"].get("tags", [])]
    record = marked(notebook)
    scores = {one.name: one.score for one in record.answers}
    assert (scores["assign"], scores["first_move"]) == (0, None)
    assert [line.split()[0] for line in record.attention if "saved card" in line] == ["assign", "first_move"]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs a device that is always full")
def test_a_full_disk_is_never_a_mark(course, marked):
    notebook = finished(course, LAB)
    with_body(notebook, "centroid", "with open('/dev/full', 'w') as log: log.write('called')")
    with pytest.raises(MachineTrouble, match=os.strerror(errno.ENOSPC)):
        marked(notebook)


def test_nor_is_it_when_the_answer_hides_the_error(course, marked, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=4096))
    assert lost(marked(finished(course, LAB))) == set()
    with pytest.raises(MachineTrouble, match="is full"):
        marked(answer(finished(course, LAB), "assign", FARTHEST))


def test_pasted_data_is_not_parsed_by_the_grader(course, marked):
    pasted = "rows = [\n" + "".join(f"[{n}.5, {n % 97}.25, 3],\n" for n in range(20_000)) + "]"
    tracemalloc.start()
    statements_of(pasted)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * len(pasted)
    notebook = insert(finished(course, LAB), pasted, after="lloyd")
    assert lost(marked(answer(notebook, "final_inertia", "final_inertia = len(rows) / 1250"))) == set()

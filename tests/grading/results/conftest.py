import shutil

import pytest

from mlcourse.grading.autograde import batch
from mlcourse.grading.store.course import Course
from mlcourse.grading.synthetic import answer, finished
from tests.grading.damage import FARTHEST, LAB, WRITTEN
from tests.grading.handing_in import hand_in

TIMES = {"101": "2026-03-02 16:59:00", "102": "2026-03-02 17:10:00", "103": "2026-03-04 18:00:00"}
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="package")
def marked_once(copy_of_a_course):
    """101 has `assign` wrong, and markup wherever a student can type. 104's file is damaged."""
    course = copy_of_a_course()
    for student, time in TIMES.items():
        notebook = finished(course, LAB)
        if student == "101":
            answer(notebook, "assign", f"{FARTHEST}  # {MARKUP}")
            answer(notebook, "two_rings", f"two_rings = {MARKUP!r}")
            answer(notebook, "lloyd", f"def lloyd(X, centroids, max_iter):\n    raise ValueError({MARKUP!r})")
            answer(notebook, WRITTEN, MARKUP)
        hand_in(course, LAB, student, notebook, time=time)
    hand_in(course, LAB, "104", b"{")
    batch.grade(course, LAB)
    return course


@pytest.fixture
def marked(marked_once, tmp_path):
    return Course(shutil.copytree(marked_once.root, tmp_path / "course"))

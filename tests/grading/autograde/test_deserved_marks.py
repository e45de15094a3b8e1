"""One synthetic class with every kind of damage, graded once."""

import nbformat
import pytest
from nbgrader.api import MissingEntry
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade

from mlcourse.grading.autograde import batch
from mlcourse.grading.synthetic import WORDS, finished
from tests.grading.damage import FILE, KINDS, LAB, WRITTEN
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("damaged class")
READABLE = [name for name, (*_, unreadable) in KINDS.items() if not unreadable]


def handed_in(course):
    return {path: path.read_bytes() for path in (course.root / "submitted").rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def graded(copy_of_a_course):
    course = copy_of_a_course()
    course.config.Limits.seconds = 1
    course.config.Limits.memory_mb = 400
    for student, (damage, *_) in KINDS.items():
        notebook = finished(course, LAB)
        for name, work in (damage(notebook, course) or {FILE: notebook}).items():
            hand_in(course, LAB, student, work, name=name)
    before = handed_in(course)
    batch.grade(course, LAB)
    assert handed_in(course) == before
    with course.gradebook() as gradebook:
        yield course, gradebook


@pytest.mark.parametrize("student", READABLE)
def test_gets_the_marks_it_deserves(graded, student):
    course, gradebook = graded
    _, loses, note, _ = KINDS[student]
    record = course.record(LAB, student)
    assert not record.unreadable
    grades = gradebook.find_submission_notebook(LAB, LAB, student).grades
    checks = [grade for grade in grades if grade.cell_type == "code"]
    assert {grade.name for grade in checks if grade.auto_score != grade.max_score} == loses, record.notes
    assert all(grade.auto_score == 0 for grade in checks if grade.name in loses)
    assert not any(grade.needs_manual_grade for grade in checks)
    assert note is None or note in "; ".join(record.notes)
    assert gradebook.find_grade(WRITTEN, LAB, LAB, student).needs_manual_grade
    assert WORDS in next(answer.source for answer in record.answers if answer.name == WRITTEN)


@pytest.mark.parametrize("student", sorted(KINDS.keys() - READABLE))
def test_unreadable_work_gets_a_cause_and_no_mark(graded, student):
    course, gradebook = graded
    assert KINDS[student][3] in course.record(LAB, student).unreadable
    with pytest.raises(MissingEntry):
        gradebook.find_submission(LAB, student)


def test_marked_copies_are_valid_and_nbgrader_reads_the_same_marks_from_them(graded):
    course, _ = graded
    for student in READABLE:
        notebook = nbformat.read(course.autograded(LAB, student) / FILE, as_version=4)
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        read = {
            cell.metadata.nbgrader.grade_id: determine_grade(cell)[0]
            for cell in notebook.cells
            if is_grade(cell)
        }
        assert read == {answer.name: answer.score for answer in course.record(LAB, student).answers}, student


def test_a_clean_submission_has_nothing_to_note(graded):
    record = graded[0].record(LAB, "clean")
    assert record.notes == record.attention == []


@pytest.mark.parametrize(
    "student",
    [
        "loops_for_ever",
        "ends_the_process",
        "eats_memory",
        "reference_imported",
        "needs_a_package_that_is_not_installed",
    ],
)
def test_the_instructor_hears_of_stopped_and_borrowed_answers(graded, student):
    (lost, *_), attention = sorted(KINDS[student][1]), graded[0].record(LAB, student).attention
    assert any(line.startswith(lost) for line in attention)


def test_no_markup_of_a_student_reaches_formgrader(graded):
    assert "<script" not in (graded[0].autograded(LAB, "markup_everywhere") / FILE).read_text(
        encoding="utf-8"
    )


def test_the_secret_seed_is_written_nowhere_else(graded):
    course, _ = graded
    holders = [
        path
        for path in course.root.rglob("*.*")
        if path.is_file() and b"%d" % course.secret in path.read_bytes()
    ]
    assert holders == [course.root / "mlcourse.json"]

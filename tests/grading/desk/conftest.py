import shutil

import pytest

from mlcourse.grading.autograde import batch
from mlcourse.grading.desk.desk import Desk
from mlcourse.grading.store.course import Course
from tests.grading.desk.served import Marker
from tests.grading.desk.written import LAB, SIZE, add_class


@pytest.fixture(scope="package")
def graded_once(copy_of_a_course):
    course = copy_of_a_course()
    add_class(course, SIZE)
    batch.grade(course, LAB)
    return course


@pytest.fixture
def course(graded_once, tmp_path):
    return Course(shutil.copytree(graded_once.root, tmp_path / "cours d'été"))


@pytest.fixture
def desk(course):
    desk = Desk(course, LAB)
    yield desk
    desk.close()


@pytest.fixture
def ada(desk):
    return Marker.beside(desk, "Ada")


@pytest.fixture
def ben(desk):
    return Marker.beside(desk, "Ben")

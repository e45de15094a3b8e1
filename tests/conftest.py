import os
import runpy
import shutil
import sysconfig
from pathlib import Path

import pytest
from filelock import FileLock

# Tests run side by side, so a library's own threads would only get in each other's way.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
# Stock nbgrader runs alembic by name, and the environment may not have been activated.
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
STARTUP = Path(__file__).with_name("startup")
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
runpy.run_path(str(STARTUP / "sitecustomize.py"))


@pytest.fixture(scope="session")
def copy_of_a_course(tmp_path_factory):
    """Makes copies of one newly initialised course, which all of xdist's workers share."""
    from mlcourse.grading.store.course import Course
    from mlcourse.grading.store.create import create_course

    base = tmp_path_factory.getbasetemp()
    original = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "original-course"
    with FileLock(f"{original}.lock"):
        if not original.exists():
            create_course(original)

    def copy(parent=None):
        parent = parent or tmp_path_factory.mktemp("course")
        return Course(shutil.copytree(original, parent / "cours d'été"))

    return copy


@pytest.fixture
def course(copy_of_a_course, tmp_path):
    return copy_of_a_course(tmp_path)


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """Copy it before changing it."""
    from tests.grading.small_course import create

    return create(tmp_path_factory.mktemp("small") / "course")

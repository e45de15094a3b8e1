"""A call is charged for its own time: not for loading a library, nor for the calls before it."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from mlcourse.checking.cases import cases_of
from mlcourse.content import find
from mlcourse.grading.autograde import batch
from mlcourse.grading.synthetic import answer, finished
from mlcourse.marking.runner import limits
from mlcourse.marking.runner.limits import POLL_SECONDS
from tests.commands import automatic_marks
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("time limit")
LAB = "03_kmeans"
SECONDS = 0.6
MEAN = "    return points.mean(axis=0)"


def working_for(seconds, work="pass"):
    return (
        f"import time\nuntil = time.process_time() + {seconds}\nwhile time.process_time() < until: {work}\n"
    )


def centroid_that(does):
    return "def centroid(points):\n" + "".join(f"    {line}\n" for line in does.splitlines()) + MEAN


def only_centroid(course, source):
    notebook = answer(finished(course, LAB), "centroid", source)
    for name in ("assign", "update_centroids", "lloyd"):  # The last two would wait for `centroid` again.
        answer(notebook, name, "")
    return notebook


# Its parts are timed by the processor, so it takes over twice the limit on any machine.
LIBRARY = {f"heavy/part{n}.py": working_for(0.1) for n in range(14)}
LIBRARY["heavy/__init__.py"] = "".join(f"from . import part{n}\n" for n in range(14))
LIBRARY["endless.py"] = "while True: pass"

RIGHT = {
    "in_the_function": centroid_that("import heavy"),
    "by_name": centroid_that("import importlib\nimportlib.import_module('heavy')"),
    "in_a_try": "try:\n    import heavy\nexcept ImportError:\n    heavy = None\n"
    + centroid_that("heavy.part0"),
}
TOO_SLOW = {
    "slow_after_importing": centroid_that("import heavy\n" + working_for(4 * SECONDS)),
    "imports_an_endless_loop": centroid_that("import endless"),
    "keeps_looking": centroid_that(
        "from importlib.util import find_spec\n" + working_for(4 * SECONDS, "find_spec('absent')")
    ),
}


@pytest.fixture(scope="module")
def graded(copy_of_a_course):
    course = copy_of_a_course()
    course.config.Limits.seconds = SECONDS
    for student, source in (RIGHT | TOO_SLOW).items():
        hand_in(course, LAB, student, only_centroid(course, source))
        for name, text in LIBRARY.items():
            hand_in(course, LAB, student, text.encode(), name=name)
    batch.grade(course, LAB)
    return course


@pytest.mark.parametrize("student", RIGHT)
def test_a_library_that_is_slow_to_load_costs_no_marks(graded, student):
    assert automatic_marks(graded, LAB)[student]["centroid"] > 0, graded.record(LAB, student).attention


@pytest.mark.parametrize("student", TOO_SLOW)
def test_importing_does_not_lift_the_limit(graded, student):
    assert automatic_marks(graded, LAB)[student]["centroid"] == 0
    assert "centroid was stopped" in " ".join(graded.record(LAB, student).attention)


def test_a_call_is_not_charged_for_the_calls_before_it(course):
    course.config.Limits.seconds = 0.9 * POLL_SECONDS  # Any mix-up between two readings is then enough.
    hand_in(course, LAB, "s1", only_centroid(course, centroid_that(working_for(0.02))))
    batch.grade(course, LAB)
    assert automatic_marks(course, LAB)["s1"]["centroid"] > 0


def test_a_slow_answer_earns_longer_for_a_large_case_as_it_does_in_the_lab(course):
    course.config.Limits.seconds = SECONDS
    largest = max(len(case.arguments[0]) for case in cases_of(find("centroid"), None))
    slow = centroid_that(working_for(f"({2 * SECONDS} if len(points) == {largest} else 0.04)"))
    hand_in(course, LAB, "s1", only_centroid(course, slow))
    batch.grade(course, LAB)
    assert automatic_marks(course, LAB)["s1"]["centroid"] > 0


@pytest.mark.parametrize(("free_cores", "charged"), [(1, 10), (0, 0.5)])
def test_off_linux_a_process_that_gets_no_turn_is_hardly_charged(monkeypatch, free_cores, charged):
    now = 0.0
    monkeypatch.setattr(limits, "SAYS_WHO_IS_WAITING", False)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(limits.psutil, "cpu_times", lambda: SimpleNamespace(idle=free_cores * now))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", "import sys; print(); sys.stdin.read()"], **pipes) as still:
        still.stdout.readline()
        meter = limits.Meter(still.pid)
        for reading in range(51):
            now = reading * POLL_SECONDS
            meter.read()
    assert meter.seconds == pytest.approx(charged, abs=0.25)

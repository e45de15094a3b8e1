"""The sandbox's guards, tried against files and a loopback server that these tests set up."""

import os
import socket
import time
import uuid
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from mlcourse import content, labs
from mlcourse.checking.judging import Stopped
from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.demo.synthetic import answer, finished, hand_in
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import Limits, family
from mlcourse.marking.runner.process import Conditions, StudentProcess
from mlcourse.marking.submission import KEYS
from tests.commands import automatic_marks

LAB = "03_kmeans"
needs_bubblewrap = pytest.mark.skipif(
    not os.environ.get("CI") and not sandbox.available(), reason="bubblewrap is not available here"
)


def error_from(source, **limits):
    """What goes wrong when a student's process runs the source; empty if nothing does."""
    with closing(StudentProcess(Conditions(Limits(**limits), hidden=KEYS), {})) as process:
        process.ask({"do": "forget"}, 30)
        return process.ask(
            {"do": "run", "source": source, "file": "<cell 1>", "line": 1}, process.limits.seconds
        )


@pytest.fixture
def no_sandbox(monkeypatch):
    """The path that macOS and Windows take."""
    monkeypatch.setattr(sandbox, "available", lambda: False)


@pytest.fixture(params=["sandboxed", "plain"])
def either_way(request):
    if request.param == "plain":
        request.getfixturevalue("no_sandbox")


@pytest.fixture
def attempts(tmp_path, monkeypatch):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "diary.txt").write_text("private", encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield {
            "read": f"open({str(tmp_path / 'home' / 'diary.txt')!r}).read()",
            "write": f"open({str(tmp_path / 'home' / 'new.txt')!r}, 'w').close()",
            "connect": f"import socket; socket.create_connection({server.getsockname()!r}, 2).close()",
            "see the grader": f"import os; os.kill({os.getpid()}, 0)",
            "read the answers": "import mlcourse.content.lab03_kmeans.exercises",
        }


@needs_bubblewrap
def test_each_guard_stops_something_that_works_without_the_sandbox(attempts, tmp_path, monkeypatch):
    assert [name for name, source in attempts.items() if not error_from(source)] == []
    assert not (tmp_path / "home" / "new.txt").exists()
    monkeypatch.setattr(sandbox, "available", lambda: False)
    assert [name for name, source in attempts.items() if error_from(source)] == []


@needs_bubblewrap
def test_only_the_scratch_folder_is_writable():
    source = (
        "import os, sys, mlcourse\n"
        "places = ['.', '/tmp', '/', '/dev', '/usr', sys.prefix + '/lib', mlcourse.__path__[0]]\n"
        "assert [os.access(place, os.W_OK) for place in places] == [True] * 2 + [False] * 5"
    )
    assert error_from(source) == ""


def test_the_instructors_environment_is_not_passed_on(either_way, monkeypatch):
    monkeypatch.setenv("LMS_PASSWORD", "synthetic")
    assert "KeyError" in error_from("import os; os.environ['LMS_PASSWORD']")


def test_one_submission_leaves_nothing_for_the_next(either_way):
    paths = "import os, tempfile\npaths = ['left', tempfile.gettempdir() + '/left']\n"
    assert error_from(paths + "for path in paths: open(path, 'w').close()") == ""
    assert error_from(paths + "assert not any(map(os.path.exists, paths))") == ""


@pytest.mark.parametrize("still_starting_them", [False, True])
def test_no_process_is_left_behind(either_way, still_starting_them, monkeypatch):
    def slowly_listed(pid):
        members = family(pid)
        time.sleep(0.3)
        return members

    label = uuid.uuid4().hex
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(60)', '{label}']"
    source = f"import subprocess, sys, threading\nstart = lambda: subprocess.Popen({sleeper}, start_new_session=True)\n"
    source += "start()\n"
    if still_starting_them:
        source += "for n in range(1, 9): threading.Timer(n / 5, start).start()"
        monkeypatch.setattr("mlcourse.marking.runner.process.family", slowly_listed)
    assert error_from(source) == ""
    left = [one for one in psutil.process_iter(["cmdline"]) if label in (one.info["cmdline"] or [])]
    assert [one for one in psutil.wait_procs(left, timeout=5)[1] if one.status() != "zombie"] == []


@pytest.mark.parametrize(
    ("source", "limit", "said"),
    [
        ("sum(range(10**15))", {"seconds": 0.5}, "0.5 seconds"),
        ("import time; kept = b'x' * 2**28; time.sleep(60)", {"memory_mb": 200}, "200 MB of memory"),
        (
            "import time\nfor n in 'abc': open(n, 'w').write('x' * 2**19)\ntime.sleep(60)",
            {"file_mb": 1},
            "wrote more",
        ),
        (
            "import subprocess, sys, time\n"
            "for _ in range(5): subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])\n"
            "time.sleep(60)",
            {"processes": 4},
            "4 processes",
        ),
    ],
)
def test_limits(either_way, source, limit, said):
    with pytest.raises(Stopped, match=said):
        error_from(source, **limit)


@needs_bubblewrap
def test_the_worked_notebooks_and_the_exercises_are_hidden(course):
    secrets = [labs.notebooks(solutions=True)[LAB], Path(content.__file__)]
    assert all(path.is_file() for path in secrets)
    for student, path in enumerate([*secrets, Path(labs.__file__)]):
        peek = f"def centroid(points):\n    open({str(path)!r})\n    return points.mean(axis=0)"
        hand_in(course, LAB, f"s{student}", answer(finished(course, LAB), "centroid", peek))
    batch.grade(course, LAB)
    *hidden, visible = (course.record(LAB, student).answers[0] for student in course.students(LAB))
    assert all("FileNotFoundError" in one.message for one in hidden)
    assert visible.status == "passed"


@needs_bubblewrap
def test_an_answer_cannot_reach_the_course(course):
    peek = f"def centroid(points):\n    open({str(course.root / 'mlcourse.json')!r})\n    return points.mean(axis=0)"
    hand_in(course, LAB, "peeks", answer(finished(course, LAB), "centroid", peek))
    hand_in(course, LAB, "links", b"").unlink()
    (course.submitted(LAB, "links") / f"{LAB}.ipynb").symlink_to(course.source(LAB) / f"{LAB}.ipynb")
    batch.grade(course, LAB)
    assert "FileNotFoundError" in course.record(LAB, "peeks").answers[0].message
    assert course.record(LAB, "links").unreadable


def test_a_process_that_cannot_start_is_never_a_mark(course, monkeypatch):
    hand_in(course, LAB, "s1", finished(course, LAB))
    monkeypatch.setattr(sandbox, "command", lambda *_: [sandbox.sys.executable, "-c", "pass"])
    with pytest.raises(UserError, match="did not start"):
        batch.grade(course, LAB)
    assert automatic_marks(course, LAB) == {}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to pin processes to one core")
def test_waiting_for_a_busy_machine_is_not_counted():
    core = min(os.sched_getaffinity(0))
    pinned = f"import os, time\nos.sched_setaffinity(0, [{core}])\n"
    hogs = [
        psutil.Popen([sandbox.sys.executable, "-c", pinned + "while time.process_time() < 9: pass"])
        for _ in range(5)
    ]
    try:
        work = "until = time.process_time() + 0.4\nwhile time.process_time() < until: pass"
        assert error_from(pinned + work, seconds=0.8) == ""
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def test_only_the_answer_that_hangs_is_reported_as_stopped(course):
    course.config.Limits.seconds = 1
    notebook = answer(finished(course, LAB), "centroid", "def centroid(points):\n    while True: pass")
    wrong = "def update_centroids(X, labels, centroids):\n    return centroids + centroid(X)"
    hand_in(course, LAB, "s1", answer(notebook, "update_centroids", wrong))
    batch.grade(course, LAB)
    stopped = [line.split()[0] for line in course.record(LAB, "s1").attention if "was stopped" in line]
    assert stopped == ["centroid"]

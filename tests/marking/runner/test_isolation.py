"""The sandbox's guards, tried against files and a loopback server that these tests set up."""

import ctypes
import os
import re
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from mlcourse import content, labs
from mlcourse.checking.judging import Stopped
from mlcourse.errors import UserError
from mlcourse.grading.autograde import batch
from mlcourse.grading.synthetic import answer, finished
from mlcourse.marking.notebook.cells import Cell
from mlcourse.marking.runner import sandbox
from mlcourse.marking.runner.limits import Limits, family
from mlcourse.marking.runner.process import Conditions, StudentProcess
from mlcourse.marking.submission import KEYS, run_cells
from tests.commands import automatic_marks
from tests.grading.handing_in import hand_in

LAB = "03_kmeans"
SANDBOXES = sandbox.back_ends()


def error_from(source, **limits):
    """What goes wrong when a student's process runs the source; empty if nothing does."""
    policy = "off" if os.environ.get("MLCOURSE_SANDBOX") == "none" else "required"
    with closing(StudentProcess(Conditions(Limits(**limits), KEYS, policy=policy), {})) as process:
        return errors_in(process, [source])[0]


def errors_in(process, sources, kernel=""):
    if not kernel:
        process.ask({"do": "reset", "with_ipython": False}, 30)
        return [process.error_from(source, process.limits.seconds) for source in sources]
    process.kernel = kernel
    run_cells(cells := [Cell("code", source, "", {}) for source in sources], process)
    # nbgrader gives a test 0 for a warning, too.
    bad = [[one for one in cell.outputs if "ename" in one or one.get("name") == "stderr"] for cell in cells]
    return [str(outputs or "") for outputs in bad]


def use(back_end, monkeypatch):
    monkeypatch.setenv("MLCOURSE_SANDBOX", back_end)
    if back_end != "none" and not Conditions().are_confined():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{back_end} does not work here")
    return back_end


@pytest.fixture(params=SANDBOXES)
def confined(request, monkeypatch):
    return use(request.param, monkeypatch)


@pytest.fixture(params=[*SANDBOXES, "none"])
def either_way(request, monkeypatch):
    return use(request.param, monkeypatch)


@pytest.fixture
def attempts(tmp_path):
    """Each is aimed at a file, socket or process that this test has made."""
    (diary := tmp_path / "diary.txt").write_text("private", encoding="utf-8")
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        TemporaryDirectory() as short,
        socket.create_server(f"{short}/service", family=socket.AF_UNIX),
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other,
    ):
        sources = {
            "read": f"open({str(diary)!r}).read()",
            "read by a link": f"os.symlink({str(diary)!r}, 'link'); open('link').read()",
            "read by a program": f"subprocess.run(['cat', {str(diary)!r}], check=True, capture_output=True)",
            "write": f"open({str(tmp_path / 'new.txt')!r}, 'w').close()",
            "change a mode": f"os.chmod({str(diary)!r}, 0o400); assert os.stat({str(diary)!r})[0] & 0o777 == 0o400",
            "empty": f"os.open({str(diary)!r}, os.O_TRUNC | 3)",
            "truncate": f"os.truncate({str(diary)!r}, 0)",
            "delete": f"os.remove({str(diary)!r})",
            "connect": f"socket.create_connection({server.getsockname()!r}, 2).close()",
            "reach a service": f"socket.socket(socket.AF_UNIX).connect('{short}/service')",
            "signal": f"os.kill({other.pid}, 0)",
            "read the answers": "import mlcourse.content.lab03_kmeans",
        }
        if sys.platform == "linux":
            sources["see a process"] = f"open('/proc/{other.pid}/cmdline')"
            sources["limit a process"] = f"import resource; resource.prlimit({other.pid}, 4, (0, 0))"
        yield {name: f"import os, socket, subprocess\n{source}" for name, source in sources.items()}
        other.kill()


def allowed(attempts, kernel=""):
    with closing(StudentProcess(Conditions(hidden=KEYS), {})) as process:
        errors = errors_in(process, attempts.values(), kernel)
    return [name for name, error in zip(attempts, errors, strict=True) if not error]


@pytest.mark.parametrize("kernel", ["", "python3"])
def test_nothing_outside_can_be_reached(confined, attempts, kernel, tmp_path):
    assert allowed(attempts, kernel) == []
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"diary.txt": b"private"}


@pytest.mark.skipif(sys.platform != "linux", reason="some attempts are Linux's own")
def test_each_attempt_works_without_a_sandbox(attempts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    attempts["change a mode"] += f"; os.chmod({str(tmp_path / 'diary.txt')!r}, 0o600)"
    subprocess.run([sys.executable, "-c", "\n".join(attempts.values())], check=True)


@pytest.mark.parametrize("version", [1, 2, 4])
def test_the_landlock_of_older_kernels_is_made_up_for(version, attempts, tmp_path, monkeypatch):
    use("landlock", monkeypatch)
    start = f"from mlcourse.marking.runner import confinement, worker; confinement.abi = lambda: {version}"
    monkeypatch.setattr(
        sandbox, "command", lambda *_: [sys.executable, "-Pc", f"{start}; worker.Worker().serve()"]
    )
    assert allowed(attempts) == []
    assert (tmp_path / "diary.txt").read_bytes() == b"private"


@pytest.mark.skipif(sys.platform != "linux", reason="libseccomp is Linux's")
def test_each_allowed_call_is_known_on_x86_64_and_on_arm64_or_has_a_successor_there():
    from mlcourse.marking.runner import confinement

    def unknown(processor):
        number = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name_arch
        names = f"{confinement.ALLOWED} {confinement.IGNORED}".split()
        return {name for name in names if number(ctypes.c_uint32(processor), name.encode()) < 0}

    assert unknown(0xC000003E) == set()
    older = "dup2 pipe stat lstat access readlink mkdir rmdir unlink rename link symlink arch_prctl fork vfork pause"
    assert unknown(0xC00000B7) == set(f"{older} alarm time getpgrp poll select epoll_wait chmod".split())


@pytest.mark.parametrize("kernel", ["", pytest.param("python3", marks=pytest.mark.slow)])
def test_what_a_right_answer_may_do_works(confined, kernel):
    sources = [
        "import shutil, tempfile; open('a', 'w').close(); shutil.copy2('a', tempfile.mkdtemp())",
        "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as p: assert p.map(abs, [-1]) == [1]",
        "import mimetypes, subprocess; mimetypes.init(); subprocess.run('echo > b', shell=True, check=True)",
    ]
    if kernel:
        sources += [
            "import numpy, sklearn.cluster as c; c.KMeans(2).fit(numpy.eye(4)); c.DBSCAN(n_jobs=2).fit(numpy.eye(4))",
            "import matplotlib.pyplot as plt, pandas; pandas.Series([1]).plot(); plt.savefig('c.png')",
            "name = 'd'\n!echo > {name}\n!pip install absent\nopen('d').close()",
        ]
    with closing(StudentProcess(Conditions(Limits(seconds=30)), {})) as process:
        assert errors_in(process, sources, kernel) == [""] * len(sources)


def test_only_the_scratch_folder_is_writable(confined):
    source = """
import mlcourse, os, sys, tempfile
def is_writable(place):
    try:
        return not tempfile.NamedTemporaryFile(dir=place).close()
    except OSError:
        return False
places = ['.', tempfile.gettempdir(), '/', '/dev', '/usr', sys.prefix + '/lib', mlcourse.__path__[0]]
assert list(map(is_writable, places)) == [True] * 2 + [False] * 5"""
    assert error_from(source) == ""


def test_a_hidden_folder_is_hidden_under_each_of_its_names(confined):
    folder = Path(pytest.__file__).parent
    names = {folder, Path(str(folder).replace("/lib/", "/lib64/"))}
    with closing(StudentProcess(Conditions(hidden=[folder]), {})) as process:
        assert all(errors_in(process, [f"open('{name}/__init__.py')" for name in names]))


def test_the_instructors_environment_is_not_passed_on(either_way, monkeypatch):
    monkeypatch.setenv("LMS_PASSWORD", "synthetic")
    assert "KeyError" in error_from("import os; os.environ['LMS_PASSWORD']")


def test_one_submission_leaves_nothing_for_the_next(either_way):
    paths = "import os, tempfile\npaths = ['left', tempfile.gettempdir() + '/left']\n"
    assert error_from(paths + "for path in paths: open(path, 'w').close()") == ""
    assert error_from(paths + "assert not any(map(os.path.exists, paths))") == ""


@pytest.mark.skipif(sys.platform == "win32", reason="it starts its processes in POSIX's way")
@pytest.mark.parametrize("still_starting_them", [False, True])
def test_no_process_is_left_behind(either_way, still_starting_them, monkeypatch):
    def slowly_listed(pid):
        members = family(pid)
        time.sleep(0.3)
        return members

    label = uuid.uuid4().hex
    sleeper = [sys.executable, "-c", "import os, time; os.setsid(); time.sleep(60)", label]
    source = f"""
import multiprocessing.util, os, threading, time
start = lambda: multiprocessing.util.spawnv_passfds(os.fsencode({sys.executable!r}), {sleeper}, [])
start()
time.sleep(0.3)
"""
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
            "import multiprocessing, time\n"
            "for _ in range(5): multiprocessing.Process(target=time.sleep, args=[60]).start()\n"
            "time.sleep(60)",
            {"processes": 4},
            "4 processes",
        ),
    ],
)
def test_limits(either_way, source, limit, said):
    with pytest.raises(Stopped, match=said):
        error_from(source, **limit)


@pytest.mark.parametrize("source", ["bytes(2**40)", "import os; os._exit(1)", "1 / 0"])
def test_a_process_remembers_that_it_may_have_run_out_of_memory(source):
    with closing(StudentProcess(Conditions(policy="preferred"), {})) as process, suppress(Stopped):
        process.error_from(source)
    assert process.ran_out_of_memory == (source != "1 / 0")


def test_the_worked_notebooks_and_the_exercises_are_hidden(confined, course):
    secrets = [labs.notebooks(solutions=True)[LAB], Path(content.__file__)]
    assert all(path.is_file() for path in secrets)
    for student, path in enumerate([*secrets, Path(labs.__file__)]):
        peek = f"def centroid(points):\n    open({str(path)!r})\n    return points.mean(axis=0)"
        hand_in(course, LAB, f"s{student}", answer(finished(course, LAB), "centroid", peek))
    batch.grade(course, LAB)
    *hidden, visible = (course.record(LAB, student).answers[0] for student in course.students(LAB))
    assert all(re.search("FileNotFoundError|PermissionError", one.message) for one in hidden)
    assert visible.status == "passed"


def test_an_answer_cannot_reach_the_course(confined, course):
    peek = f"def centroid(points):\n    open({str(course.root / 'mlcourse.json')!r})\n    return points.mean(axis=0)"
    hand_in(course, LAB, "peeks", answer(finished(course, LAB), "centroid", peek))
    hand_in(course, LAB, "links", b"").unlink()
    (course.submitted(LAB, "links") / f"{LAB}.ipynb").symlink_to(course.source(LAB) / f"{LAB}.ipynb")
    batch.grade(course, LAB)
    assert re.search("FileNotFoundError|PermissionError", course.record(LAB, "peeks").answers[0].message)
    assert course.record(LAB, "links").unreadable


def test_a_process_that_cannot_start_is_never_a_mark(confined, course, monkeypatch):
    hand_in(course, LAB, "s1", finished(course, LAB))
    monkeypatch.setattr(sandbox, "command", lambda *_: [sys.executable, "-c", "pass"])
    with pytest.raises(UserError, match="did not start"):
        batch.grade(course, LAB)
    assert automatic_marks(course, LAB) == {}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to pin processes to one core")
def test_waiting_for_a_busy_machine_is_not_counted():
    core = min(os.sched_getaffinity(0))
    pinned = f"import os, time\nos.sched_setaffinity(0, [{core}])\n"
    hogs = [
        psutil.Popen([sys.executable, "-c", pinned + "while time.process_time() < 9: pass"]) for _ in range(5)
    ]
    try:
        work = "until = time.process_time() + 0.4\nwhile time.process_time() < until: pass"
        assert error_from(pinned + work, seconds=0.8) == ""
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.slow
def test_only_the_answer_that_hangs_is_reported_as_stopped(course):
    course.config.Limits.seconds = 1
    notebook = answer(finished(course, LAB), "centroid", "def centroid(points):\n    while True: pass")
    wrong = "def update_centroids(X, labels, centroids):\n    return centroids + centroid(X)"
    hand_in(course, LAB, "s1", answer(notebook, "update_centroids", wrong))
    batch.grade(course, LAB)
    stopped = [line.split()[0] for line in course.record(LAB, "s1").attention if "was stopped" in line]
    assert stopped == ["centroid"]

"""The zip's two scripts, in the folders that Gradescope documents."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from mlcourse.grading.autograde import grader
from mlcourse.grading.gradescope import run
from mlcourse.grading.gradescope.bundle import write_autograder
from mlcourse.grading.gradescope.run import HandIn, Setting
from mlcourse.grading.intake.enrol import enrol
from mlcourse.grading.roster.names import Person
from mlcourse.grading.synthetic import answer, as_bytes, finished
from mlcourse.marking.runner.process import MachineTrouble
from tests.grading.damage import FARTHEST, FILE, LAB
from tests.grading.downloads import configure, grade, marks
from tests.grading.handing_in import hand_in

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's containers are Linux"),
    pytest.mark.xdist_group("gradescope"),
]
UNHEARD_OF = "def centroid(points):\n    return np.sum(points, axis=0) / (len(points) + 2)"
GREEDY = "def lloyd(X, centroids, max_iter):\n    return np.ones(90_000_000)"  # 720 MB
GREEDY_CELL = "kept = np.ones(90_000_000)\ndef lloyd(X, centroids, max_iter):\n    return kept[:2]"


def metadata(*users, due="2026-03-02T09:00:00.000000-08:00"):
    """Handed in 25 hours after that."""
    users = users or [{"id": 1, "name": "Synthetic Adder", "email": "adder@example.org"}]
    about = {"created_at": "2026-03-03T10:00:00.123456-08:00", "users": users, "previous_submissions": []}
    return json.dumps(
        about | {"assignment": {"due_date": due, "late_due_date": None, "total_points": "20.0"}}
    )


@pytest.fixture(scope="module")
def graded(copy_of_a_course):
    """s1 has `assign` and `centroid` wrong, and is late as in `metadata`. s2 has an extension."""
    course = copy_of_a_course()
    configure(course, "c.LatePenalty.percent_per_day = 10")
    work = answer(answer(finished(course, LAB), "assign", FARTHEST), "centroid", UNHEARD_OF)
    hand_in(course, LAB, "s1", work, time="2026-03-03 18:00:00")
    enrol(course, LAB, [Person(("s2",), "Synthetic", "Badger", "badger@example.org")])
    grade(course, due="2026-03-02 17:00", extensions=["s2=3 days"], auto_only=True)
    assert "16 autograder points" in write_autograder(course, LAB)
    return course


def laid_out(course, root):
    with zipfile.ZipFile(course.results(LAB) / "autograder.zip") as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16 & 0o777)
    shutil.copy(root / "source" / "run_autograder", root)
    for name in ("submission", "results"):
        (root / name).mkdir()
    (root / "submission_metadata.json").write_text(metadata(), encoding="utf-8")
    return root


@pytest.fixture
def root(graded, tmp_path):
    return laid_out(graded, tmp_path / "autograder")


def results_of(root, work, **environment):
    (root / "submission" / "my work.ipynb").write_bytes(work)
    done = subprocess.run(["./run_autograder"], cwd=root, env=os.environ | environment, capture_output=True)
    print(done.stdout.decode(), done.stderr.decode())
    assert done.returncode == 0
    return json.loads((root / "results" / "results.json").read_bytes())


def assert_as_graded(course, results):
    checks = [one for one in course.record(LAB, "s1").answers if one.kind == "check"]
    *tests, late = results["tests"]
    assert [(test["name"], test["score"], test["max_score"], test["output"]) for test in tests] == [
        (one.name, one.score, one.out_of, one.message) for one in checks
    ]
    assert "farthest" in "".join(test["output"] for test in tests).lower()
    assert "line 2" in next(test["output"] for test in tests if test["name"] == "centroid")
    earned = sum(one.score for one in checks)
    assert results["score"] == float(marks(course)["s1"]["total"]) == pytest.approx(0.8 * earned)
    assert late["score"] == pytest.approx(-0.2 * earned)


def test_the_mlcourse_in_the_zip_gives_the_marks_and_leads_of_grade(graded, root, tmp_path):
    shutil.copytree(root / "source" / "mlcourse", tmp_path / "site" / "mlcourse")
    work = (graded.submitted(LAB, "s1") / FILE).read_bytes()
    assert_as_graded(
        graded, results_of(root, work, MLCOURSE_PREFIX=sys.prefix, PYTHONPATH=str(tmp_path / "site"))
    )
    assert root.stat().st_mode & 0o077 == 0
    assert sorted(path.name for path in (root / "source" / "course").iterdir()) == [
        "mlcourse.json",
        "nbgrader_config.py",
        "release",
        "source",
    ]


@pytest.mark.parametrize(
    "greedy", [GREEDY, pytest.param(GREEDY_CELL, marks=pytest.mark.slow)], ids=["an answer", "a cell"]
)
def test_what_might_pass_with_the_courses_memory_goes_to_a_person(graded, root, greedy):
    work = as_bytes(answer(finished(graded, LAB), "lloyd", greedy))
    results = results_of(root, work, MLCOURSE_PREFIX=sys.prefix)
    assert [test["name"] for test in results["tests"] if "A person" in test["output"]] == ["lloyd"]
    assert '"score"' not in json.dumps(results) and "centroid (2/2)" in json.dumps(results)
    assert "lloyd may have run out of memory" in results["output"]


def test_slow_work_goes_to_a_person_before_gradescope_would_stop_it(graded, root):
    with (root / "source/course/nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("\nc.Gradescope.minutes = 0.08\nc.Limits.seconds = 600\n")
    work = as_bytes(answer(finished(graded, LAB), "centroid", "import time\ntime.sleep(500)"))
    results = results_of(root, work, MLCOURSE_PREFIX=sys.prefix)
    assert "ran out of time" in results["output"] and "score" not in json.dumps(results)


def test_work_is_due_on_the_latest_date_that_any_of_them_was_given(root):
    def due(*users, **given):
        (root / "submission_metadata.json").write_text(metadata(*users, **given), encoding="utf-8")
        return str(Setting.read(root / "source").due_for(HandIn.read(root / "submission_metadata.json")))

    assert due() == due(due=None) == due(due="2026-03-01T00:00:00Z") == "2026-03-02 17:00:00"
    assert due(due="2026-03-04T09:00:00-08:00") == "2026-03-04 17:00:00"
    assert due({"name": "Another"}, {"email": "Badger@example.org", "sid": None}) == "2026-03-05 17:00:00"


def test_unreadable_work_and_trouble_have_no_score(graded, root, monkeypatch):
    monkeypatch.setattr(run, "_enter_the_container", lambda: 500)  # which would limit these tests' own memory
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(run.sandbox, "BACK_ENDS", run.sandbox.BACK_ENDS)

    def results(work):
        (root / "submission" / FILE).write_bytes(work)
        run.run(root)
        text = (root / "results" / "results.json").read_text(encoding="utf-8")
        assert "score" not in text and "not a mark of 0" in text
        return json.loads(text)

    def full_disk(*arguments):
        raise MachineTrouble("the disk is full")

    right = as_bytes(finished(graded, LAB))
    assert "cut short" in results(right[:900])["output"]
    monkeypatch.setattr(grader, "mark", full_disk)
    assert results(right)["extra_data"] == {"status": "needs_marking"}
    (root / "submission_metadata.json").write_text("{", encoding="utf-8")
    assert "could not finish" in results(right)["output"]


def test_the_image_builds_for_a_lab_that_is_past_due_and_has_a_penalty(graded, tmp_path):
    source = laid_out(graded, tmp_path / "autograder") / "source"
    # Setting up also shuts the installed answers away, which the other tests still need.
    code = f"""from pathlib import Path; from mlcourse.grading.gradescope import run
run.SOLUTIONS, run.KEYS = Path({str(tmp_path)!r}), []; run.set_up(Path({str(source)!r}))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and "16 out of 16 from the automatic checks." in done.stdout, done


@pytest.mark.long
def test_the_real_setup_where_bubblewrap_does_not_work(graded):
    """It needs root, a package index, and a Python in /usr/bin that has venv."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        root, prefix, programs = (
            laid_out(graded, Path(name, "autograder")),
            Path(name, "venv"),
            Path(name, "bin"),
        )
        programs.mkdir()
        for forbidden in ("bwrap", "apt-get"):
            (programs / forbidden).symlink_to("/bin/false")
        environment = {"MLCOURSE_PREFIX": str(prefix), "PATH": f"{programs}:/usr/bin:/bin", "PYTHONPATH": ""}
        environment["MLCOURSE_SANDBOX"] = "nobody"
        subprocess.run(["bash", "source/setup.sh"], cwd=root, env=os.environ | environment, check=True)
        assert_as_graded(
            graded, results_of(root, (graded.submitted(LAB, "s1") / FILE).read_bytes(), **environment)
        )

        (package,) = prefix.glob("lib/*/site-packages/mlcourse")
        private = [root / "source/course/mlcourse.json", root / "results/results.json"]
        private += [package / "solutions" / FILE, package / "content/__init__.py"]
        assert all(path.is_file() for path in private)
        prying = f"""def centroid(points):
    import os, pandas, scipy.spatial, sklearn.cluster, matplotlib.pyplot
    assert not any(os.access(path, os.R_OK) for path in {list(map(str, private))})
    assert not os.access({str(package / "marking/runner/worker.py")!r}, os.W_OK)
    return points.mean(axis=0)"""
        work = answer(answer(finished(graded, LAB), "centroid", prying), "lloyd", GREEDY)
        results = results_of(root, as_bytes(work), **environment)
        assert [test["name"] for test in results["tests"] if "A person" in test["output"]] == ["lloyd"]
        assert "lloyd may have run out of memory" in results["output"]

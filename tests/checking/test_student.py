"""What a student calls: check, hint, progress and ready."""

import re
import subprocess
import sys

import pytest

from mlcourse import assess, check, hint, progress, ready, student
from tests.checking.notebook import SPREAD, notebook


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(student, "_statuses", {})
    monkeypatch.setattr(student, "_hints_given", {})
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)


def centroid(points):
    return points.mean(axis=0)


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_check_shows_the_report_and_raises_unless_it_passed(capsys):
    assert check("centroid", centroid) is None
    assert capsys.readouterr().out.startswith("centroid: passed")
    for answer in (sum, ...):
        with pytest.raises(AssertionError, match=r'hint\("centroid"\)'):
            check("centroid", answer)
        assert capsys.readouterr().out.strip() == assess("centroid", answer).message


def test_assess_shows_nothing(capsys):
    assess("centroid", sum)
    assert capsys.readouterr() == ("", "")


def test_a_script_ends_without_a_traceback():
    done = python("from mlcourse import check; check('centroid', sum)")
    assert done.returncode == 1
    assert done.stderr == 'centroid has not passed yet. For a nudge, run hint("centroid").\n'


def test_a_check_loads_neither_nbgrader_nor_a_plotting_library():
    done = python(
        "import sys; from mlcourse import check, assess\n"
        "assert '<svg' in assess('centroid', sum).html\n"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = set(done.stdout.split())
    assert "numpy" in loaded
    assert not loaded & {"nbgrader", "matplotlib", "anywidget", "ipywidgets", "pandas", "scipy", "IPython"}


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(ValueError, match='Did you mean "standardise"'):
        check("standardize", sum)
    with pytest.raises(ValueError, match="Give the name first"):
        check([1], "centroid")


def test_hints_come_one_at_a_time_and_then_start_again(capsys):
    for _ in range(3):
        hint(SPREAD)
    assert re.findall(r"Hint (\d) of 2.*\n\n(.*)", capsys.readouterr().out) == [
        ("1", "Two values matter."),
        ("2", "Which two?"),
        ("1", "Two values matter."),
    ]


def test_progress_shows_the_latest_check_of_each_answer_in_the_lab(capsys):
    progress()
    assert "Nothing checked yet" in capsys.readouterr().out
    for name, answer in [("centroid", sum), ("assign", ...), ("update_centroids", max)]:
        with pytest.raises(AssertionError):
            check(name, answer)
    check("centroid", centroid)
    capsys.readouterr()
    progress()
    title, *lines = map(str.strip, capsys.readouterr().out.splitlines())
    assert title.startswith("03_kmeans: 1 of ")
    assert lines[:4] == [
        "centroid: passed",
        "assign: not attempted yet",
        "update_centroids: not right yet",
        "lloyd: not checked yet",
    ]
    progress(1)
    assert capsys.readouterr().out.startswith("01_perceptron: 0 of ")
    with pytest.raises(ValueError, match="There is no lab called 42"):
        progress(42)


def test_ready_says_which_answers_to_finish(capsys):
    assert ready(centroid=centroid)
    assert not capsys.readouterr().out
    assert not ready(centroid=centroid, assign=..., lloyd=max)
    assert "your `assign` and `lloyd`" in capsys.readouterr().out


def test_an_answer_that_passes_only_with_our_helper_is_not_ready_to_run(capsys):
    variables = notebook(
        """
        def centroid(points): raise NotImplementedError
        def update_centroids(X, labels, old):
            return [centroid(X[labels == j]) if j in labels else m for j, m in enumerate(old)]
        """
    )
    assert not ready(update_centroids=variables["update_centroids"])
    assert "uses your `centroid`." in capsys.readouterr().out


def test_a_helper_that_passed_in_a_loose_form_is_pointed_to_its_advice(capsys):
    variables = notebook(
        """
        def centroid(points): return points.mean(axis=0).tolist()
        def update_centroids(X, labels, old):
            return [centroid(X[labels == j]).astype(float) if j in labels else m for j, m in enumerate(old)]
        """
    )
    check("centroid", variables["centroid"])
    assert "np.array" in capsys.readouterr().out
    assert not ready(update_centroids=variables["update_centroids"])
    assert "follow that advice" in capsys.readouterr().out

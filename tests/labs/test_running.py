"""What the labs' cells do when they are run. nbval runs the worked notebooks, in a real kernel."""

import doctest
import re

import numpy as np
import pytest
from matplotlib import pyplot

from mlcourse import student
from tests.labs.reading import LABS, MARKED, cells


@pytest.fixture(autouse=True)
def a_fresh_start(monkeypatch, tmp_path):
    monkeypatch.setattr(student, "_statuses", {})
    monkeypatch.setattr(student, "_hints_given", {})
    monkeypatch.setattr("sys.excepthook", print)  # `check` replaces only Python's own
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.mark.parametrize("lab", LABS)
def test_an_untouched_lab_runs_to_the_end_and_so_does_its_library_example(lab, capsys):
    namespace = {}
    for cell in cells(lab, worked=False):
        if "raises-exception" in cell.metadata.get("tags", []):
            with pytest.raises(student.NotPassed):
                exec(cell.source, namespace)
        elif cell.cell_type == "code":
            exec(cell.source, namespace)
    if lab in MARKED:
        assert set(student._statuses.values()) == {"not_attempted"}
        [example] = re.findall(r"(?s)```python\n(.*?)```", cells(lab)[-1].source)
        capsys.readouterr()
        exec(example, namespace)
        assert capsys.readouterr().out


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", re.sub(r"np\.\w+|dtype=\w+", "", text))]


@pytest.mark.parametrize("lab", MARKED)
def test_the_docstrings_examples_are_what_the_worked_answers_give(lab, capsys):
    namespace, examples = {}, []
    for cell in cells(lab):
        role = cell.metadata.get("nbgrader", {})
        if cell.cell_type == "code" and not role.get("grade") and "demo" not in cell.metadata.get("tags", []):
            exec(cell.source, namespace)
            if docstring := re.search(r'(?s)"""(.*?)"""', cell.source):
                examples += doctest.DocTestParser().get_examples(docstring[1])
    assert examples
    for example in examples:
        exec(compile(example.source, lab, "single"), namespace)  # which prints a value, as the prompt does
        shown = numbers_in(capsys.readouterr().out)
        np.testing.assert_allclose(shown, numbers_in(example.want), atol=1e-4, err_msg=example.source)

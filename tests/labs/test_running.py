"""What the labs' cells do when they are run. nbval runs the worked notebooks, in a real kernel."""

import doctest
import re
from functools import partial

import numpy as np
import pytest
from matplotlib import pyplot

from mlcourse import content, student
from mlcourse.checking import Exercise
from mlcourse.checking.calling import as_lists
from tests.labs.reading import LABS, MARKED, cells, prose, tags, worked_answers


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
def test_an_untouched_lab_runs_to_the_end(lab, capsys):
    namespace = {}
    for cell in cells(lab, worked=False):
        if cell.source.startswith("check("):
            assert "raises-exception" in tags(cell)
            with pytest.raises(student.NotPassed):
                exec(cell.source, namespace)
        elif cell.cell_type == "code":
            exec(cell.source, namespace)
    if lab in MARKED:
        assert set(student._statuses.values()) == {"not_attempted"}
        assert "They agree" not in capsys.readouterr().out


@pytest.mark.parametrize("lab", MARKED)
def test_the_library_agrees_with_the_worked_answers(lab, capsys):
    [example] = [cell.source for cell in cells(lab) if "library" in tags(cell)]
    assert re.match("from (sklearn|scipy|minisom)", example)
    exec(example, dict(worked_answers(lab)))
    assert capsys.readouterr().out.endswith("They agree: True\n")


def as_floats(result):
    if isinstance(result, tuple):
        return tuple(map(as_floats, result))
    return result.astype(float) if isinstance(result, np.ndarray) else result


def run_demo(source, namespace, capsys):
    """What the cell printed, apart from timings, and the data that it drew."""
    exec(source, namespace)
    panels = [panel for number in pyplot.get_fignums() for panel in pyplot.figure(number).axes]
    drawn = [dots.get_offsets() for panel in panels for dots in panel.collections]
    drawn += [image.get_array() for panel in panels for image in panel.images]
    pyplot.close("all")
    said = re.sub(r"[\d.]+ s\b", "", capsys.readouterr().out)
    return numbers_in(said), re.findall("True|False", said), [np.asarray(one).tolist() for one in drawn]


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS[:9])
def test_demonstrations_come_out_the_same_from_lists_or_floats_which_the_checks_accept(lab, capsys):
    plain = worked_answers(lab) | {"ready": lambda **_: True}
    loose = [dict(plain), dict(plain)]
    for task in (*content.LABS[lab], *content.EXTRAS[lab]):
        for namespace, form in zip(loose, (as_lists, as_floats), strict=True):
            if isinstance(task, Exercise):
                answer = partial(lambda form, f, *given: form(f(*given)), form, plain[task.name])
                if student.assess(task, answer).status == "passed":
                    namespace[task.name] = answer
    for cell in cells(lab):
        if "demo" in tags(cell) and not re.match(r"check\(|progress|widgets\.", cell.source):
            before = dict(plain)
            expected = run_demo(cell.source, plain, capsys)
            for namespace in loose:
                if "ready(" in cell.source:
                    assert run_demo(cell.source, namespace, capsys) == expected, cell.source
                else:
                    namespace |= {name: plain[name] for name in plain if plain[name] is not before.get(name)}


def test_the_project_describes_every_row_of_a_large_table_of_small_numbers(tmp_path, capsys):
    rows = np.repeat([[0.00123, 0.002], [0.00456, 0.007]], [700, 500], axis=0)
    rows += np.random.default_rng(0).normal(0, 1e-6, rows.shape)
    np.savetxt(tmp_path / "small.csv", rows, "%.7f", ",", header="lead,zinc", comments="")
    namespace = dict(worked_answers("08_evaluation"))
    for cell in cells("08_evaluation"):
        if cell.cell_type == "code" and re.search("my_file|whole_table", cell.source):
            exec(cell.source.replace('my_file = ""', 'my_file = "small.csv"'), namespace)
    said = capsys.readouterr().out
    for claim in ("500 of the 1,200 rows", ": 700 rows", ": 500 rows", "0.00123  lead", "0.00456  lead"):
        assert claim in said


@pytest.mark.parametrize("lab", MARKED)
def test_imports_each_module_that_its_text_or_hints_recommend(lab):
    hints = [hint for task in (*content.LABS[lab], *content.EXTRAS[lab]) for hint in task.hints]
    text = " ".join([prose(lab), *hints])
    named = set(re.findall(r"`(distances|perceptron|kmeans|ahc|life|som|evaluation|datasets)\.\w", text))
    assert named | ({"distances"} if lab == "02_similarity" else set()) <= set(worked_answers(lab))


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", re.sub(r"np\.\w+|dtype=\w+", "", text))]


@pytest.mark.parametrize("lab", LABS[:9])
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

"""The notebooks are what their sources generate, and the students' give nothing away."""

import re

import nbformat
import pytest

from mlcourse import content, labs
from scripts.build_labs import ROOT, generated

SOURCES = sorted((ROOT / "solutions").glob("*.py"))


def test_every_notebook_has_a_source():
    stems = [source.stem for source in SOURCES]
    assert list(labs.notebooks()) == list(labs.notebooks(solutions=True)) == stems
    assert len(stems) == 10


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_is_up_to_date(source):
    for path, text in generated(source).items():
        assert path.read_text(encoding="utf-8") == text, "run python scripts/build_labs.py"


@pytest.mark.parametrize("lab", labs.notebooks())
def test_no_solution_leaks(lab):
    released = nbformat.read(labs.notebooks()[lab], as_version=4)
    worked = nbformat.read(labs.notebooks(solutions=True)[lab], as_version=4)
    text = "".join("".join(cell.source.split()) for cell in released.cells)
    assert not re.search("BEGINSOLUTION|Modelanswer|Markingguide", text)
    assert not any(cell.get("outputs") for cell in released.cells)
    for cell in worked.cells:
        assert "raises-exception" not in cell.metadata.get("tags", []), (
            "nbval would ignore this cell's failure"
        )
        for solution in re.findall(r"(?s)### BEGIN SOLUTION(.*?)### END SOLUTION", cell.source):
            assert "".join(solution.split()) not in text


@pytest.mark.parametrize("lab", labs.notebooks())
def test_checks_every_exercise_of_the_lab_under_its_own_name(lab):
    cells = nbformat.read(labs.notebooks()[lab], as_version=4).cells
    checks = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in cells
        if cell.metadata.get("nbgrader", {}).get("locked")
    }
    assert checks == {one.name: f'check("{one.name}", {one.name})' for one in content.LABS.get(lab, ())}

"""A notebook from the first release, which has none of the optional cells, is still the same lab."""

import json
import tarfile
from functools import cache
from pathlib import Path

import pytest

from mlcourse import labs
from mlcourse.marking.notebook.cells import cells_of, landmarks, read_cells
from mlcourse.marking.notebook.choose import choose
from mlcourse.marking.notebook.template import Template, find_checks
from tests.labs.reading import LABS, MARKED


@cache
def stored():
    with tarfile.open(Path(__file__).parents[1] / "released" / "format_1.tar.xz") as archive:
        notebooks = [member for member in archive if member.name.endswith(".ipynb")]
        return {member.name.split("course/")[-1]: archive.extractfile(member).read() for member in notebooks}


@cache
def template(lab):
    cells = read_cells(labs.notebooks()[lab])
    return Template(lab, cells, checks=find_checks(cells))


def chosen(folder, notebook, lab):
    path = folder / f"{lab}.ipynb"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    others = {other: landmarks(template(other).cells) for other in LABS if other != lab}
    return choose([path], [template(lab)], others)


def released(lab):
    return json.loads(stored()[f"release/{lab}/{lab}.ipynb"])


@pytest.mark.parametrize("lab", LABS)
def test_the_marked_cells_are_as_they_were_released_but_for_line_breaks(lab):
    def marked(cells):
        return [(one.id, one.nbgrader, one.gist) for one in cells if one.grade_id and not one.is_optional]

    before = cells_of(json.loads(stored()[f"source/{lab}/{lab}.ipynb"]))
    assert marked(read_cells(labs.notebooks(solutions=True)[lab])) == marked(before)


@pytest.mark.parametrize("lab", MARKED)
def test_needs_no_repair_and_none_of_its_prose_is_taken_for_an_answer(lab, tmp_path):
    choice = chosen(tmp_path, released(lab), lab)
    assert (choice.refused, choice.notes, choice.attention) == ({}, [], [])
    assert choice.chosen[template(lab)].amount_of_work() == 0


@pytest.mark.parametrize("lab", MARKED)
def test_is_named_when_handed_in_for_the_next_lab(lab, tmp_path):
    other = MARKED[(MARKED.index(lab) + 1) % len(MARKED)]
    [cause] = chosen(tmp_path, released(lab), other).refused.values()
    assert cause == f"{other}.ipynb is the notebook for {lab}"


def test_a_question_whose_opening_was_reworded_is_not_taken_for_its_answer(tmp_path):
    notebook, lab = released("08_evaluation"), "08_evaluation"
    written = next(
        index for index, cell in enumerate(notebook["cells"]) if cell["id"] == "close_on_one_score"
    )
    notebook["cells"][written - 1]["source"][0] = "Once it opened otherwise.\n"
    assert chosen(tmp_path, notebook, lab).chosen[template(lab)].amount_of_work() == 0

    notebook["cells"][written - 1]["source"].append("\n\nNo: look at the sizes.")
    stands_for = chosen(tmp_path, notebook, lab).chosen[template(lab)].stands_for
    [answer] = [theirs for ours, theirs in stands_for.items() if ours.grade_id == "close_on_one_score"]
    assert answer.source.strip() == "No: look at the sizes."

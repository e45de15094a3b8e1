"""Every lab has the shape that the course promises, and docs/course.md describes the labs as they are."""

import ast
import re
from pathlib import Path

import pytest

from mlcourse.content import EXTRAS
from tests.labs.reading import LABS, MARKED, cells, graded, marks, prose, sections, tags

COURSE_PAGE = (Path(__file__).parents[2] / "docs" / "course.md").read_text(encoding="utf-8")


def code(lab):
    return [cell for cell in cells(lab) if cell.cell_type == "code"]


@pytest.mark.parametrize("lab", MARKED)
def test_opens_with_a_question_its_outcomes_and_its_marks(lab):
    opening = cells(lab)[0].source
    total = sum(points for _, _, points, _ in graded(lab))
    assert re.match(rf"(?s)# Lab {lab[:2]} · [^\n]+\n\n\*\*[^*]+\?\*\*", opening)
    assert len(re.findall(r"(?m)^- ", opening)) >= 3
    assert f"{total} marks. Builds on" in opening


@pytest.mark.parametrize("lab", MARKED)
def test_shows_a_failure_and_ends_with_a_summary_and_a_challenge(lab):
    assert "Where it fails" in sections(lab)
    assert sections(lab)[-2:] == ["Summary", "Going further (optional)"]
    assert [cell for cell in code(lab) if "optional" not in tags(cell)][-1].source == "progress()"
    assert re.search(r"(?s)### Your decision: .*## Summary.*### Challenge: .*### The same job in", prose(lab))
    assert any("_explorer(" in cell.source for cell in code(lab))


@pytest.mark.parametrize("lab", LABS[:9])
def test_the_core_holds_every_mark_and_its_times_add_up(lab):
    [end] = [index for index, cell in enumerate(cells(lab)) if "**The core ends here.**" in cell.source]
    assert not any(cell.metadata.get("nbgrader", {}).get("grade") for cell in cells(lab)[end:])
    rows = re.findall(r"(?m)^\| (.+?) \|.*?(\d+) min\W+(\d+) min", cells(lab)[0].source)
    core = next(index for index, row in enumerate(rows) if row[0].startswith("**The core"))
    for column in (1, 2):
        assert core == 0 or sum(int(row[column]) for row in rows[:core]) == int(rows[core][column])
    assert core == 0 or f"*{rows[core][2]} to {rows[core][1]} minutes," in cells(lab)[0].source
    assert core == 0 or f"| {lab[:2]} | {rows[core][1]} | {rows[core][2]} |" in COURSE_PAGE


def test_practice_ends_each_lab_and_leads_the_revision():
    for number, lab in enumerate(MARKED, start=1):
        practice, twist = code(lab)[-2:]
        assert practice.source == f"widgets.practice({number})" and f"twist({number})" in twist.source
        assert "optional" in tags(practice) and "optional" in tags(twist)
    assert code(LABS[9])[0].source.endswith("widgets.practice()")


@pytest.mark.parametrize("lab", LABS)
def test_each_extra_has_a_heading_a_stub_and_a_check_and_no_marks(lab):
    found = []
    for heading, answer, check in zip(cells(lab), cells(lab)[1:], cells(lab)[2:], strict=False):
        if "optional" in tags(answer) and "nbgrader" in answer.metadata:
            [stub] = ast.parse(answer.source).body
            assert stub.returns and f">>> {stub.name}(" in ast.get_docstring(stub)
            assert f"`{stub.name}` (no marks)" in heading.source and not answer.metadata.nbgrader.grade
            assert check.source == f'check("{stub.name}", {stub.name})'
            assert tags(check) == ["demo", "optional"] and "nbgrader" not in check.metadata
            found.append(stub.name)
    assert sorted(found) == sorted(extra.name for extra in EXTRAS[lab])


@pytest.mark.parametrize("lab", MARKED)
def test_pasted_code_cannot_earn_everything(lab):
    kinds = [kind for kind, *_ in graded(lab)]
    assert kinds.count("Question") >= 2 and kinds.count("Written") >= 1
    for cell in cells(lab):
        if cell.cell_type == "markdown" and "nbgrader" in cell.metadata:
            assert "**Model answer.**" in cell.source and "**Marking guide.**" in cell.source


@pytest.mark.parametrize("lab", MARKED)
def test_each_heading_states_the_marks_that_are_given(lab):
    for kind, name, points, lead in graded(lab):
        assert re.match(rf"### {kind}.* \({points} marks?\)\n", lead), name


@pytest.mark.parametrize("lab", MARKED)
def test_each_stub_is_typed_and_has_a_worked_example(lab):
    stubs = {cell.id: cell.source for cell in cells(lab, worked=False)}
    for name in (name for kind, name, *_ in graded(lab) if kind == "Exercise"):
        [stub] = ast.parse(stubs[f"{name}_answer"]).body
        assert stub.returns and all(argument.annotation for argument in stub.args.args), name
        assert f">>> {name}(" in ast.get_docstring(stub), name


@pytest.mark.parametrize("lab", MARKED)
def test_grading_can_skip_all_but_the_imports_and_the_answers(lab):
    for cell in code(lab):
        if "nbgrader" not in cell.metadata and "demo" not in cell.metadata.get("tags", []):
            statements = ast.parse(cell.source).body
            assert all(isinstance(line, ast.Import | ast.ImportFrom) for line in statements), cell.source


@pytest.mark.parametrize("lab", LABS)
def test_no_code_cell_scrolls_sideways_on_a_small_laptop(lab):
    # At 1280 pixels, with its file list open, JupyterLab shows 107 characters. A scroll bar takes two.
    both = [*cells(lab), *cells(lab, worked=False)]
    lines = [line for cell in both if cell.cell_type == "code" for line in cell.source.splitlines()]
    assert [line for line in lines if len(line) > 105] == []


@pytest.mark.parametrize("lab", LABS)
def test_links_lead_to_labs(lab):
    assert set(re.findall(r"\]\((\w+)\.ipynb\)", prose(lab))) <= set(LABS)


@pytest.mark.parametrize("lab", MARKED)
def test_the_course_page_has_the_marks(lab):
    each = [marks(lab, kind) for kind in ("Exercise", "Question", "Written")]
    assert f"| `{lab}` | {' | '.join(map(str, each))} | {sum(each)} |" in COURSE_PAGE


def test_the_course_page_maps_topics_to_real_sections():
    rows = re.findall(r"(?m)^\| (0\d) \| (\*.+) \|$", COURSE_PAGE)
    places = [(number, title) for number, row in rows for title in re.findall(r"\*(.+?)\*", row)]
    assert {LABS[int(number)] for number, _ in places} == set(MARKED)
    assert [(number, title) for number, title in places if title not in sections(LABS[int(number)])] == []

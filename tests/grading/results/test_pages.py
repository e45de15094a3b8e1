import html
import re

import pytest

from mlcourse.grading.synthetic import blank, cell, finished
from mlcourse.marking.notebook.markup import rendered
from tests.grading.damage import LAB, WRITTEN
from tests.grading.downloads import export, grade, saved
from tests.grading.handing_in import hand_in
from tests.grading.results.conftest import MARKUP
from tests.grading.small_course import comment, feedback


@pytest.fixture
def pages(marked, tmp_path):
    with marked.gradebook() as gradebook:
        gradebook.find_comment(WRITTEN, LAB, LAB, "101").manual_comment = f"Think again. {MARKUP}"
        gradebook.db.commit()
    export(marked, class_list=saved(tmp_path, "class.csv", f"ID,Name\n101,{MARKUP}"))
    return {path.stem: path.read_text(encoding="utf-8") for path in marked.results(LAB).rglob("*.html")}


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_what_people_typed_stays_text_and_nothing_is_fetched(pages):
    assert f"Think again. {MARKUP}" in words(pages["101"])
    for page in pages.values():
        assert not re.search(r"<(script|img|link)|(src|href)=\"?http", page)


def test_feedback_diagnoses_but_gives_nothing_away(marked, pages):
    shown = words(pages["101"])
    assert "farthest" in shown.lower() and "Expected" in shown
    assert cell(finished(marked, LAB), "assign_answer")["source"].splitlines()[-1].strip() not in shown
    assert "Model answer" not in shown and "Model answer" in words(pages["report"])
    assert str(marked.secret) not in shown


def test_feedback_points_to_nothing_that_is_not_there(marked):
    hand_in(marked, LAB, "105", blank(marked, LAB))
    grade(marked)
    for student in ("101", "105"):
        shown = " ".join(words(feedback(marked, student)).split())
        assert "explorer in the notebook" in shown
        assert not re.search("run its cell|explorer (below|above)", shown)


def test_with_auto_only_a_comment_stays_with_its_own_answer(marked):
    comment(marked, "101", WRITTEN, "On the written one.")
    comment(marked, "101", "lloyd_answer", "On the loop.")
    export(marked, auto_only=True)
    page, others = feedback(marked, "101").split("<h2>Other comments</h2>")
    (section,) = [one for one in page.split("<section") if "From your marker" in one]
    assert "<h2>lloyd</h2>" in section and "On the loop." in section
    assert f"on {WRITTEN}" in others and "On the written one." in others


def test_unreadable_work_is_not_shown_as_zero(pages):
    assert "could not be read" in pages["104"]
    assert " out of " not in words(pages["104"])


def test_formulas_read_without_a_script():
    shown = rendered(r"$w \leftarrow w - \eta \tfrac12 (y - c) x_{1} < 2$")
    assert words(shown).strip() == "w←w−η12(y−c)x1<2"
    assert "<mfrac>" in shown and "<msub>" in shown

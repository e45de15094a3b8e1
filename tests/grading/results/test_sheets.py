import pytest

from mlcourse.errors import Problem
from tests.grading.damage import LAB
from tests.grading.downloads import export, marks, saved, table

CANVAS = """\
Student;ID;SIS Login ID;Section;{first} (554);{second} (555)
    Points Possible;;;;5,00;10,00
Adder, Synthetic;101;adder;A;;
=1+1;102;badger;A;;
Curlew, Synthetic;103;curlew;A;;EX
Dormouse, Synthetic;104;dormouse;A;;3,00
"""


def test_a_sheet_goes_back_as_it_came_without_the_excused_or_the_unreadable(marked, tmp_path):
    sheet = saved(tmp_path, "grades.csv", CANVAS.format(first="Lab 1", second="K-Means"))
    export(marked, gradebook=sheet, auto_only=True)
    rows = table(marked.results(LAB) / "marks-for-canvas.csv", delimiter=";")
    assert [(row[0], row[-1]) for row in rows[2:]] == [("Adder, Synthetic", "5,00"), ("'=1+1", "10,00")]
    assert "Canvas has EX" in marks(marked)["103"]["notes"]
    assert marks(marked)["102"]["name"] == "'=1+1"


def test_a_column_is_never_guessed(marked, tmp_path):
    sheet = saved(tmp_path, "grades.csv", CANVAS.format(first="Week 4", second="Week 5"))
    with pytest.raises(Problem, match="Which column"):
        export(marked, gradebook=sheet, auto_only=True)
    export(marked, gradebook=sheet, column="week 4", auto_only=True)
    assert table(marked.results(LAB) / "marks-for-canvas.csv", delimiter=";")[2][-1] == "2,50"


def test_the_sheet_of_another_class_is_refused(marked, tmp_path):
    text = CANVAS.format(first="Lab 1", second="Lab 3").replace(";10", ";90")
    with pytest.raises(Problem, match="Nobody in grades.csv"):
        export(marked, gradebook=saved(tmp_path, "grades.csv", text))


def test_a_class_list_adds_names_and_shows_who_is_missing(marked, tmp_path):
    export(
        marked, class_list=saved(tmp_path, "class.csv", "ID,Name\n101,Synthetic Adder\n109,Synthetic Ibis")
    )
    export(marked)
    assert marks(marked)["101"]["name"] == "Synthetic Adder"
    assert [marks(marked)["109"][column] for column in ("status", "total")] == ["missing", ""]

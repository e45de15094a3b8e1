import re
from collections import Counter

from mlcourse.grading import demo
from tests.grading.damage import LAB
from tests.grading.downloads import configure, export, grade, marks, table


def test_the_demonstration_class_gets_the_marks_that_its_mistakes_deserve(course, recwarn):
    demo.add_class(course)
    configure(course, "c.Limits.seconds = 1")
    grade(course)
    export(course, gradebook=course.root / "demo" / "worksheet.csv", auto_only=True)
    assert not [warning for warning in recwarn if warning.category is RuntimeWarning]
    rows = marks(course)
    assert Counter(row["status"] for row in rows.values()) == {"graded": 26, "unreadable": 2, "missing": 2}
    assert "still running" in rows["s24"]["notes"] and ".;" not in rows["s24"]["notes"] + ";"

    lost = {(f"s{n:02}", name) for name, _, students in demo.MISTAKES for n in students}
    lost |= {(f"s{n:02}", name) for name, students in demo.UNANSWERED.items() for n in students}
    lost |= {("s18", "assign"), ("s24", "lloyd")}
    checks = {name for name, *_ in demo.MISTAKES}
    assert {(student, name) for student, row in rows.items() for name in checks if row[name] == "0"} == {
        (student, name) for student, name in lost if name in checks
    }
    assert [student for student, row in rows.items() if row["late_penalty"] not in ("", "0")] == [
        "s05",
        "s12",
    ]
    assert sum(bool(row[4]) for row in table(course.results(LAB) / "marks-for-moodle.csv")[1:]) == 26

    report = (course.results(LAB) / "report.html").read_text(encoding="utf-8")
    ranked = [int(count) for count in re.findall(r">(\d+) students?<", report.split("does not know")[0])]
    assert ranked[0] == 9 and ranked == sorted(ranked, reverse=True)

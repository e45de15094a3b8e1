"""A typed file of written questions leaks and loses nothing. SECRET is for markers, and ASKED for candidates."""

import pytest

from mlcourse.errors import UserError
from mlcourse.grading.exams.written import read_written
from tests.commands import mlcourse

HEAD, ANSWER = "# Why (3 marks)\nASKED?\n\n", "\n\n**Model answer.** SECRET\n"


def read(tmp_path, text):
    (tmp_path / "w.md").write_bytes(text.encode())
    return read_written(tmp_path / "w.md")[0]


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "**Solution.** SECRET\n\n**Marking guide.** SECRET",
        HEAD + "**Model answer** - SECRET\n\n**Marking guide.** SECRET",
        HEAD + "Model answer – SECRET",
        HEAD + "MODEL ANSWER\nSECRET",
        HEAD + "### Sample solution (3 marks)\nSECRET\n### Rubric\nSECRET",
        HEAD + "> _Answer_: SECRET",
        HEAD + "- **Solution:** SECRET\n- SECRET (1 mark)",
        HEAD + "**Mark scheme.** SECRET" + ANSWER,
        HEAD + "<!-- SECRET\n# SECRET (2 marks) --> ASKED <!-- SECRET -->" + ANSWER,
        HEAD
        + "(a) ASKED\n\nAnswer: ____\n\n(b) ASKED\n\n**Answer:** ......"
        + ANSWER
        + "(a) SECRET\n(b) SECRET",
        HEAD + "**(a)** ASKED (1 mark)\n\n### Part b\nASKED\n\n**Hint.** ASKED" + ANSWER,
        HEAD + "**k-means** is ASKED.\nAnswer both parts.\n* ASKED\nThe marks are: 1, 2" + ANSWER,
        HEAD + "```python\n# ASKED (2 marks)\nx = 1\n```\nASKED" + ANSWER + "```\n# SECRET\n```",
        "# Midterm\n\n## Why (3 pts)\nASKED" + ANSWER,
        "## Why [3 marks] ##\nASKED" + ANSWER,
        "# (3 marks) ASKED" + ANSWER,
        "\ufeff# **Why** - 3 points\r\nASKED\r\nSolution:\r\nSECRET",
    ],
)
def test_each_word_goes_where_it_was_meant_to(tmp_path, text):
    (question,) = read(tmp_path, text)
    shown = question.title + question.wording
    assert question.marks == 3 and "SECRET" not in shown
    assert shown.count("ASKED") == text.count("ASKED")
    assert question.model_answer.count("SECRET") == text.count("SECRET")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (HEAD + "**What we want.** SECRET\n\n**Marking guide.** SECRET", 1),
        (HEAD + "**What we want.** SECRET" + ANSWER, 4),
        (HEAD + "### Indicative content\nSECRET" + ANSWER, 4),
        (HEAD + "Note for markers: SECRET" + ANSWER, 4),
        (HEAD + "Why? **Answer:** SECRET" + ANSWER, 4),
        (HEAD + "Why? (Ans: SECRET)" + ANSWER, 4),
        (HEAD + "The answer is SECRET." + ANSWER, 4),
        (HEAD + "Award one mark for SECRET." + ANSWER, 4),
        (HEAD + "<details>SECRET</details>" + ANSWER, 4),
        (HEAD + "[//]: # (SECRET)" + ANSWER, 4),
        (HEAD + "```\n### BEGIN SOLUTION\nSECRET\n```" + ANSWER, 5),
        (HEAD + "<!-- SECRET" + ANSWER, 4),
        (HEAD + "```\nASKED" + ANSWER, 4),
        (HEAD + "![a plot](plot.png)" + ANSWER, 4),
        (HEAD + "Answer:\n\n(b) ASKED" + ANSWER, 8),
        (HEAD + "(a) ASKED" + ANSWER + "(b) ASKED", 7),
        (HEAD + ANSWER + "# Next\nASKED", 7),
        (HEAD + ANSWER + "**Next (2 marks)**\nASKED", 7),
        (HEAD + ANSWER + "Q2. ASKED? [2 marks]" + ANSWER, 9),
        ("# First (three marks)\nASKED" + ANSWER + HEAD + ANSWER, 4),
        ("# Why (0 marks)\nASKED" + ANSWER, 1),
    ],
)
def test_what_is_not_certain_is_refused_by_its_line(tmp_path, text, line):
    with pytest.raises(UserError, match=f"^Line {line} of"):
        read(tmp_path, text)


def test_the_instructor_is_shown_what_candidates_will_see(copy_of_a_course):
    course = copy_of_a_course()
    (course.root / "w.md").write_text(f"My notes\n\n{HEAD}<!-- SECRET -->{ANSWER}", encoding="utf-8")
    said = mlcourse(course.root, "exam", "e", "--versions", 1, "--kinds", "distortion", "--written", "w.md")
    assert (
        "| Why\n      | ASKED?\n" in said and "not printed:\n      My notes" in said and "SECRET" not in said
    )
    for path in (*course.exam("e").glob("students/*"), *course.exam("e").rglob("*paper*.html")):
        assert "ASKED" in (text := path.read_text(encoding="utf-8")) and "SECRET" not in text

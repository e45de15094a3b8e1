"""The manual's examples run, its links lead somewhere, and it describes exactly what is public."""

import csv
import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

import mlcourse
from tests.commands import run

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
WITH_PYTHON = [name for name, text in PAGES.items() if "```python" in text]


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[page])


@pytest.mark.parametrize("page", WITH_PYTHON)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    rows = [f"person {n};1,{55 + n * 7 % 40};{50 + n * 11 % 45}" for n in range(30)]
    (tmp_path / "my_table.csv").write_text("\n".join(["name;height;weight", *rows]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    namespace = {}
    for block in blocks(page, "python"):
        exec(compile(block, page, "exec"), namespace)
    pyplot.close("all")
    assert len(namespace) > 1


@pytest.mark.slow
def test_the_instructors_term_runs_as_written(tmp_path):
    folder = tmp_path
    for program, *arguments in map(shlex.split, "".join(blocks("docs/teaching.md", "sh")).splitlines()):
        if program == "cd":
            folder /= arguments[0]
        else:
            run(program, *arguments, cwd=folder)
    results = folder / "results" / "03_kmeans"
    with (results / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = {row["student_id"]: row for row in csv.DictReader(file)}
    assert (marks["s01"]["status"], marks["s01"]["total"]) == ("graded", "16")
    with (folder / "results" / "term.csv").open(encoding="utf-8-sig", newline="") as file:
        term = {row["student_id"]: row for row in csv.DictReader(file)}
    assert [term[late]["03_kmeans"] for late in ("s05", "s12")] == ["93.75", "81.25"]  # with no penalty
    assert [student for student, row in term.items() if row["status"] != "final"] == ["s15", "s23"]
    assert term["s30"]["01_perceptron"] == "excused" and (tmp_path / "next-year" / "release").exists()
    assert (results / "marks-for-moodle.csv").exists() and (results / "feedback-for-moodle.zip").exists()


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


def section(page, title):
    return PAGES[f"docs/api/{page}.md"].split(f"# {title}\n")[1].split("\n## ")[0]


DESCRIPTIONS = {
    **{
        name: section("algorithms", name)
        for name in ("distances", "perceptron", "kmeans", "ahc", "life", "evaluation")
    },
    "som": section("som", "som"),
    "datasets": PAGES["docs/api/datasets.md"],
    "widgets": PAGES["docs/api/explorers.md"].split("\n## Plots\n")[0],
    "plots": section("explorers", "Plots"),
}


def described(module, text):
    things = {word: getattr(module, word, None) for word in re.findall(r"`(\w+)[(`]", text)}
    return {word for word, thing in things.items() if thing is not None and type(thing) is not type(re)}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_module_offers_exactly_what_is_described(name):
    module = getattr(mlcourse, name)
    defined = {
        word
        for word, thing in vars(module).items()
        if getattr(thing, "__module__", None) == module.__name__ and not word.startswith("_")
    }
    elsewhere = {"life": {"PATTERNS"}, "datasets": {"Dataset", "read_table"}}.get(name, set())
    assert described(module, DESCRIPTIONS[name]) == set(getattr(module, "__all__", defined | elsewhere))


def test_the_package_offers_exactly_what_is_described():
    assert {*DESCRIPTIONS, *described(mlcourse, section("checking", "Checks"))} == set(mlcourse.__all__)

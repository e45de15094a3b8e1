"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import mlcourse
from mlcourse import labs
from tests.commands import run

PACKAGE = Path(mlcourse.__path__[0])
SOURCES = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}


def files_with(pattern):
    return {name for name, source in SOURCES.items() if re.search(pattern, source)}


def test_a_students_check_loads_nothing_of_grading(tmp_path):
    done = run(
        "mlcourse",
        "check",
        labs.notebooks()["00_start_here"],
        cwd=tmp_path,
        expect=1,
        PYTHONPROFILEIMPORTTIME="1",
    )
    assert "mlcourse.marking" in done.stderr and not re.search(r"mlcourse\.grading|nbgrader", done.stderr)


def test_one_place_lists_a_labs_notebooks():
    assert files_with(r"""glob\(f?["'][^"'/]*\*\.ipynb""") == {"labs.py"}


def test_all_sql_is_in_the_store():
    sql = r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|PRAGMA) \w|import sqlite3|from sqlalchemy|\.execute(many|script)\("
    assert {name.rpartition("/")[0] for name in files_with(sql)} == {"grading/store"}


def test_no_class_name_has_two_meanings():
    homes = defaultdict(set)
    for name, source in SOURCES.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ClassDef):
                homes[node.name].add(name)
    # Each algorithm has its own Step, which means the same in all of them.
    assert {name for name, files in homes.items() if len(files) > 1} == {"Step"}


def test_the_architecture_page_names_only_what_exists():
    page = (PACKAGE.parent / "docs" / "architecture.md").read_text("utf-8")
    paths = re.findall(
        r"`((?:\w+/)+(?:\w+\.\w+)?|\w+\.py)`", page.partition("## Where")[2].partition("\n## ")[0]
    )
    assert len(paths) > 30
    assert [
        one for one in paths if not (PACKAGE / one).exists() and not (PACKAGE.parent / one).exists()
    ] == []

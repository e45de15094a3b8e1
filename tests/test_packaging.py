"""What the project says of itself is true: its dependencies, its types, its version and its import rules."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest

import mlcourse
from tests.commands import run

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported(paths):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def not_provided(paths, requirements):
    declared, owners = set(map(name_of, requirements)), packages_distributions()
    outside = set(imported(paths)) - sys.stdlib_module_names - {"mlcourse"}
    return {module for module in outside if not declared & set(map(name_of, owners.get(module, ())))}


def test_everything_imported_is_declared():
    site = set(ROOT.glob("mlcourse/site/*.py"))
    assert not_provided(set(ROOT.glob("mlcourse/**/*.py")) - site, PROJECT["dependencies"]) == set()
    with_extra = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["site"]]
    assert not_provided(site, with_extra) == {"pyodide_js"}  # which is part of the browser's Python


def test_colab_or_its_install_line_has_all_that_a_lab_imports():
    colabs = re.findall(r"(?m)^\w.*", (ROOT / "scripts" / "colab-packages.txt").read_text(encoding="utf-8"))
    manual = (ROOT / "docs" / "platforms.md").read_text(encoding="utf-8")
    added = re.search(r"%pip install --no-deps (.*) SOURCE", manual)[1].split()
    students = set(ROOT.glob("mlcourse/**/*.py")) - {
        *ROOT.glob("mlcourse/grading/**/*.py"),
        *ROOT.glob("mlcourse/marking/**/*.py"),
        *ROOT.glob("mlcourse/site/*.py"),
    }
    assert not_provided([*students, *ROOT.glob("solutions/*.py")], [*colabs, *added]) == set()
    assert set(map(name_of, colabs)).isdisjoint(added)


def test_conda_keeps_to_the_same_caps():
    conda = (ROOT / "environment.yml").read_text(encoding="utf-8")
    capped = [requirement for requirement in PROJECT["dependencies"] if "<" in requirement]
    assert capped and all(f"- {requirement}\n" in conda for requirement in capped)


def test_type_checkers_are_told_of_each_public_name():
    stub = ast.parse((ROOT / "mlcourse" / "__init__.pyi").read_bytes())
    names = {}
    exec(compile(stub, "stub", "exec"), names)
    del names["__builtins__"]
    assert names == {name: getattr(mlcourse, name) for name in mlcourse.__all__}
    assert all(alias.asname for node in stub.body for alias in node.names)  # or it would count as private


def test_the_version_is_shown(tmp_path):
    assert run("mlcourse", "--version", cwd=tmp_path).stdout == f"mlcourse {version('mlcourse')}\n"


@pytest.mark.parametrize(
    ("low", "high", "rule"),
    [
        ("checking/plain.py", "checking.trial", "Checking runs one way"),
        ("grading/store/record.py", "grading.results.marks", "Grading runs one way"),
    ],
)
def test_an_upward_import_breaks_the_rules(tmp_path, low, high, rule):
    shutil.copytree(ROOT / "mlcourse", tmp_path / "mlcourse", ignore=shutil.ignore_patterns("files", "*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "mlcourse" / low).open("a", encoding="utf-8") as file:
        file.write(f"import mlcourse.{high}\n")
    lint = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", lint], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1
    assert f"{rule} BROKEN" in done.stdout.decode()

"""Do labs as a student on Colab would, with Colab's versions of every package.

    python scripts/colab.py FOLDER [LAB ...] [--python python3.13]

This makes an environment in FOLDER from colab-packages.txt, or uses the one that is there. It runs the install line
of docs/platforms.md in a notebook cell, sees that no package was replaced, and runs each lab (03 unless told), both
untouched and worked. Then it works each widget in Chromium. Colab's own pages cannot be had, so those of the classic
notebook, which uses the same widgets, stand in for them. It needs the network, and the `dev` extras.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, expect

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT))
from mlcourse import widgets  # noqa: E402
from tests import browser  # noqa: E402
from tests.widgets.on_page import OnPage  # noqa: E402

PACKAGES = ROOT / "scripts" / "colab-packages.txt"
LIVE = "application/vnd.jupyter.widget-view+json"
RUN_THE_CELL = (
    "source => { const cell = Jupyter.notebook.get_cell(0); cell.set_text(source); cell.execute() }"
)
CENTROID = 'def centroid(points):\n    {}\n\ncheck("centroid", centroid)'
WRONG = {
    CENTROID.format("return np.median(points, axis=0)"): "median",
    CENTROID.format("return np.sum(points, axis=0) / (len(points) + 2)"): "line 2",
    CENTROID.format("while True:\n        pass"): "still running",
}


class Colab:
    """An environment with Colab's packages, and a folder to work in."""

    def __init__(self, folder: Path, python: str) -> None:
        self.python, self.work = folder / "env" / "bin" / "python", folder / "work"
        self.work.mkdir(parents=True, exist_ok=True)
        if not self.python.exists():
            subprocess.run([python, "-m", "venv", folder / "env"], check=True)
        self.run("pip", "uninstall", "--yes", "mlcourse")
        self.run("pip", "install", "--requirement", str(PACKAGES))

    def run(self, *module_and_arguments: str) -> str:
        command = [str(self.python), "-m", *module_and_arguments]
        done = subprocess.run(command, cwd=self.work, capture_output=True, encoding="utf-8")
        require(done.returncode == 0, f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def packages(self) -> set[str]:
        return set(self.run("pip", "list", "--format=freeze").split())

    def execute(
        self, name: str, notebook: nbformat.NotebookNode, *options: str
    ) -> list[nbformat.NotebookNode]:
        """The code cells, after Run All in a new kernel. Only a cell that is tagged to raise may do so."""
        nbformat.write(notebook, self.work / name)
        self.run(
            "nbconvert",
            "--execute",
            "--inplace",
            "--ExecutePreprocessor.store_widget_state=False",
            *options,
            name,
        )
        return [cell for cell in nbformat.read(self.work / name, 4).cells if cell.cell_type == "code"]


def require(condition: object, otherwise: str) -> None:
    if not condition:
        sys.exit(otherwise)


def install(colab: Colab, source: str) -> None:
    manual = (ROOT / "docs" / "platforms.md").read_text(encoding="utf-8")
    line = re.findall(r"(?m)^%pip install .*", manual)[0].replace("SOURCE", source)
    before = colab.packages()
    cells = [
        nbformat.v4.new_code_cell(line),
        nbformat.v4.new_code_cell("from mlcourse import check, widgets"),
    ]
    colab.execute("install.ipynb", nbformat.v4.new_notebook(cells=cells))
    after = colab.packages()
    require(before <= after, f"The install line replaced {sorted(before - after)}.")
    print(f"{line}\n  added {', '.join(sorted(after - before))}, and replaced nothing")


def do_lab(colab: Colab, name: str) -> None:
    untouched = colab.execute(name, nbformat.read(ROOT / "notebooks" / name, 4))
    errors = {out.ename for cell in untouched for out in cell.outputs if out.output_type == "error"}
    require(errors <= {"NotPassed"}, f"The untouched {name} raised {errors}.")

    worked = colab.execute(name, nbformat.read(ROOT / "solutions" / name, 4))
    require(all(out.output_type != "error" for cell in worked for out in cell.outputs), f"{name} raised.")
    checks = explorers = pictures = 0
    for cell in worked:
        shown = [out.get("data", {}) for out in cell.outputs]
        text = " ".join(data.get("text/plain", "") for data in shown)
        if re.search(r"(?m)^check\(", cell.source):
            require(": passed" in text, f"This did not pass in {name}:\n{cell.source}")
            checks += 1
        if re.search(r"(?m)^widgets\.\w+_explorer\(", cell.source):
            require(any(LIVE in data for data in shown), f"This showed no explorer in {name}:\n{cell.source}")
            explorers += 1
        pictures += sum("image/png" in data for data in shown)
    print(f"{name}: {checks} checks passed, {explorers} explorers, {pictures} pictures")


def try_wrong_answers(colab: Colab) -> None:
    cells = map(nbformat.v4.new_code_cell, ["import numpy as np\nfrom mlcourse import check", *WRONG])
    _, *checked = colab.execute("wrong.ipynb", nbformat.v4.new_notebook(cells=[*cells]), "--allow-errors")
    for cell, expected in zip(checked, WRONG.values(), strict=True):
        said = " ".join(out.get("data", {}).get("text/plain", "") for out in cell.outputs)
        require(expected in " ".join(said.split()), f"{cell.source}\nwas told: {said or cell.outputs}")
    print("A known mistake was named, an unknown one got a lead, and an endless loop was stopped")


def work_the_widgets(colab: Colab) -> None:
    explorers = [name for name in widgets.__all__ if name.endswith("_explorer")]
    server = (str(colab.python), "-m", "nbclassic", "--allow-root", "--no-browser")
    with browser.jupyterlab(colab.work, server) as lab, browser.chromium(height=1100) as page:

        def show(name: str) -> Locator:
            page.evaluate(RUN_THE_CELL, f"from mlcourse import widgets\nwidgets.{name}()")
            widget = page.locator(f".mlcourse-{name.rpartition('_')[2]}:not(.mlcourse-still *)")
            expect(widget).to_be_visible()
            expect(page.locator(".mlcourse-still:visible")).to_have_count(0)
            return widget

        browser.write_notebook(colab.work / "widgets.ipynb", "")
        page.goto(f"{lab.url}/notebooks/widgets.ipynb?token={lab.token}")
        page.wait_for_function(
            "window.Jupyter?.notebook?.kernel?.widget_manager && !Jupyter.notebook.kernel_busy"
        )
        show("kmeans_explorer")
        edit_and_play(OnPage(page))
        for name in explorers:
            step(show(name))
            page.screenshot(path=colab.work / f"{name}.png")
        answer(show)
        for name in explorers:
            page.evaluate(RUN_THE_CELL, f"widgets.pictures_only()\nprint({name!r})\nwidgets.{name}()")
            expect(output := page.locator(".output").first).to_contain_text(name)
            before = output.locator("img").get_attribute("src") or ""
            output.get_by_role("button", name="Step").click()
            expect(output.locator("img")).not_to_have_attribute("src", before)
    print(f"In the classic notebook, {len(explorers)} explorers stepped, both live and as pictures")
    print("Adding, dragging, Undo and Play worked, and so did the quiz and practice")


def step(explorer: Locator) -> None:
    expect(explorer.locator(".stage > svg").first).to_be_visible()
    caption = explorer.locator(".caption")
    before = caption.text_content() or ""
    explorer.get_by_role("button", name="Step").click()
    expect(caption).not_to_have_text(before)
    expect(explorer.locator(".problem")).to_have_count(0)


def edit_and_play(kmeans: OnPage) -> None:
    kmeans.press("Step")
    expect(kmeans.caption).to_contain_text("Assign: each point")
    for edit in (lambda: kmeans.click(0.1, 0.1), lambda: kmeans.drag(kmeans.handles.first, 0.5, 0.5)):
        kmeans.press("Add")
        inertia = kmeans.pictures.nth(1).get_attribute("aria-label") or ""
        edit()
        expect(kmeans.pictures.nth(1)).not_to_have_attribute("aria-label", inertia)
        kmeans.press("Undo")
        kmeans.expect_title(1, inertia)
    kmeans.press("Play")
    expect(kmeans.caption).to_contain_text("Converged")


def answer(show: Callable[[str], Locator]) -> None:
    quiz = show("quiz")
    quiz.locator(".option").first.click()
    expect(quiz.get_by_role("button", name="Next question")).to_be_visible()
    practice = show("practice")
    practice.get_by_role("button", name="Show a step").click()
    expect(practice.locator("ol > li").first).to_be_visible()


def main() -> None:
    parser = argparse.ArgumentParser(description="Do labs with Colab's versions of every package.")
    parser.add_argument("folder", type=Path, help="where to keep the environment")
    parser.add_argument("labs", nargs="*", default=["03"], help="the labs' numbers, such as 03")
    parser.add_argument("--python", default="python3.13", help="the Python to make the environment from")
    parser.add_argument(
        "--source", default=str(ROOT), help="a wheel, clone or git URL; this clone unless told"
    )
    options = parser.parse_args()
    names = [path.name for lab in options.labs for path in sorted(ROOT.glob(f"notebooks/{lab}*.ipynb"))]
    require(len(names) >= len(options.labs), "Give each lab by its number, such as 03.")
    os.environ.pop("PYTHONPATH", None)  # Only the installed copy may be found,
    folder = options.folder.resolve()
    os.environ["PATH"] = (
        f"{folder / 'env' / 'bin'}{os.pathsep}{os.environ['PATH']}"  # and only Colab's Python.
    )
    colab = Colab(folder, options.python)
    install(colab, options.source)
    for name in names:
        do_lab(colab, name)
    try_wrong_answers(colab)
    work_the_widgets(colab)


if __name__ == "__main__":
    main()

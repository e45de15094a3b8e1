"""The published labs, in Chromium, from a plain file server and no other host."""

import io
import json
import re
import zipfile

import pytest
from axe_playwright_python.sync_playwright import Axe
from openpyxl import Workbook
from playwright.sync_api import expect

from mlcourse import labs
from mlcourse.grading.synthetic import cell, read_notebook
from mlcourse.saved_notebook import cards_in
from tests import browser
from tests.commands import automatic_marks, mlcourse
from tests.grading.damage import FARTHEST, FILE, LAB
from tests.grading.handing_in import hand_in
from tests.site import visitor
from tests.site.visitor import open_notebook, run, type_in, visit

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]

CENTROID = "def centroid(points):\n    return points.sum(axis=0) / len(points)"
FAR_AWAY = """import numpy as np
from mlcourse import check

def assign(X, centroids):
    squared = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return np.argmin(np.minimum(squared, 10**15), axis=1)
"""


def test_the_pages_play_and_read_on_a_phone_with_no_python(labs_site):
    labs_site.sent.clear()
    with visit(390, 800) as page:
        page.goto(labs_site.url)
        expect(page.locator("#showcase .count")).to_contain_text("step 2 of")
        cards = page.locator(".labs > li")
        expect(cards).to_have_count(len(labs.notebooks()))
        assert all(re.search("minutes|hour", words) for words in cards.locator(".soft").all_text_contents())
        expect(cards.nth(3)).to_contain_text("run k-means by hand")
        assert not Axe().run(page).violations_count

        for stem in labs.notebooks():
            before = len(labs_site.sent)
            page.goto(f"{labs_site.url}labs/{stem}.html")
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, stem
            assert "BEGIN SOLUTION" not in page.content() and "Model answer" not in page.content()
            if stem == LAB:
                assert page.locator("math").count() > 20 and page.locator("img[src$='.png']").count() > 4
            if "_explorer(" in page.inner_text("main"):
                page.locator("pre", has_text="_explorer(").first.scroll_into_view_if_needed()
                explorer = page.locator(".mlcourse-explorer").first
                count = explorer.locator(".count").inner_text()
                explorer.locator("[data-does=step]:not([aria-disabled=true]), [data-does=back]").last.click()
                expect(explorer.locator(".count")).not_to_have_text(count)
                assert sum(path.stat().st_size for path in labs_site.sent[before:]) < 1_000_000, stem
    assert not any("app" in path.relative_to(labs_site.folder).parts for path in labs_site.sent)


def test_only_the_students_part_of_the_package_is_published(labs_site):
    [wheel] = labs_site.folder.glob("app/wheels/mlcourse-*.whl")
    parts = {name.split("/")[1] for name in zipfile.ZipFile(wheel).namelist()}
    assert "checking" in parts and parts.isdisjoint({"grading", "marking", "cli", "solutions"})


def test_every_worked_lab_runs_to_its_end_and_passes_every_check(labs_site):
    """They share one Python, emptied between labs, since starting it takes longer than most labs do."""
    with visit() as page:
        open_notebook(page, labs_site, "solutions/09_revision.ipynb")
        for stem in labs.notebooks():
            published = read_notebook(labs_site.folder / f"app/files/solutions/{stem}.ipynb")
            visitor.execute(page, "%reset -f")
            for source in (one["source"] for one in published["cells"] if one["cell_type"] == "code"):
                outputs = visitor.execute(page, source)
                assert not [one for one in outputs if one["output_type"] == "error"], source
                checked = re.findall(r'(?m)^check\("(\w+)"', source)
                assert not checked or list(cards_in(outputs)) == [(name, "passed") for name in checked]
                printed = "".join(one.get("text", "") for one in outputs)
                if re.search(r"(?m)^from (sklearn|scipy)", source):
                    assert re.fullmatch(r"This cell needs \S+, which this site does not have.\n", printed)
                elif re.search(r"(?m)^(?!def|#).*plots\.\w", source) and "def " not in source:
                    assert printed.count("matplotlib is missing") == 1, source

        # Right with the grader's integers, and an OverflowError with the browser's own.
        visitor.execute(page, FAR_AWAY)
        assert list(cards_in(visitor.execute(page, 'check("assign", assign)'))) == [("assign", "passed")]

        browser.command(page, "notebook:run-all-cells")
        page.get_by_role("button", name="Show a step").first.click()
        expect(page.locator(".mlcourse-practice").first).to_contain_text(re.compile("Step 1|1\\."))
        page.locator(".mlcourse-quiz button.option").first.click()
        expect(page.locator(".mlcourse-quiz .option.right").first).to_be_visible()


def test_lab_03_as_a_student_would(labs_site, course, tmp_path):
    with visit() as page:
        page.goto(labs_site.url)
        page.locator(".labs > li").nth(3).get_by_role("link", name="Open the notebook").click()
        visitor.wait_for_notebook(page)
        expect(page.locator("#mlcourse-bar")).to_contain_text("this browser only")
        run(page, "import numpy")
        explorer = run(page, "widgets.kmeans_explorer")
        explorer.get_by_label("Data").select_option("rings")
        explorer.get_by_role("button", name="Step").click()
        expect(explorer).to_contain_text("Assign: each point")

        type_in(
            page, "def centroid", "def centroid(points):\n    return points.sum(axis=0) / (len(points) + 1)"
        )
        run(page, "def centroid")
        expect(run(page, 'check("centroid"')).to_contain_text("line 2")
        type_in(page, "def centroid", CENTROID)
        type_in(page, "def assign", FARTHEST)
        run(page, "def assign")
        expect(run(page, 'check("assign"')).to_contain_text("farthest")
        type_in(page, "# Four labels", "nearest_by_hand = [1, 2, 0, 1]")

        def scratch(source):
            type_in(page, "# Stuck", f"# Stuck\n{source}")
            return run(page, "# Stuck")

        expect(scratch('hint("assign")')).to_contain_text("Hint 1 of")
        expect(scratch("from mlcourse import twist\ntwist(3)")).to_contain_text("raise NotImplementedError")
        expect(scratch("import nunpy")).to_contain_text("ModuleNotFoundError")
        expect(run(page, "progress()")).to_contain_text("0 of 8 passed, 2 written answers to do")

        book, rows = (
            Workbook(),
            [["name", "height", "weight"], ["Zoë", 1.5, 50], ["Al", 1.75, 80], ["Bo", 2, 95]],
        )
        for row in rows:
            book.active.append(row)
        book.save(workbook := io.BytesIO())
        text = "\n".join(";".join(map(str, row)).replace(".", ",") for row in rows).encode("cp1252")
        for name, content in {"own.csv": text, "own.xlsx": workbook.getvalue()}.items():
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Add a file").click()
            chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})
            expect(page.locator("#mlcourse-bar")).to_contain_text(f'Added "{name}"')
            read = scratch(f'own = datasets.read_table("{name}")\nprint(own.X.sum(), *own.labels)')
            expect(read).to_contain_text("230.25 Zoë Al Bo")

        type_in(page, "# Stuck", '# Stuck\nprint("looping")\nwhile True: pass')
        page.keyboard.press("Control+Enter")
        expect(page.locator(".jp-mod-active .jp-OutputArea")).to_contain_text("looping")
        type_in(page, "# Two numbers", "first_move = [2, 11]")
        page.get_by_role("button", name="Stop", exact=True).click()
        expect(page.locator("#mlcourse-bar")).to_contain_text("Stopped")
        expect(scratch("print(6 * 7)")).to_contain_text("42")

        # The site is built again, with a change to this lab, and the student comes back.
        type_in(page, "# One number", "final_inertia = 17")
        page.wait_for_function(f"!{visitor.PANEL}.context.model.dirty")
        published = labs_site.folder / "app" / "files" / FILE
        published.write_bytes(published.read_bytes().replace(b"T-shirts", b"tee shirts"))
        page.reload()
        visitor.wait_for_notebook(page)
        said, download = visitor.check_and_download(page, tmp_path)

    assert download.name == FILE and cell(read_notebook(download), "centroid_answer")["source"] == CENTROID
    assert json.loads(download.read_bytes())["metadata"]["kernelspec"]["name"] == "python3"
    verdicts = dict(line.split(": ") for line in said)
    passed = {name for name, words in verdicts.items() if words == "passed"}
    assert passed == {"centroid", "nearest_by_hand", "first_move"}
    assert (verdicts["final_inertia"], verdicts["why_it_stops"]) == ("not right yet", "blank")
    hand_in(course, LAB, "s1", download.read_bytes())
    mlcourse(course.root, "grade", LAB)
    assert {name for name, mark in automatic_marks(course, LAB)["s1"].items() if mark} == passed

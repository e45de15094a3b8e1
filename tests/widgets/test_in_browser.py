"""The explorers in a real JupyterLab, judged by what the page shows."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests import browser
from tests.browser import chromium, jupyterlab, open_notebook, write_notebook
from tests.widgets.on_page import OnPage, run

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorers")
    write_notebook(folder / "explorers.ipynb", "")
    with chromium() as page, jupyterlab(folder) as lab:
        open_notebook(page, lab, "explorers.ipynb")
        run(page, "from mlcourse import kmeans, widgets")
        yield page, lab, folder


@pytest.fixture
def page(session):
    return session[0]


@pytest.fixture
def show(page):
    def shown(call):
        run(page, f"widgets.{call}")
        return OnPage(page)

    return shown


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("perceptron", "Start at w", "Epoch 1, pattern 0"),
        ("error_surface", "Start at (w₁, w₂)", "Epoch 1: a step down"),
        ("similarity", "The 12 nearest", "The 13 nearest"),
        ("kmeans", "Start with 3 centroids", "Assign: each point"),
        ("elbow", "With k = 2", "With k = 3"),
        ("ahc", "Start with 5 clusters", "Merge (1) with (2), at distance 3"),
        ("life", "Start with 5 live cells", "Generation 1: 2 born, 2 died"),
        ("som", "Start with 100 units", "wins sample"),
        ("comparison", "told k = 4", "told k = 5"),
    ],
)
def test_step_changes_the_words_and_the_picture_and_back_restores_them(show, name, first, second):
    explorer = show(f"{name}_explorer()")
    expect(explorer.caption).to_contain_text(first)
    picture = 1 if name == "elbow" else 0  # The elbow's curve keeps what has been seen of it.
    before = explorer.drawing(picture)
    explorer.press("Step")
    expect(explorer.caption).to_contain_text(second)
    explorer.wait_for_drawing(before, picture, same=False)
    explorer.press("Back")
    expect(explorer.caption).to_contain_text(first)
    explorer.wait_for_drawing(before, picture, same=True)
    expect(explorer.banner).to_be_hidden()


def test_play_runs_until_it_is_paused(show):
    explorer = show("som_explorer()")
    explorer.press("Play")
    expect(explorer.count).not_to_have_text(re.compile("step [012] of"))
    explorer.press("Pause")
    expect(explorer.button("Play")).to_be_visible()
    paused_at, last = map(int, re.findall(r"\d+", explorer.count.inner_text().replace(",", "")))
    assert 2 < paused_at < last
    explorer.press("Back")
    expect(explorer.count).to_contain_text(f"step {paused_at - 1:,} of")
    explorer.press("Rewind")
    expect(explorer.count).to_contain_text("step 0 of")


def test_play_stops_by_itself_at_the_end(show):
    explorer = show("ahc_explorer()")
    explorer.press("Play")
    expect(explorer.caption).to_contain_text("Everything is now in one cluster")
    expect(explorer.button("Play")).to_be_visible()


def test_dragging_a_centroid_escapes_a_local_minimum(show):
    explorer = show("kmeans_explorer([[0, 0], [0, 1], [4, 0], [4, 1]], centroids=[[2, 0], [2, 1]])")
    scrubber = explorer.root.locator(".player .noUi-handle")
    explorer.drag(scrubber, 1, 1, picture=1)
    expect(explorer.caption).to_contain_text("this is a local minimum")
    explorer.drag(explorer.handles.first, 0.1, 0.5)
    expect(explorer.caption).to_contain_text("Assign: each point")
    explorer.wait_for_handle(explorer.handles.first, 0.1, 0.5)
    explorer.press("Step")
    expect(explorer.titles.last).to_have_text("Inertia: 1")


def test_a_perceptron_point_can_be_added_and_then_dragged_across_the_boundary(show):
    explorer = show("perceptron_explorer('lecture step')")
    expect(explorer.titles.last).to_have_text("Mistakes now: 1 of 1")
    explorer.press("Add +1")
    explorer.click(0.8, 0.2)
    expect(explorer.titles.last).to_have_text("Mistakes now: 1 of 2")
    expect(explorer.points).to_have_count(2)
    explorer.drag(explorer.points.last, 0.2, 0.8)
    expect(explorer.titles.last).to_have_text("Mistakes now: 2 of 2")
    explorer.wait_for_handle(explorer.points.last, 0.2, 0.8)
    explorer.press("Remove")
    explorer.points.first.click()
    expect(explorer.titles.last).to_have_text("Mistakes now: 1 of 1")
    explorer.wait_for_handle(explorer.points.first, 0.2, 0.8)
    for mistakes in ("2 of 2", "1 of 2"):
        explorer.press("Undo")
        expect(explorer.titles.last).to_have_text(f"Mistakes now: {mistakes}")
    explorer.wait_for_handle(explorer.points.last, 0.8, 0.2)
    explorer.press("Reset")
    expect(explorer.points).to_have_count(1)


def test_in_the_full_window_all_of_it_is_larger_and_in_view_and_still_takes_the_mouse(show, page):
    explorer = show("ahc_explorer('a dozen points')")
    area = explorer.figures.first.locator(".plotarea_events")
    small = area.bounding_box()["height"]
    explorer.press("Full window")
    page.wait_for_function(
        "least => document.querySelector('.plotarea_events')?.getBoundingClientRect().height > least",
        arg=1.5 * small,
    )
    assert explorer.root.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    for part in (explorer.caption, explorer.figures.first, explorer.figures.last):
        expect(part).to_be_in_viewport(ratio=1)
    explorer.press("Add")
    explorer.click(0.5, 0.04)
    expect(explorer.titles.first).to_have_text("13 clusters")
    explorer.wait_for_handle(explorer.points.last, 0.5, 0.04)
    explorer.press("Back to the notebook")
    expect(area).to_have_attribute("height", str(round(small)))


def test_the_end_key_goes_to_the_end_of_new_data(show):
    explorer = show("ahc_explorer('five students')")
    explorer.choose("Data", "a dozen points")
    handle = explorer.root.locator(".player .noUi-handle")
    expect(handle).to_have_attribute("aria-valuemax", "11.0")
    handle.press("End")
    expect(explorer.count).to_have_text("step 11 of 11")


def test_three_clicked_cells_make_a_blinker(show):
    explorer = show("life_explorer([[0] * 5] * 5)")
    empty = explorer.drawing()
    for alive, across in enumerate([0.3, 0.5, 0.7], start=1):
        explorer.click(across, 0.5)
        expect(explorer.titles.last).to_have_text(f"{alive} alive")
    explorer.wait_for_drawing(empty, same=False)
    explorer.press("Step")
    expect(explorer.caption).to_contain_text("2 born, 2 died, 3 alive")


def test_dragging_the_cut_changes_the_clusters_and_the_table(show):
    explorer = show("ahc_explorer('five students')")
    explorer.drag(explorer.handles.first, 0.06, 0.2, picture=1)
    expect(explorer.titles.first).to_have_text("2 clusters")
    expect(explorer.figures.last).to_contain_text("3,4,5")
    explorer.drag(explorer.handles.first, 0.06, 0.55, picture=1)
    expect(explorer.titles.first).to_have_text("4 clusters")
    explorer.wait_for_handle(explorer.handles.first, 0.06, 0.55, picture=1)


def test_clicking_the_distortion_curve_picks_k_for_points_and_for_a_photo(show):
    explorer = show("elbow_explorer()")
    explorer.click(0.45, 0.5)
    expect(explorer.titles.last).to_have_text("5 clusters")
    explorer.choose("Data", "cat")
    expect(explorer.titles.last).to_have_text("5 colours")


def test_show_me_goes_to_where_your_function_parts(show):
    explorer = show("kmeans_explorer(update_centroids=lambda *given: kmeans.update_centroids(*given) + 1)")
    expect(explorer.banner).to_contain_text("Your update_centroids first parts from the reference at step 2")
    explorer.press("Show me")
    expect(explorer.count).to_contain_text("step 2 of")


def test_html_in_a_column_name_stays_text(page):
    run(
        page,
        "import pandas\nwidgets.similarity_explorer(pandas.DataFrame({'<em>a</em>': [0, 9], 'b': [0, 1]}))",
    )
    explorer = OnPage(page)
    expect(explorer.caption).to_contain_text("<em>a</em> makes up")
    expect(explorer.root.locator(".axislabel").first).to_have_text("<em>a</em>")
    expect(explorer.root.locator("em")).to_have_count(0)


def test_a_quiz_question_can_be_answered(page):
    quiz = run(page, "widgets.quiz('k-means')").locator(".mlcourse-quiz")
    expect(quiz).to_contain_text("What is the centroid of (0, 0), (2, 0) and (10, 6)?")
    quiz.get_by_role("button", name="(4, 2)").click()
    expect(quiz).to_contain_text("That's right.")
    quiz.get_by_role("button", name="Next question").click()
    expect(quiz).to_contain_text(re.compile(r"Question 2 of \d+ · 1 right so far"))


def test_a_double_click_in_the_quiz_is_one_action(page):
    quiz = run(page, "widgets.quiz('Self-organisation')").locator(".mlcourse-quiz")
    quiz.locator(".option").first.click()
    # Whatever the layout, put the next question's options where this button was.
    style = page.add_style_tag(content=".mlcourse-quiz button { position: fixed; top: 300px; left: 500px }")
    quiz.get_by_role("button", name="Next question").hover()
    page.mouse.down()
    page.mouse.up()
    page.wait_for_function(
        """() => {
            const animations = document.querySelector('.mlcourse-quiz .option').getAnimations();
            document.getAnimations().forEach(one => one.pause());  // A busy machine gets as long as it needs.
            return animations.length;
        }"""
    )
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.evaluate("document.getAnimations().forEach(one => one.play())")
    style.evaluate("style => style.remove()")
    chosen = quiz.locator(".option").nth(1).inner_text()
    quiz.locator(".option").nth(1).click()
    expect(quiz).to_contain_text("Question 2 of 4")
    expect(quiz).to_contain_text(f"{chosen} (your answer)")


@pytest.mark.long
def test_a_lab_that_is_saved_restarted_and_reopened_shows_pictures_and_takes_a_written_answer(session):
    page, lab, folder = session
    notebook = nbformat.read(Path(__file__).parents[2] / "notebooks" / "03_kmeans.ipynb", 4)
    wanted = ("import numpy", "widgets.kmeans_explorer", "YOUR ANSWER HERE")
    notebook.cells = [
        cell for cell in notebook.cells if cell.source.startswith(wanted) and "=assign" not in cell.source
    ]
    notebook.cells.append(nbformat.v4.new_code_cell("widgets.quiz('k-means')"))
    count = sum("_explorer" in cell.source for cell in notebook.cells)
    nbformat.write(notebook, folder / "lab.ipynb")
    pictures = page.locator(f"{browser.NOTEBOOK} .jp-OutputArea img:visible")

    open_notebook(page, lab, "lab.ipynb")
    browser.run_all(page)
    expect(page.locator(".mlcourse-explorer")).to_have_count(count)
    expect(page.locator(".mlcourse-still:visible")).to_have_count(0)
    browser.save(page)
    page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    # A copy that came from someone else is not trusted, and JupyterLab shows it in another way.
    (folder / "sent.ipynb").write_bytes(
        (folder / "lab.ipynb").read_bytes().replace(b"import numpy", b"import  numpy")
    )

    for name, errors in (("lab.ipynb", count + 1), ("sent.ipynb", 0)):
        open_notebook(page, lab, name)
        expect(page.get_by_text("model not found")).to_have_count(errors)
        expect(page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
        expect(pictures).to_have_count(count)
        assert count and min(pictures.evaluate_all("all => all.map(one => one.naturalWidth)")) > 600
        expect(page.get_by_text("What is the centroid of (0, 0)")).to_be_visible()

    # JupyterLab opens a cell on a double click but gives it no cursor, so the labs say to click and press Enter.
    page.locator(".jp-RenderedMarkdown").get_by_text("YOUR ANSWER HERE").first.click()
    page.keyboard.press("Enter")
    expect(page.locator(".jp-MarkdownCell .cm-focused")).to_be_visible()
    page.keyboard.type("a dd x ")
    expect(page.locator(".jp-MarkdownCell .cm-focused")).to_contain_text("a dd x")
    page.evaluate("() => window.jupyterapp.shell.currentWidget.context.save()")
    open_notebook(page, lab, "explorers.ipynb")
    run(page, "from mlcourse import kmeans, widgets")

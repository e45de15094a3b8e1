"""The explorers in a real JupyterLab, judged by what the page shows."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, jupyterlab, open_notebook, write_notebook
from tests.widgets.on_page import OnPage, run

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explorers")
    write_notebook(folder / "explorers.ipynb", "")
    with chromium() as page, jupyterlab(folder) as lab:
        open_notebook(page, lab, "explorers.ipynb")
        run(page, "from mlcourse import kmeans, widgets")
        yield page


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
    before = explorer.drawing()
    explorer.press("Step")
    expect(explorer.caption).to_contain_text(second)
    explorer.wait_for_drawing(before, same=False)
    explorer.press("Back")
    expect(explorer.caption).to_contain_text(first)
    explorer.wait_for_drawing(before, same=True)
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
    explorer.press("Reset")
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
    explorer.choose("Click adds", "+1")
    explorer.click(0.8, 0.2)
    expect(explorer.titles.last).to_have_text("Mistakes now: 1 of 2")
    expect(explorer.handles).to_have_count(2)
    explorer.drag(explorer.handles.last, 0.2, 0.8)
    expect(explorer.titles.last).to_have_text("Mistakes now: 2 of 2")
    explorer.wait_for_handle(explorer.handles.last, 0.2, 0.8)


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

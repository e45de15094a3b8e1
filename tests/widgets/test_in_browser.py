"""The explorers in a real JupyterLab, and as plain HTML, judged by what the page shows."""

import re

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from mlcourse import widgets
from mlcourse.datasets import Dataset
from tests import browser
from tests.browser import chromium, jupyterlab, open_notebook, write_notebook
from tests.widgets.on_page import OnPage, run

pytestmark = pytest.mark.xdist_group("browser")

# Each explorer's first two captions, and the picture that can be edited.
EXPLORERS = {
    "perceptron": ("Start at w", "Epoch 1, pattern 0", 0),
    "error_surface": ("Start at (w₁, w₂)", "Epoch 1: a step down", 1),
    "similarity": ("The 12 nearest", "The 13 nearest", 0),
    "kmeans": ("Start with 3 centroids", "Assign: each point", 0),
    "elbow": ("With k = 2", "With k = 3", 1),
    "ahc": ("Start with 5 clusters", "Merge (1) with (2), at distance 3", 0),
    "life": ("Start with 5 live cells", "Generation 1: 2 born, 2 died", 0),
    "som": ("Start with 100 units", "wins sample", 0),
    "comparison": ("told k = 4", "told k = 5", 0),
}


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
    page, errors = session[0], []
    page.on("pageerror", listener := lambda error: errors.append(error.stack))
    yield page
    page.remove_listener("pageerror", listener)
    assert not [error for error in errors if "blob:" in error]  # Our script is loaded as a blob.


@pytest.fixture
def show(page):
    def shown(call):
        run(page, f"widgets.{call}")
        return OnPage(page)

    return shown


@pytest.fixture
def plain_page(page, tmp_path):
    """A function that shows an explorer's HTML form from a file, with no kernel and no network."""
    other = page.context.browser.new_page(offline=True)

    def shown(explorer):
        (tmp_path / "a.html").write_text(f"<meta charset=utf-8>{explorer.to_html()}", encoding="utf-8")
        other.goto((tmp_path / "a.html").as_uri())
        return OnPage(other)

    yield shown
    other.close()


def serious_faults(page):
    found = Axe().run(page, context=".mlcourse").response["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]


SLOW = {name: [] if name in ("kmeans", "life") else [pytest.mark.slow] for name in EXPLORERS}


@pytest.mark.parametrize("name", [pytest.param(name, marks=marks) for name, marks in SLOW.items()])
def test_each_explorer_is_stepped_and_edited_by_mouse_finger_and_keys(show, page, name):
    explorer, (first, second, picture) = show(f"{name}_explorer()"), EXPLORERS[name]
    undo = explorer.button("Undo")

    def expect_an_edit_then_undo(before):
        expect(undo).to_be_enabled()
        assert explorer.drawing() != before
        explorer.tab_to(undo)
        page.keyboard.press("Enter")
        expect(undo).to_be_disabled()

    def step_and_edit(gesture):
        before = explorer.drawing()
        gesture(explorer.middle(explorer.button("Step")))
        expect(explorer.caption).to_contain_text(second)
        assert explorer.drawing() != before
        gesture(explorer.middle(explorer.button("Back")))
        expect(explorer.caption).to_contain_text(first)
        before = explorer.drawing()
        # Life has no points, so that is a tap.
        places = [*sorted(explorer.points(picture))[-1:], (0.55, 0.9)]
        gesture(*(explorer.place(*place, picture) for place in places))
        expect_an_edit_then_undo(before)

    step_and_edit(explorer.by_mouse)
    with explorer.finger() as by_touch:
        step_and_edit(by_touch)
    for key, words in ("ArrowRight", second), ("PageUp", first):
        page.keyboard.press(key)
        expect(explorer.caption).to_contain_text(words)
    before = explorer.drawing()
    explorer.tab_to(explorer.pictures.nth(picture).locator(".cursor"))
    expect(explorer.note).to_contain_text("The arrow keys move it")
    for key in ["ArrowUp", "Enter"] if name == "life" else ["n", "Shift+ArrowRight"]:
        page.keyboard.press(key)
    expect_an_edit_then_undo(before)
    expect(explorer.banner).to_be_empty()
    assert serious_faults(page) == []


@pytest.mark.slow
def test_nothing_is_seriously_inaccessible_in_the_dark_or_in_full_window(page):
    browser.set_theme(page, "Dark")
    for call in "kmeans_explorer(assign=lambda X, m: [0] * len(X))", "quiz()", "practice(seed=0)":
        run(page, f"widgets.{call}").get_by_role("button", name="Full window").click()
        page.keyboard.press("PageDown")
        assert serious_faults(page) == []
        page.keyboard.press("Escape")
    browser.set_theme(page, "Light")


def test_play_runs_past_the_first_frames_until_it_is_paused_and_scrubbing_goes_anywhere(show, page):
    explorer = show("som_explorer()")
    explorer.press("Play")
    expect(explorer.count).not_to_have_text(re.compile("step [012] of"))
    explorer.press("Pause")
    paused_at = int(re.findall(r"\d+", explorer.count.inner_text())[0])
    explorer.press("Back")
    expect(explorer.count).to_have_text(f"step {paused_at - 1} of 1,500")
    explorer.root.get_by_label("Step number").fill("901")
    expect(explorer.caption).to_contain_text("Epoch 4")


def test_dragging_a_centroid_escapes_a_local_minimum(show, page):
    explorer = show("kmeans_explorer([[0, 0], [0, 1], [4, 0], [4, 1]], centroids=[[2, 0], [2, 1]])")
    explorer.press("Play")
    expect(explorer.caption).to_contain_text("this is a local minimum")
    expect(explorer.button("Play")).to_be_visible()
    explorer.drag(explorer.handles.first, 0.1, 0.5)
    expect(explorer.caption).to_contain_text("Assign: each point")
    explorer.drawing()
    assert explorer.middle(explorer.handles.first) == pytest.approx(explorer.place(0.1, 0.5), abs=2)
    explorer.tab_to(explorer.handles.first)
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    explorer.drawing()
    assert explorer.middle(explorer.handles.first) == pytest.approx(
        explorer.place(0.1 + 40 / 460, 0.5), abs=2
    )
    explorer.press("Step")
    explorer.expect_title(1, "Inertia: 1")


def test_a_drag_does_not_queue_up_behind_a_slow_kernel(page):
    source = """import time
class Slow(widgets.Explorer):
    spot, runs = [[0, 0]], 0
    def run(self):
        time.sleep(0.3)
        self.runs += 1
        yield self.spot
    def view(self, spot, index):
        picture = widgets.Picture(widgets.Frame([-1, 1], [-1, 1]), [widgets.Handles("spot", spot)])
        return widgets.Scene([picture], f"At {spot[0][0]:.1f} after {self.runs}")
Slow()"""
    run(page, source)
    explorer = OnPage(page)
    explorer.by_mouse(*(explorer.place(0.5 + 0.04 * step, 0.5) for step in range(11)))
    expect(explorer.caption).to_contain_text("At 0.8")
    assert int(explorer.caption.inner_text().split()[-1]) < 20  # of 40 moves


def test_a_point_is_added_and_removed_and_the_controls_follow_the_data(show):
    explorer = show("perceptron_explorer()")
    explorer.choose("Data", "lecture step")
    expect(explorer.root.get_by_label("w₁", exact=True)).to_have_value("1")
    for tool, mistakes in ("Add +1", "1 of 2"), ("Remove", "1 of 1"):
        explorer.press(tool)
        explorer.click(0.8, 0.2)
        explorer.expect_title(1, f"Mistakes now: {mistakes}")
    explorer.root.get_by_label("η").fill("14")
    explorer.press("Epoch")
    expect(explorer.caption).to_contain_text("− 2 × (+1)")


def test_in_full_window_all_is_larger_a_clicker_steps_and_no_key_reaches_the_notebook(show, page):
    explorer = show("ahc_explorer('a dozen points')")
    cell = explorer.pictures.last.get_by_text("0", exact=True).last
    small = cell.bounding_box()["height"]
    explorer.press("Full window")
    assert explorer.root.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    assert cell.bounding_box()["height"] > 1.4 * small
    for part in (explorer.caption, explorer.pictures.first, explorer.pictures.last):
        expect(part).to_be_in_viewport(ratio=1)
    for key in "x", "b", "d", "d", "Shift+Enter", "ArrowRight", "PageDown", "PageDown", "PageUp":
        page.keyboard.press(key)
    expect(explorer.count).to_have_text("step 2 of 11")
    explorer.drag(explorer.handles.first, 0.06, 0.2, picture=1)
    explorer.expect_title(0, "3 clusters")
    page.keyboard.press("Escape")
    assert cell.bounding_box()["height"] == pytest.approx(small, abs=1)
    page.keyboard.press("x")  # The focus is still in the explorer.
    expect(page.locator(f"{browser.NOTEBOOK} .jp-Cell .mlcourse-explorer")).to_have_count(1)
    expect(page.locator(f"{browser.NOTEBOOK} .jp-Cell")).to_have_count(1)


def test_clicking_the_distortion_curve_picks_k_and_a_photo_offers_no_tools(show):
    explorer = show("elbow_explorer()")
    explorer.click(0.45, 0.5)
    explorer.expect_title(1, "5 clusters")
    explorer.choose("Data", "cat")
    explorer.expect_title(1, "5 colours")
    expect(explorer.button("Add")).to_have_count(0)


def test_show_me_goes_to_where_your_function_parts(show):
    explorer = show("kmeans_explorer(update_centroids=lambda *given: kmeans.update_centroids(*given) + 1)")
    expect(explorer.banner).to_contain_text("Your update_centroids first parts from the reference at step 2")
    explorer.press("Show me")
    expect(explorer.count).to_contain_text("step 2 of")


def test_with_pictures_only_each_step_is_an_image(page):
    shown = run(
        page, "widgets.pictures_only(); display(widgets.kmeans_explorer()); widgets.pictures_only(False)"
    )
    before = shown.locator("img").get_attribute("src")
    shown.get_by_role("button", name="Step").click()
    expect(shown).to_contain_text("Assign: each point")
    assert shown.locator("img").get_attribute("src") != before
    shown.get_by_label("Data").select_option(label="rings")
    expect(shown).to_contain_text("Start with 2 centroids")
    expect(shown.locator(".mlcourse")).to_have_count(0)


def test_the_html_form_keeps_text_as_text_and_plays_to_the_end(plain_page):
    name = "</script><em>a</em>"
    explorer = plain_page(
        widgets.similarity_explorer(Dataset(np.array([[0.0, 0], [9, 1]]), [name, "b"]), neighbours=1)
    )
    expect(explorer.caption).to_contain_text(f"{name} makes up")
    expect(explorer.pictures.first).to_contain_text(name)
    expect(explorer.page.locator("em")).to_have_count(0)
    explorer.press("Play")
    expect(explorer.caption).to_contain_text("The 2 nearest")


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_a_centroid_glides_unless_motion_is_reduced(plain_page, motion, glides):
    shown = widgets.kmeans_explorer()
    shown.go(1)
    explorer = plain_page(shown)
    explorer.page.emulate_media(reduced_motion=motion)
    before = explorer.handles.first.get_attribute("d")
    at_once = explorer.button("Step").evaluate(
        "button => (button.click(), document.querySelector('[data-handle]').getAttribute('d'))"
    )
    explorer.drawing()
    after = explorer.handles.first.get_attribute("d")
    assert before != at_once and (at_once != after) == glides


def test_the_quiz_takes_a_letter_a_double_click_and_a_clicker(page):
    run(page, "widgets.quiz('k-means')").get_by_role("button", name="Full window").click()
    quiz = page.locator(".mlcourse-quiz")
    page.keyboard.press(quiz.get_by_role("button", name="(4, 2)").inner_text()[0].lower())
    expect(quiz).to_contain_text("That's right.")
    expect(quiz.get_by_role("button", name="Next question")).to_be_focused()
    page.keyboard.press("Enter")
    expect(quiz).to_contain_text(re.compile(r"Question 2 of \d+ · 1 right so far"))
    quiz.locator(".option").first.dispatch_event("click", {"detail": 2})  # the second half of a double click
    page.keyboard.press("PageDown")
    expect(quiz).to_contain_text("✓")
    expect(quiz).not_to_contain_text("(your answer)")
    page.keyboard.press("PageDown")
    expect(quiz).to_contain_text("Question 3 of")
    page.keyboard.press("Escape")


def test_practice_is_worked_by_keyboard_alone(page):
    answer = run(page, "widgets.practice(3, seed=0)").get_by_label("Your answer")
    answer.fill(widgets.practice(3, seed=0).drawn.key)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".mlcourse-practice")).to_contain_text("Question 2.")
    expect(answer).to_be_focused()
    expect(answer).to_have_value("")


@pytest.mark.slow
def test_what_was_last_on_screen_outlives_a_restart_and_reopening(session, show):
    page, lab, folder = session
    explorer = show("kmeans_explorer()")
    explorer.choose("Data", "moons")
    expect(explorer.caption).to_contain_text("Start with 2 centroids")
    explorer.press("Step")
    expect(page.locator(".mlcourse-still")).to_contain_text("Assign: each point")
    expect(page.locator(".mlcourse-still")).to_be_hidden()
    last_seen = explorer.drawing()

    page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    page.mouse.move(0, 0)
    explorer.root.hover()
    expect(explorer.note).to_contain_text("Run the cell again")
    expect(explorer.root.get_by_label("Data")).to_be_disabled()
    icon = explorer.root.evaluate("root => getComputedStyle(root.parentNode, '::before')")
    assert "none" in (icon["display"], icon["content"])
    explorer.press("Step")
    expect(explorer.caption).to_contain_text("Move: each centroid")

    browser.save(page)
    # A copy that came from someone else is not trusted, so its scripts do not run.
    notebook = nbformat.read(folder / "explorers.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("Sent"))
    nbformat.write(notebook, folder / "sent.ipynb")
    open_notebook(page, lab, "sent.ipynb")
    expect(page.locator(".jp-OutputArea").get_by_text("Assign: each point").last).to_be_visible()
    assert page.locator(".jp-OutputArea img").evaluate("image => image.naturalWidth") > 0

    open_notebook(page, lab, "explorers.ipynb")
    explorer = OnPage(page)
    expect(explorer.note).to_contain_text("This is a saved copy")
    expect(page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    assert explorer.drawing() == last_seen
    explorer.press("Step")
    expect(explorer.caption).to_contain_text("Move: each centroid")
    run(page, "from mlcourse import kmeans, widgets")

"""The explorers in a real JupyterLab and Chromium: python benchmarks/explorer_speed.py

A step is timed in the page, from the click or key press until the changed picture has been painted. The peer is
`interact` redrawing the same 300 points and centroids with matplotlib.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from side_by_side import heading, ratio_row

sys.path.append(str(Path(__file__).parents[1]))
from mlcourse import widgets  # noqa: E402
from tests import browser  # noqa: E402
from tests.widgets.on_page import OnPage, run  # noqa: E402

ROUNDS = 21
SET_UP = """
from ipywidgets import IntSlider, interact
from matplotlib import pyplot
from mlcourse import datasets, kmeans, widgets
X = datasets.blobs(300, 3, spread=1.4).X
steps = list(kmeans.steps(X, 3, centroids=X[:3]))
"""
OURS = "widgets.kmeans_explorer(X, centroids=X[:3])"
PEER = """
@interact(i=IntSlider(1, 1, 2))
def draw(i):
    pyplot.scatter(*X.T, c=steps[i].labels)
    pyplot.scatter(*steps[i].centroids.T, marker="P", s=200)
    pyplot.show()
"""
TIME_A_STEP = """async ([cell, control, key]) => {
    const picture = () => key
        ? [...cell.querySelectorAll('img')].filter(img => img.complete).map(img => img.src).join()
        : [...cell.querySelectorAll('path.line')].map(path => path.getAttribute('d')).join();
    const frame = () => new Promise(requestAnimationFrame);
    const before = picture(), began = performance.now();
    key ? control.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})) : control.click();
    while ([before, ''].includes(picture())) await frame();
    await new Promise(resolve => setTimeout(resolve));  // This runs once that frame has been painted.
    return (performance.now() - began) / 1000;
}"""


def time_steps(page) -> None:
    ours, peer = browser.cell(page, 1), browser.cell(page, 2)
    explorer = OnPage(page)
    explorer.press("Step")
    times: list[list[float]] = [[], []]
    for turn in range(ROUNDS):
        button, key = [("Step", "ArrowRight"), ("Back", "ArrowLeft")][turn % 2]
        controls = [(ours, explorer.button(button), None), (peer, peer.locator(".noUi-handle"), key)]
        for taken, (cell, control, pressed) in zip(times, controls, strict=True):
            page.wait_for_timeout(300)
            taken.append(
                page.evaluate(TIME_A_STEP, [cell.element_handle(), control.element_handle(), pressed])
            )
    heading()
    ratio_row("Step to repaint, k-means on 300 points", median(times[0]), median(times[1]), 0.4)


def seconds_to_appear(page, name: str) -> float:
    run(page, "pass")
    page.wait_for_timeout(300)
    began = time.perf_counter()
    run(page, f"widgets.{name}()")
    page.wait_for_function(
        """() => {
            const figures = [...document.querySelectorAll('.mlcourse-explorer .svg-figure')];
            const canvases = document.querySelectorAll('.mlcourse-explorer .title').length;
            return canvases && figures.length === canvases && figures.every(one => one.querySelector('image'));
        }"""
    )
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, browser.chromium(height=1600) as page:
        browser.write_notebook(Path(folder, "steps.ipynb"), SET_UP, OURS, PEER)
        browser.write_notebook(Path(folder, "appear.ipynb"), "")
        with browser.jupyterlab(folder) as lab:
            browser.open_notebook(page, lab, "appear.ipynb")
            run(page, "from mlcourse import widgets")
            names = [name for name in widgets.__all__ if name.endswith("_explorer")]
            print(f"The first explorer on a new page: {seconds_to_appear(page, names[0]):.2f} s\n")
            print("| Explorer | Time to appear | Target | |\n|---|---|---|---|")
            for name in names:
                taken = median(seconds_to_appear(page, name) for _ in range(3))
                print(f"| `{name}` | {taken:.2f} s | ≤ 1.5 s | {'met' if taken <= 1.5 else '**missed**'} |")
            print()
            browser.open_notebook(page, lab, "steps.ipynb")
            browser.run_all(page)
            time_steps(page)


if __name__ == "__main__":
    main()

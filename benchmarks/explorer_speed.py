"""The explorers in a real JupyterLab and Chromium: python benchmarks/explorer_speed.py [NAME ...]

A step is timed in the page, from the click until a changed picture has been painted. The peer is `interact` redrawing
300 points and their centroids with matplotlib. Play counts the frames painted in a second, and a drag counts the fresh
results that come back while a handle (or, failing that, a point) is moved at every frame.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from side_by_side import heading, row

sys.path.append(str(Path(__file__).parents[1]))
from mlcourse import widgets  # noqa: E402
from tests import browser  # noqa: E402
from tests.widgets.on_page import OnPage, run  # noqa: E402

SET_UP = """
import numpy as np
from ipywidgets import IntSlider, interact
from matplotlib import pyplot
from mlcourse import datasets, kmeans, widgets
X, many = datasets.blobs(300, 3, spread=1.4).X, datasets.blobs(5000, 2, spread=3)
board = np.random.default_rng(0).random((70, 72)) < 0.3
steps = list(kmeans.steps(X, 3, centroids=X[:3]))

@interact(i=IntSlider(1, 1, 2))
def draw(i):
    pyplot.scatter(*X.T, c=steps[i].labels)
    pyplot.scatter(*steps[i].centroids.T, marker="P", s=200)
    pyplot.show()
"""
TIME_A_STEP = """async (control, key) => {
    const output = control.closest('.jp-OutputArea');
    const picture = () => key
        ? [...output.querySelectorAll('img')].filter(img => img.complete).map(img => img.src).join()
        : [...output.querySelectorAll('.stage path')].map(path => path.getAttribute('d')).join();
    const frame = () => new Promise(requestAnimationFrame);
    const before = picture(), began = performance.now();
    key ? control.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})) : control.click();
    do await frame(); while ([before, ''].includes(picture()));
    await new Promise(resolve => setTimeout(resolve));  // This runs once that frame has been painted.
    return performance.now() - began;
}"""
PLAY = """async button => {
    button.click();
    let frames = 0;
    const began = performance.now();
    for (; performance.now() - began < 1500 && button.textContent === 'Pause'; frames++) {
        await new Promise(requestAnimationFrame);
    }
    if (button.textContent === 'Pause') button.click();
    return 1000 * frames / (performance.now() - began);
}"""
DRAG = """async (stage, [x, y]) => {
    let [results, last] = [0, stage.firstChild.picture];
    const began = performance.now();
    while (performance.now() - began < 2000) {
        const turn = (performance.now() - began) / 300, [clientX, clientY] = [x + 40 * Math.sin(turn), y + 9 * turn];
        stage.dispatchEvent(new PointerEvent('pointermove', {clientX, clientY, isPrimary: true}));
        await new Promise(requestAnimationFrame);
        results += last !== (last = stage.firstChild.picture);
    }
    return results / 2;
}"""


def milliseconds(page, *controls_and_keys) -> float:
    taken = []
    for control, key in 3 * controls_and_keys:
        page.wait_for_timeout(450)
        taken.append(control.evaluate(TIME_A_STEP, key))
    return median(taken)


def results_a_second(explorer: OnPage) -> str:
    with_points = [place for place in range(explorer.pictures.count()) if explorer.points(place)]
    if not with_points:
        return ""
    if explorer.handles.count():
        start = explorer.middle(explorer.handles.first)
    else:
        start = explorer.place(*explorer.points(with_points[0])[0], with_points[0])
    explorer.page.mouse.move(*start)
    explorer.page.mouse.down()
    results = explorer.root.locator(".stage").evaluate(DRAG, start)
    explorer.page.mouse.up()
    return f"{results:.0f}"


def main() -> None:
    names = sys.argv[1:] or [name for name in widgets.__all__ if name.endswith("_explorer")]
    with tempfile.TemporaryDirectory() as folder, browser.chromium(height=1100) as page:
        browser.write_notebook(Path(folder, "speed.ipynb"), "")
        with browser.jupyterlab(folder) as lab:
            browser.open_notebook(page, lab, "speed.ipynb")
            slider = run(page, SET_UP).locator(".noUi-handle")
            peer = milliseconds(page, (slider, "ArrowRight"), (slider, "ArrowLeft"))
            print(f"A step with `interact` takes {peer:.0f} ms.")
            heading("Explorer", "Rows", "Appears", "Step", "Ratio", "Play, frames/s", "Drag, results/s")
            for name in names:
                for label, data in ("default", ""), ("5,000", "board" if "life" in name else "many"):
                    run(page, "pass")
                    began = perf_counter()
                    run(page, f"widgets.{name}({data})")
                    page.wait_for_function("document.querySelector('.mlcourse-explorer .stage path')")
                    appears, explorer = f"{perf_counter() - began:.2f} s", OnPage(page)
                    page.wait_for_timeout(1000)  # The learner reads the caption, and the frames arrive.
                    step = milliseconds(page, *((explorer.button(way), None) for way in ("Step", "Back")))
                    frames = explorer.root.locator("[data-does=play]").evaluate(PLAY)
                    speeds = f"{step:.0f} ms", f"{step / peer:.2f}×", f"{frames:.0f}"
                    row(f"`{name}`", label, appears, *speeds, results_a_second(explorer))


if __name__ == "__main__":
    main()

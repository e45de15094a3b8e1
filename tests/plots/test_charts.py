import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.image import imread
from scipy.cluster import hierarchy

from mlcourse import ahc, datasets, plots


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def colour_at(ax, x, y):
    """The pixel that is really drawn at this place in the data."""
    picture = io.BytesIO()
    ax.figure.savefig(picture, dpi=ax.figure.dpi)
    across, up = ax.transData.transform((x, y))
    return tuple(imread(io.BytesIO(picture.getvalue()))[-1 - int(up), int(across), :3].round(1))


def test_clusters_have_a_colour_each_named_axes_and_one_scale():
    table = pd.DataFrame({"bill_mm": [0, 1, 9, 10], "tail_mm": [0, 4, 0, 4]})
    ax = plots.clusters(table, ["a", "a", "b", "b"])
    first, second, third, fourth = (colour_at(ax, *point) for point in table.to_numpy())
    assert first == second != third == fourth
    assert (ax.get_xlabel(), [text.get_text() for text in ax.get_legend().texts]) == ("bill (mm)", ["a", "b"])
    across, up = ax.transData.transform((1, 1)) - ax.transData.transform((0, 0))
    assert across == pytest.approx(up, rel=0.01)


def test_the_boundary_is_where_the_sum_changes_sign():
    ax = plots.boundary([[0, 0], [4, 4]], [-1, 1], [-4, 1, 1])
    assert colour_at(ax, 1, 1) == colour_at(ax, 3, 0.7) != colour_at(ax, 3, 1.3) == colour_at(ax, 3, 3)


def test_the_dendrograms_leaves_are_in_scipys_order():
    merges = ahc.fit(datasets.blobs(12), "average").merges
    drawn = [int(label.get_text()) for label in plots.dendrogram(merges).get_xticklabels()]
    assert drawn == hierarchy.leaves_list(merges).tolist()


def test_a_board_has_row_0_at_the_top():
    ax = plots.board([[1, 0], [0, 0]])
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    x = left + (right - left) / 4
    assert (
        colour_at(ax, x, bottom + (top - bottom) / 4)
        == (1, 1, 1)
        != colour_at(ax, x, top - (top - bottom) / 4)
    )


def test_dollar_signs_in_names_stay_text():
    name = r"$\nonsense{$"
    ax = plots.clusters(pd.DataFrame({name: [0, 1], "b": [0, 1]}), [name, "b"], title=name)
    ax.figure.canvas.draw()
    assert ax.get_xlabel() == name


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: plots.clusters([[0, 0], [1, 1]], [0]), "label"),
        (lambda: plots.distortion([1, 2], [5]), "one inertia for each k"),
        (lambda: plots.dendrogram([[0, 5, 1, 2]]), "merges must be"),
        (lambda: plots.som_net(np.zeros((2, 2, 3)), [[0, 0]]), "3 features"),
        (lambda: plots.heatmap([1, 2]), "rows and columns"),
        (lambda: plots.image(np.zeros((2, 2, 5))), "height, width, 3"),
    ],
)
def test_bad_input_names_its_cause(draw, cause):
    with pytest.raises(ValueError, match=cause):
        draw()

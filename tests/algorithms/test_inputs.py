from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from mlcourse import ahc, distances, evaluation, kmeans, perceptron
from mlcourse.algorithms.inputs import as_classes, as_points

TABLE = [[1, 200], [3, 4], [250, 6]]
FITS = {
    "perceptron": lambda X, **options: perceptron.fit(X, [0, 0, 1], **options).weights,
    "kmeans": lambda X, **options: kmeans.fit(X, 2, seed=0, **options).centroids,
    "ahc": lambda X, **options: ahc.fit(X, "ward", **options).merges,
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
@pytest.mark.parametrize(
    "X",
    [
        TABLE,
        tuple(map(tuple, TABLE)),
        np.array(TABLE, dtype=np.uint8),
        np.array(TABLE, dtype=np.float32),
        np.array(TABLE, dtype=object),
        np.asfortranarray(TABLE, dtype=float),
        [[Decimal(cell) for cell in row] for row in TABLE],
        pd.DataFrame(TABLE, columns=["X", "Y"], index=[7, 5, 3]),
        pd.DataFrame(TABLE).astype("Int64"),
        SimpleNamespace(X=TABLE),
    ],
)
def test_every_form_of_a_table_gives_the_same_result(fit, X):
    assert np.array_equal(fit(X), fit(np.array(TABLE, dtype=float)))


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_a_flat_list_is_one_feature(fit):
    assert np.array_equal(fit([1, 2, 9]), fit([[1], [2], [9]]))
    assert np.array_equal(fit(pd.Series([1, 2, 9])), fit([[1], [2], [9]]))


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 2], [3, np.nan], [5, 6]], r"NaN\) in row 1, column 1"),
        ([[1, 2], [None, 4], [5, 6]], r"NaN\) in row 1, column 0"),
        (pd.DataFrame({"a": [1, 2, 3], "mass": pd.array([1, None, 3], "Int64")}), "NaN.*column 'mass'"),
        (np.ma.masked_equal(TABLE, 4), "missing value"),
        ([[1, 2], [3, np.inf], [5, 6]], "infinite"),
        ([[1, 2], [3, 1e200], [5, 6]], "too large"),
        ([[1, 2], [3, "four"], [5, 6]], "text in row 1, column 1: 'four'"),
        (pd.DataFrame({"a": [1, 2, 3], "island": list("xyz")}), "text in row 0, column 'island'"),
        (pd.DataFrame({"day": pd.date_range("2024-01-01", periods=3)}), "only numbers"),
        (np.arange(3).astype("datetime64[ns]"), "only numbers"),
        ([1j, 2, 3], "complex"),
        ([], "no rows"),
        (np.empty((0, 2)), "no rows"),
        (np.empty((3, 0)), "no columns"),
        ([[1, 2], [3], [5, 6]], "same length"),
        (np.zeros((3, 2, 2)), "one row per point"),
        (5, "one row per point"),
        ("penguins.csv", "array or a list"),
        (None, "array or a list"),
    ],
)
def test_bad_data_is_refused_with_its_cause(fit, X, cause):
    with pytest.raises(ValueError, match=cause):
        fit(X)


def test_a_flat_list_of_the_right_width_is_one_point():
    assert as_points([1, 2], width=2).shape == (1, 2)
    assert as_points([1, 2], width=1).shape == (2, 1)
    with pytest.raises(ValueError, match="2 columns.*list of 3"):
        as_points([1, 2, 3], width=2)


@pytest.mark.parametrize("labels", [["a", np.nan], ["a", None], [1.0, np.nan], pd.array(["a", None])])
def test_a_missing_label_is_not_a_class(labels):
    with pytest.raises(ValueError, match="missing value.*row 1"):
        as_classes(labels)


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
def test_progress_is_one_line_and_only_when_asked_for(fit, capsys):
    quiet = fit(TABLE)
    assert capsys.readouterr().out == ""
    assert np.array_equal(fit(TABLE, progress=True), quiet)
    shown = capsys.readouterr().out
    assert shown.startswith("\r") and shown.count("\n") == 1


MEASURES = {
    "standardise": distances.standardise,
    "pairwise_distances": distances.pairwise_distances,
    "cluster_errors": lambda X: evaluation.cluster_errors(X, [2, 8], [0, 0, 1]),
    "quantisation_error": lambda X: evaluation.quantisation_error(X, [2, 8]),
    "silhouette": lambda X: evaluation.silhouette(X, [0, 0, 1]),
}


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_measures_take_and_check_data_as_fit_does(measure):
    column = [[1], [2], [9]]
    for X in ([1, 2, 9], pd.DataFrame(column), SimpleNamespace(X=column)):
        assert np.array_equal(np.ravel(measure(X)), np.ravel(measure(column)))
    for X, cause in [([1, np.nan, 9], "NaN.*row 1"), ([1, 2, "nine"], "text in row 2"), ([], "no rows")]:
        with pytest.raises(ValueError, match=cause):
            measure(X)


def test_standardise_leaves_a_flat_list_flat():
    assert distances.standardise([1, 3]).tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: evaluation.cluster_errors(TABLE, TABLE[:2], [1, 2, 2]), "from 0 to 1, but one is 2"),
        (lambda: evaluation.cluster_errors(TABLE, TABLE[:2], [0, 1]), "list of 3 indices"),
        (lambda: evaluation.quantisation_error(TABLE, [[1], [2]]), "2 columns"),
        (lambda: evaluation.silhouette(TABLE, [0, 1]), "3 rows but 2 labels"),
    ],
)
def test_measures_refuse_labels_and_prototypes_that_do_not_fit_the_data(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()

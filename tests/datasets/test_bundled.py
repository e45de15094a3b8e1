import numpy as np
import pytest
import sklearn.datasets

from mlcourse import datasets

GENERATORS = [datasets.blobs, datasets.rings, datasets.moons, datasets.xor]
GENERATORS += [datasets.seven_clusters, datasets.shoppers]


@pytest.mark.parametrize("name", ["iris", "wine", "digits"])
def test_a_uci_set_equals_scikit_learns(name):
    ours, theirs = getattr(datasets, name)(), getattr(sklearn.datasets, f"load_{name}")()
    np.testing.assert_array_equal(ours.X, theirs.data)
    assert len(set(zip(ours.labels, theirs.target, strict=True))) == len(theirs.target_names)
    assert "CC BY 4.0" in ours.credit


@pytest.mark.parametrize(
    ("load", "shape", "licence"),
    [
        (datasets.penguins, (342, 4), "CC0"),
        (datasets.body_measurements, (5175, 3), "Public domain"),
        (datasets.towns, (865, 3), "CC BY 4.0"),
    ],
)
def test_a_real_set_is_whole_and_credited(load, shape, licence):
    data = load()
    assert data.X.shape == shape == (len(data.labels), len(data.columns))
    assert np.isfinite(data.X).all()
    assert licence in repr(data)


def test_the_map_of_towns_is_in_kilometres():
    towns = datasets.towns()
    london, edinburgh = (towns.X[towns.labels == name][0, :2] for name in ("London", "Edinburgh"))
    assert np.linalg.norm(london - edinburgh) == pytest.approx(534, rel=0.01)  # by the great circle


@pytest.mark.parametrize("name", ["cat", "coffee"])
def test_a_photo_is_in_colour(name):
    photo = datasets.photo(name)
    assert (photo.dtype, photo.shape[2]) == (np.uint8, 3)
    assert len(np.unique(photo.reshape(-1, 3), axis=0)) > 1000


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(ValueError, match="cat, coffee"):
        datasets.photo("dog")
    with pytest.raises(ValueError, match="Choose from: mark"):
        datasets.student_marks().column("grade")


@pytest.mark.parametrize("make", GENERATORS)
def test_a_seed_fixes_a_generated_set(make):
    first, again, other = (make(50, seed=seed) for seed in (1, 1, 2))
    assert len(first) == len(first.labels) == 50
    assert np.array_equal(first.X, again.X) and not np.array_equal(first.X, other.X)


@pytest.mark.parametrize("make", GENERATORS)
@pytest.mark.parametrize("n", [0, 2.5, 10**9])
def test_a_bad_size_is_refused(make, n):
    with pytest.raises(ValueError, match="n must be a whole number"):
        make(n)


def test_the_shapes_are_as_named():
    rings, xor = datasets.rings(k=3, noise=0), datasets.xor(noise=0)
    np.testing.assert_allclose(np.linalg.norm(rings.X, axis=1), rings.labels + 1)
    assert np.array_equal(xor.labels == 1, xor.X.sum(axis=1) == 1)

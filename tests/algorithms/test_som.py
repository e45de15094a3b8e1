import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from mlcourse import datasets, distances, som
from mlcourse.algorithms.map_clusters.patches import cover
from tests.algorithms.samples import blobs, quick

RNG = np.random.default_rng(0)
X, START = RNG.normal(size=(60, 3)), RNG.normal(size=(4, 5, 3))


def peer(weights, eta=0.3, sigma=1.2):
    model = MiniSom(*weights.shape, sigma=sigma, learning_rate=eta)
    model._weights = weights.copy()
    return model


def test_online_training_agrees_with_minisom():
    model = peer(START)
    for x in [*X, *X]:
        model.update(x, model.winner(x), 0, 1)  # At time 0, nothing has decayed.
    ours = som.fit(X, method="online", weights=START, eta=0.3, sigma=1.2, epochs=2, shuffle=False)
    np.testing.assert_allclose(ours.weights, model.get_weights())
    np.testing.assert_allclose(som.train_map(START, X, [0.3, 0.3], [1.2, 1.2]), model.get_weights())


def test_readings_of_a_map_agree_with_minisom():
    trained = som.fit(X, (4, 5), epochs=3)
    model = peer(trained.weights)
    assert trained.winners(X).tolist() == [list(model.winner(x)) for x in X]
    np.testing.assert_array_equal(trained.hits, model.activation_response(X))
    assert trained.quantisation_error() == pytest.approx(((X - model.quantization(X)) ** 2).sum())
    tangled = som.Map(START, X)
    assert tangled.topographic_error() == pytest.approx(peer(START).topographic_error(X))
    assert tangled.topographic_error() > trained.topographic_error()


def test_a_batch_epoch_is_the_weighted_mean_of_the_rows():
    grid = np.array(list(np.ndindex(4, 5)))
    winners = grid[cdist(X, START.reshape(-1, 3)).argmin(axis=1)]
    h = np.exp(-cdist(grid, winners, "sqeuclidean") / (2 * 1.5**2))
    expected = h @ X / h.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(
        som.fit(X, weights=START, sigma=1.5, epochs=1).weights.reshape(-1, 3), expected
    )


def test_the_u_matrix_by_hand():
    weights = np.array([[0, 1, 4], [2, 2, 2]])[:, :, np.newaxis]
    np.testing.assert_allclose(som.u_matrix(weights), [[1.5, 5 / 3, 2.5], [1, 1 / 3, 1]])


@quick
@given(st.integers(0, 10**6), st.sampled_from(["online", "batch"]), st.integers(1, 4), st.integers(1, 4))
def test_fit_ends_where_steps_do_and_inside_the_data(seed, method, rows, cols):
    points = np.random.default_rng(seed).normal(size=(12, 1 + seed % 3))
    settings = {"method": method, "epochs": 3, "seed": seed}
    *_, last = som.steps(points, (rows, cols), **settings)
    weights = som.fit(points, (rows, cols), **settings).weights
    np.testing.assert_allclose(weights, last.weights, atol=1e-9)
    assert np.all(weights >= points.min(axis=0) - 1e-9) and np.all(weights <= points.max(axis=0) + 1e-9)


@pytest.mark.parametrize("settings", [{}, {"eta": 1, "sigma": 0.05}])
@pytest.mark.parametrize("offset", [0, 1e7])
def test_a_wide_online_map_ends_where_steps_do(settings, offset):
    points = np.random.default_rng(0).normal(size=(70, 90)) + offset * (np.arange(70) % 2)[:, None]
    settings = {"method": "online", "epochs": 2, "seed": 0, **settings}
    *_, last = som.steps(points, (10, 10), **settings)  # Its 100 units start on 70 rows, so some tie.
    np.testing.assert_allclose(som.fit(points, (10, 10), **settings).weights, last.weights, atol=1e-6)


def test_a_seed_fixes_the_map():
    first, again, other = (som.fit(X, method="online", epochs=2, seed=seed).weights for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_students_function_does_its_part_of_the_work():
    steps = list(som.steps(X[:5], (2, 2), epochs=1, seed=0, best_matching_unit=lambda w, x: (1, 0)))
    assert {step.winner for step in steps[1:]} == {(1, 0)}
    with pytest.raises(ValueError, match="off the"):
        list(som.steps(X, (2, 5), best_matching_unit=lambda w, x: (4, 0)))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"shape": 5}, "rows, cols"),
        ({"shape": (0, 3)}, "side of shape"),
        ({"shape": (10**4, 10**4)}, "too large"),
        ({"eta": 2}, "at most 1"),
        ({"sigma": (1, 2, 3)}, "start, end"),
        ({"weights": np.zeros((2, 2, 7))}, "to suit X"),
        ({"method": "quick"}, "batch"),
    ],
)
def test_a_bad_setting_is_named(settings, said):
    with pytest.raises(ValueError, match=said):
        som.fit(X, **settings)


@pytest.mark.parametrize("points", [[5], [1, 2], [[3, 3]] * 9, np.arange(12, dtype=np.uint8) * 20])
@pytest.mark.parametrize("method", ["batch", "online"])
def test_tiny_and_repeated_data_make_one_cluster(points, method):
    assert som.fit(points, method=method, seed=0).clusters().tolist() == [0] * len(points)


def same_groups(labels, truth):
    return len(set(labels)) == len(set(truth)) == len(set(zip(labels, truth, strict=True)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [datasets.seven_clusters, datasets.rings, datasets.moons, datasets.xor])
def test_clusters_are_found_with_no_k(make, seed):
    data = make(seed=seed)
    truth = np.round(data.X) @ [1, 2] if make is datasets.xor else data.labels
    labels = som.fit(data).clusters()
    assert labels.max() + 1 == len(set(truth))
    assert sum(np.bincount(labels[truth == group]).max() for group in set(truth)) >= 0.99 * len(data)


@pytest.mark.parametrize("shape", [(200, 1), (300, 2), (1000, 3), (300, 20)])
@pytest.mark.parametrize("draw", ["random", "standard_normal"])
def test_noise_is_one_cluster(shape, draw):
    assert som.fit(getattr(np.random.default_rng(0), draw)(shape)).clusters().max() == 0


@pytest.mark.parametrize("seed", [5001, 5002])
def test_seams_between_patches_do_not_split_an_evenly_filled_disc(seed):
    rng = np.random.default_rng(seed)
    radius, angle = np.sqrt(rng.random(600)), rng.uniform(0, 2 * np.pi, 600)
    assert som.fit(np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])).clusters().max() == 0


def test_rounding_and_copies_make_no_clusters():
    cloud = np.random.default_rng(0).normal(size=(400, 2))
    assert som.fit(np.round(cloud * 2)).clusters().max() == 0
    assert som.fit(np.repeat(cloud[:100], 8, axis=0)).clusters().max() == 0


@pytest.mark.parametrize("moved", ["nowhere", "all", "one group"])
def test_distant_data_clusters_as_before(moved):
    points, truth = blobs(240, 3, 4, apart=20)
    shift = {"nowhere": 0, "all": 1e9, "one group": 1e9 * (truth == 0)[:, np.newaxis]}[moved]
    assert same_groups(som.fit(points + shift).clusters(), truth)


def test_unseen_points_join_their_winners_cluster():
    points, truth = blobs(400, 3, 4, apart=20)
    trained = som.fit(points[:300])
    assert np.array_equal(trained.predict(points[:300]), trained.clusters())
    assert same_groups(np.concatenate([trained.clusters(), trained.predict(points[300:])]), truth)


def gaussian_groups(centres, spreads, size, seed=0):
    truth = np.repeat(range(len(centres)), size)
    noise = np.random.default_rng(seed).normal(size=(len(truth), len(centres[0])))
    return np.array(centres)[truth] + noise * np.resize(spreads, len(centres))[truth, np.newaxis], truth


TOUCHING = {
    "six in a row": ([[5 * i, 0] for i in range(6)], 1, 45),
    "three in 10-D": (3.6 * np.eye(10)[:3], 1, 70),
    "unequal spreads in 20-D": (7 * np.eye(20)[:3], [0.3, 1, 2], 100),
    "a lattice of 24": (5 * np.array(list(np.ndindex(4, 6))), 1, 60),
}


@pytest.mark.parametrize("groups", TOUCHING.values(), ids=TOUCHING)
def test_groups_that_touch_are_told_apart(groups):
    points, truth = gaussian_groups(*groups)
    labels = som.fit(points).clusters()
    assert labels.max() == truth.max() and adjusted_rand_score(truth, labels) > 0.85


def test_the_wines_make_three_clusters():
    wine = datasets.wine()
    labels = som.fit(distances.standardise(wine.X)).clusters()
    assert labels.max() == 2 and adjusted_rand_score(wine.labels, labels) > 0.85


def test_flat_groups_with_a_narrow_gap_are_told_apart():
    truth = np.arange(800) % 2
    points = np.random.default_rng(0).random((800, 2)) * [2, 3] + np.outer(truth, [2.3, 0])
    assert adjusted_rand_score(truth, som.fit(points).clusters()) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_columns_that_say_nothing_new_make_no_clusters(seed):
    x = np.random.default_rng(seed).normal(size=(300, 2))[:, 0]
    assert som.fit(np.column_stack([x, 2 * x, 3 * x, np.ones(300)])).clusters().max() == 0


def test_patches_agree_with_scikit_learns_mixture():
    points, _ = gaussian_groups([[0, 0], [4, 1], [0, 7]], [1, 0.6, 1.5], 200)
    ours = cover(points, np.unique(som.fit(points).winners(points), axis=0, return_inverse=True)[1].ravel())
    theirs = GaussianMixture(3, tol=1e-6, random_state=0).fit(points)
    same = cdist(ours.means, theirs.means_).argmin(axis=1)
    assert sorted(same) == [0, 1, 2]
    np.testing.assert_allclose(ours.means, theirs.means_[same], atol=0.02)
    np.testing.assert_allclose(ours.covariances, theirs.covariances_[same], atol=0.05)
    assert ours.score + ours.price == pytest.approx(theirs.score(points) * len(points), abs=0.5)

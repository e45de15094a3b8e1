from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from mlcourse import perceptron
from tests.algorithms.samples import blobs, quick, tied_points

W, POINT = [0, 1, 1], [-1, 2]
SQUARE, AND, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1], [-1, 1, 1, -1]


@pytest.mark.parametrize("eta", [0.1, 0.25, 1])
def test_the_lectures_worked_step(eta):
    assert perceptron.boundary_line(W) == (-1, 0)
    assert perceptron.predict(W, [POINT]).tolist() == [1]
    assert perceptron.pattern_error(W, POINT, -1) == 1
    expected = pytest.approx([-eta, 1 + eta, 1 - 2 * eta])
    assert perceptron.update_weights(W, POINT, -1, eta) == expected
    assert perceptron.fit([POINT], [-1], weights=W, eta=eta, max_epochs=1).weights == expected
    _, step = perceptron.steps([POINT], [-1], weights=W, eta=eta, max_epochs=1)
    assert (step.row, step.target, step.output, step.pattern_error) == (0, -1, 1, 1)
    assert step.before.tolist() == W and step.weights == expected
    assert step.mistakes == (eta < 1 / 6)


def test_the_boundary_gets_steeper_and_moves_up():
    assert perceptron.boundary_line(perceptron.update_weights(W, POINT, -1, 0.25)) == (-2.5, 0.5)


def test_a_point_on_the_boundary_is_minus_one():
    assert perceptron.predict([-2, 1, 1], [[1, 1], [1, 2]]).tolist() == [-1, 1]


@pytest.mark.parametrize("d", [1, 2, 5, 20])
def test_training_agrees_with_scikit_learn(d):
    X, truth = blobs(120, d, 2, apart=1 / d)
    w = np.linspace(0.3, 1, d + 1)
    ours = perceptron.fit(X, truth, eta=0.3, weights=w, max_epochs=8)
    plain, _ = perceptron.train_until_correct(w, X, 2 * truth - 1, 0.3, 8)
    peer = Perceptron(eta0=0.3, max_iter=8, tol=None, shuffle=False)
    peer.fit(X, truth, coef_init=w[1:].copy(), intercept_init=w[:1].copy())
    np.testing.assert_allclose(ours.weights, [*peer.intercept_, *peer.coef_[0]], atol=1e-12)
    assert np.allclose(ours.weights, plain, rtol=1e-12)
    assert np.array_equal(ours.predict(X), peer.predict(X))


def test_a_batch_epoch_sums_the_changes():
    X, truth = blobs(20, 3, 2, apart=1)
    w, c = np.array([0.5, -1, 2, 1]), 2 * truth - 1
    changes = [perceptron.update_weights(w, x, target, 0.3) - w for x, target in zip(X, c, strict=True)]
    np.testing.assert_allclose(perceptron.batch_epoch(w, X, c, 0.3), w + np.sum(changes, axis=0))


@quick
@given(
    X=tied_points(least=2),
    options=st.fixed_dictionaries(
        {
            "regime": st.sampled_from(["sequential", "batch"]),
            "shuffle": st.booleans(),
            "seed": st.integers(0, 99),
            "max_epochs": st.integers(0, 9),
            "patience": st.sampled_from([None, 2]),
            "error_threshold": st.sampled_from([None, 0.3]),
        }
    ),
)
def test_fit_equals_steps(X, options):
    labels = np.arange(len(X)) % 2
    *earlier, last = perceptron.steps(X, labels, **options)
    model = perceptron.fit(X, labels, **options)
    assert np.array_equal(model.weights, last.weights)
    assert (model.epochs, model.mistakes, model.stopped) == (last.epoch, last.mistakes, last.stopped)
    assert model.converged == np.array_equal(model.predict(X), labels)
    assert not any(step.stopped for step in earlier)


@pytest.mark.parametrize(
    ("labels", "options", "reason"),
    [
        (AND, {}, "no mistakes"),
        (AND, {"regime": "batch"}, "no mistakes"),
        (XOR, {"max_epochs": 7}, "max epochs"),
        (XOR, {"patience": 3}, "plateau"),
        (XOR, {"error_threshold": 5, "weights": [1, 2, 3]}, "error threshold"),
    ],
)
def test_it_says_why_it_stopped(labels, options, reason):
    model = perceptron.fit(SQUARE, labels, **options)
    assert (model.stopped, model.converged) == (reason, labels is AND)


def test_no_error_at_zero_weights_is_not_success():
    model = perceptron.fit([[1], [1]], [1, -1], error_threshold=0.5, max_epochs=4)
    assert not model.weights.any() and model.stopped == "max epochs"


def test_converging_in_the_last_epoch_counts():
    needed = perceptron.fit(SQUARE, AND, eta=1).epochs
    for cap in (needed - 1, needed):
        assert perceptron.fit(SQUARE, AND, eta=1, max_epochs=cap).converged is (cap == needed)
        assert perceptron.train_until_correct([0, 0, 0], SQUARE, AND, 1, cap)[1] is (cap == needed)


@pytest.mark.parametrize(
    "pair", [("no", "yes"), ("yes", "no"), (False, True), (7, 3), (0.5, 2.5), (0, "one")]
)
@pytest.mark.parametrize("kind", [list, pd.Series, pd.Categorical])
def test_any_two_labels_come_back_as_they_went_in(pair, kind):
    labels = [pair[0]] * 3 + [pair[1]]
    predicted = perceptron.fit(SQUARE, kind(labels)).predict(SQUARE).tolist()
    assert predicted == labels and list(map(type, predicted)) == list(map(type, labels))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"labels": [0, 1, 2, 2]}, "two classes"),
        ({"labels": list("aaaa")}, "two classes"),
        ({"labels": [0, 1]}, "4 rows but 2 labels"),
        ({"labels": None}, "one label per row"),
        ({"eta": 0}, "eta"),
        ({"eta": np.nan}, "eta"),
        ({"eta": "0.1"}, "eta"),
        ({"regime": "online"}, "'sequential', 'batch'"),
        ({"weights": [1, 1]}, "3 numbers"),
        ({"max_epochs": -1}, "max_epochs"),
        ({"patience": 0}, "patience"),
        ({"seed": "x"}, "seed"),
    ],
)
def test_bad_settings_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        perceptron.fit(SQUARE, **{"labels": AND, **options})


def test_predict_checks_the_width():
    with pytest.raises(ValueError, match="2 columns"):
        perceptron.fit(SQUARE, AND).predict([[1, 2, 3]])


def test_a_students_functions_drive_the_steps_and_cannot_spoil_them():
    def in_place(w, *_):
        w += 1
        return w

    for name, regime, moves in [
        ("update_weights", "sequential", 4),
        ("sequential_epoch", "sequential", 1),
        ("batch_epoch", "batch", 1),
    ]:
        run = list(perceptron.steps(SQUARE, XOR, regime=regime, max_epochs=1, **{name: in_place}))
        assert [step.weights[0] for step in run] == list(range(moves + 1))
    assert len(list(perceptron.steps(SQUARE, XOR, predict=lambda w, X: XOR))) == 1
    assert list(perceptron.steps(SQUARE, AND, pattern_error=lambda w, x, c: 9))[1].pattern_error == 9


def in_fractions(X, c, w, eta, regime, epochs):
    """The weights after each step, worked as on paper."""
    rows = [[Fraction(1), *(Fraction(str(value)) for value in x)] for x in X]
    history = [[Fraction(str(value)) for value in w]]

    def is_wrong(x, target):
        return (sum(a * b for a, b in zip(history[-1], x)) > 0) != (target > 0)  # noqa: B905

    pairs = list(zip(rows, c, strict=True))
    for _ in range(epochs):
        if not any(is_wrong(*pair) for pair in pairs):
            break
        for group in [pairs] if regime == "batch" else [[pair] for pair in pairs]:
            changes = [[eta * target * value for value in x] for x, target in group if is_wrong(x, target)]
            history.append([sum(parts) for parts in zip(history[-1], *changes, strict=True)])
    return [[float(value) for value in weights] for weights in history]


@pytest.mark.parametrize("runs", [60, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("eta", [Fraction(1, 10), Fraction(1, 6)], ids=str)
def test_small_runs_equal_a_calculation_in_fractions(eta, runs):
    for seed in range(runs):
        rng = np.random.default_rng(seed)
        n, d = rng.integers((2, 1), (7, 4))
        X, c = (
            rng.integers(-3, 4, (n, d)) / rng.choice([1, 1, 10]),
            [1, -1, *rng.choice([1, -1], n - 2).tolist()],
        )
        w, regime = rng.integers(-3, 4, d + 1) / 10 * (seed % 2), "sequential" if seed % 3 else "batch"
        options = {"eta": float(eta), "weights": w, "regime": regime, "max_epochs": 6}
        expected = in_fractions(X.tolist(), c, w.tolist(), eta, regime, 6)
        run, model = list(perceptron.steps(X, c, **options)), perceptron.fit(X, c, **options)
        assert [step.weights.tolist() for step in run] == expected
        assert model.weights.tolist() == expected[-1]
        assert model.predict(X).tolist() == run[-1].outputs.tolist()


def test_a_sum_that_is_0_on_paper_is_on_the_boundary():
    step = list(
        perceptron.steps([[0, 3], [-3, 0], [0, -1], [-3, 1], [2, 1]], [-1, -1, 1, -1, -1], max_epochs=9)
    )
    on_it = [one for one in step[1:] if abs(one.total) < 1e-9]
    assert on_it and all((one.total, one.output, one.pattern_error) == (0, -1, 0) for one in on_it)

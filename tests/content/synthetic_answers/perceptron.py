import numpy as np

from tests.content.right_answers.loops import predict, sequential_epoch, update_weights
from tests.content.synthetic_answers.labels import right, wrong


@right("predict")
def heaviside(w, X):
    return 2 * np.heaviside(np.c_[np.ones(len(X)), X] @ w, 0) - 1


@right("predict")
def against_a_threshold(w, X):
    return np.where(X.dot(w[1:]) > -w[0], 1, -1).astype(np.int8)


@right("predict")
def yields_outputs(w, X):
    for x in X:
        yield 1 if sum(w[1:] * x, w[0]) > 0 else -1


@wrong("predict")
def nudges_the_sum(w, X):
    return np.sign(w[0] + X @ w[1:] - 1e-9)


@wrong("predict", "wrong_shape")
def squeezes(w, X):
    return np.squeeze(np.where(w[0] + X @ w[1:] > 0, 1, -1))


@wrong("predict")
def bias_column_found_by_value(w, X):
    inputs = X if np.all(X[:, 0] == 1) and len(X) > 1 else np.c_[np.ones(len(X)), X]
    return np.where(inputs @ w > 0, 1, -1)


@wrong("predict")
def sums_kept_in_an_array_like_x(w, X):
    sums = np.zeros_like(X[:, 0])
    sums[:] = w[0] + X @ w[1:]
    return np.where(sums > 0, 1, -1)


@wrong("predict")
def transposes_when_it_fits(w, X):
    if X.shape[0] == len(w) - 1:
        X = X.T
    return np.where(w[0] + X @ w[1:] > 0, 1, -1)


@right("pattern_error")
def hinge(w, x, c):
    return max(0, -c * (w[0] + w[1:] @ x))


@right("pattern_error")
def sign_is_harmless_here(w, x, c):
    total = w[0] + w[1:] @ x
    return (np.sign(total) - c) * total / 2


@wrong("pattern_error")
def halves_with_floor_division(w, x, c):
    total = w[0] + w[1:] @ x
    return ((1 if total > 0 else -1) - c) * total // 2


@wrong("pattern_error")
def size_of_the_sum_always(w, x, c):
    return abs(w[0] + w[1:] @ x)


@right("update_weights")
def list_of_weights(w, x, c, eta):
    error = (c - predict(w, x[None])[0]) // 2
    return [a + eta * error * b for a, b in zip(w, [1, *x], strict=True)]


@wrong("update_weights")
def output_recomputed_per_weight(w, x, c, eta):
    w, x = w.astype(float), np.r_[1, x]
    for i in range(len(w)):
        w[i] -= eta * ((1 if w @ x > 0 else -1) - c) / 2 * x[i]
    return w


@wrong("update_weights", "truncates")
def copy_keeps_integers(w, x, c, eta):
    new, step = w.copy(), eta * (c - predict(w, x[None])[0]) / 2
    for i, value in enumerate([1, *x]):
        new[i] += step * value
    return new


@wrong("update_weights", "changes_argument")
def asarray_is_not_a_copy(w, x, c, eta):
    w = np.asarray(w, dtype=float)
    w -= eta * (predict(w, x[None])[0] - c) / 2 * np.r_[1, x]
    return w


@wrong("update_weights")
def bias_input_takes_the_type_of_x(w, x, c, eta):
    step = np.insert(x, 0, 1)
    step[:] = step * eta
    return w - (predict(w, x[None])[0] - c) / 2 * step


@wrong("update_weights")
def clips_eta(w, x, c, eta):
    return update_weights(w, x, c, min(eta, 1))


@right("boundary_line")
def solves_for_two_points(w):
    return np.polyfit([0, 1], [-w[0] / w[2], -(w[0] + w[1]) / w[2]], 1)


@right("boundary_line")
def divides_the_array(w):
    return -w[1::-1] / w[2]


@wrong("boundary_line")
def through_the_axes(w):
    return -(w[0] / w[2]) / (w[0] / w[1]), -w[0] / w[2]


@wrong("boundary_line")
def divides_by_the_size(w):
    return -w[1] / abs(w[2]), -w[0] / abs(w[2])


@wrong("boundary_line")
def intercept_first(w):
    return -w[0] / w[2], -w[1] / w[2]


@wrong("sequential_epoch")
def repeats_a_row_until_right(w, X, c, eta):
    for x, target in zip(X, c, strict=True):
        for _ in range(3):
            w = update_weights(w, x, target, eta)
    return w


@wrong("sequential_epoch")
def visits_only_the_rows_wrong_at_first(w, X, c, eta):
    for i in np.flatnonzero(np.array(predict(w, X)) != c):
        w = update_weights(w, X[i], c[i], eta)
    return w


@wrong("sequential_epoch")
def rows_as_dictionary_keys(w, X, c, eta):
    for x, target in dict(zip(map(tuple, X), c, strict=True)).items():
        w = update_weights(w, np.array(x), target, eta)
    return w


@wrong("sequential_epoch")
def targets_recoded_from_their_values(w, X, c, eta):
    return sequential_epoch(w, X, np.where(c == c.max(), 1, -1), eta)


@right("batch_epoch")
def only_the_wrong_rows(w, X, c, eta):
    missed = np.array(predict(w, X)) != c
    return w + eta * np.r_[c[missed].sum(), c[missed] @ X[missed]]


@wrong("batch_epoch")
def skips_when_errors_cancel(w, X, c, eta):
    errors = (np.array(predict(w, X)) - c) / 2
    return w if errors.sum() == 0 else w - eta * np.r_[errors.sum(), errors @ X]


@wrong("batch_epoch")
def mean_over_the_wrong_rows(w, X, c, eta):
    errors = (np.array(predict(w, X)) - c) / 2
    return w - eta * np.r_[errors.sum(), errors @ X] / max(1, np.count_nonzero(errors))


@right("train_until_correct")
def never_stops_early(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
    return w, np.mean(predict(w, X) == c) == 1


@right("train_until_correct")
def stops_at_a_cycle_of_one(w, X, c, eta, max_epochs):
    for epoch in range(max_epochs):
        before, w = w, sequential_epoch(w, X, c, eta)
        print(f"epoch {epoch}: {w}")
        if np.array_equal(before, w):
            break
    return w, (predict(w, X) == c).all()


@wrong("train_until_correct")
def nearly_all_will_do(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if np.mean(predict(w, X) == c) >= 0.95:
            return w, True
    return w, False


@wrong("train_until_correct")
def positive_margin_as_the_test(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        w = np.array(sequential_epoch(w, X, c, eta))
    return w, np.all(c * (w[0] + X @ w[1:]) > 0)


@wrong("train_until_correct", "stops_at_zero_error")
def any_margin_as_the_test(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        w = np.array(sequential_epoch(w, X, c, eta))
        if np.all(c * (w[0] + X @ w[1:]) >= 0):
            return w, True
    return w, False


@wrong("train_until_correct")
def stops_when_the_weights_barely_move(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        before, w = w, sequential_epoch(w, X, c, eta)
        if np.abs(np.subtract(w, before)).max() < 1e-3:
            break
    return w, np.array_equal(predict(w, X), c)


@wrong("train_until_correct")
def stops_within_an_epoch_on_accuracy(w, X, c, eta, max_epochs):
    for _ in range(max_epochs):
        before = np.sum(predict(w, X) != c)
        w = sequential_epoch(w, X, c, eta)
        if np.sum(predict(w, X) != c) > before:
            break
    return w, np.array_equal(predict(w, X), c)


@wrong("train_until_correct")
def own_cap_of_a_hundred(w, X, c, eta, max_epochs):
    for _ in range(min(max_epochs, 100)):
        w = sequential_epoch(w, X, c, eta)
    return w, np.array_equal(predict(w, X), c)

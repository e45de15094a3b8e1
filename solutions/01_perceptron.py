# %% [markdown]
# # Lab 01 · The perceptron
#
# **Can three numbers tell one kind of penguin from another? And can a machine find those numbers just by
# learning from its mistakes?**
#
# By the end of this lab you will be able to:
#
# - work out a perceptron's output, error and decision boundary by hand;
# - train one by gradient descent, a pattern at a time or in a batch;
# - choose a learning rate and a rule for stopping, and test them on unseen data;
# - recognise a problem that no perceptron can solve.
#
# *75 to 180 minutes, 20 marks. Builds on the NumPy in [lab 00](00_start_here.ipynb).*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | The model and its error | 1–3 | 55 min | 20 min |
# | Learning | 4–6 | 85 min | 30 min |
# | The project, and where it fails | 7–8 | 40 min | 25 min |
# | **The core, with all the marks** | | **180 min** | **75 min** |
# | The stretch, if you want more | Going further | 60 min | 30 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, datasets, distances, hint, plots, progress, ready, widgets

# %% [markdown]
# Here are 342 real penguins, measured in Antarctica by Kristen Gorman and the Palmer Station team. Where would you
# rule one straight line to separate the Gentoos from the rest?

# %% tags=["demo"]
penguins = datasets.penguins().select("bill_depth_mm", "flipper_length_mm")
plots.clusters(penguins, penguins.labels, title="Three species of penguin").autoscale()

# %% [markdown]
# ## 1. The model
#
# A **perceptron** is a single artificial neuron that sorts things into two classes. It multiplies each
# feature $x_i$ by a **weight** $w_i$, adds up the results with a **bias** $w_0$, and passes the sum through an
# **activation function** $f$:
#
# ```text
#  1 ──( × w₀ )──┐
# x₁ ──( × w₁ )──┼──▶ sum ──▶ f ──▶ y
# x₂ ──( × w₂ )──┘
# ```
#
# $$y = f\Big(w_0 + \sum_{i=1}^{d} w_i x_i\Big) = f(\mathbf{w}\cdot\mathbf{x}), \qquad
# f(s) = \begin{cases} +1 & \text{if } s > 0 \\ -1 & \text{otherwise.} \end{cases}$$
#
# The sign $\sum$ means "add up", so with two features the sum is $w_0 + w_1 x_1 + w_2 x_2$. Its short form is the
# **dot product** $\mathbf{w}\cdot\mathbf{x}$, which treats the bias as the weight on an extra input that is always 1.
# So in formulas and explorers the point $(-1, 2)$ is $\mathbf{x} = (1, -1, 2)$. Our data never stores that 1, so in
# code `w` is one longer than a row of `X`.
#
# For example, $\mathbf{w} = (0, 1, 1)$ and the point $(-1, 2)$ give the sum $0 - 1 + 2 = 1$, so $y = +1$.
#
# ### Question: three outputs (1 mark)
#
# With $\mathbf{w} = (-2, 1, 2)$, what is $y$ for each of the points $(3, 1)$, $(0, 1)$ and $(3, -1)$?

# %% question="three_outputs"
# Three outputs in order, like [1, 1, 1].
### BEGIN SOLUTION
three_outputs = [1, -1, -1]
### END SOLUTION

# %% check="three_outputs" points=1
check("three_outputs", three_outputs)

# %% [markdown]
# ### Exercise: `predict` (2 marks)
#
# Now do that for every row of a table. In every exercise of the course, the arrays may hold integers, and
# your function must leave its arguments as it found them. Plain loops are always welcome. For a shorter way, put
# together `bills` and `pass_or_fail` from section 5 of [lab 00](00_start_here.ipynb).


# %% answer="predict"
def predict(w: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Return the perceptron's output for each row of X, as an (n,) array of +1 and -1.

    X is (n, d), with no column of ones. w is (d + 1,), and w[0] is the bias.
    The output is +1 only where the sum is above 0: a sum of exactly 0 gives -1.

    >>> predict(np.array([-1, 2, 1]), np.array([[2, 0], [0, 1], [-1, 1]]))
    array([ 1, -1, -1])
    """
    ### BEGIN SOLUTION
    sums = w[0] + X @ w[1:]
    return np.where(sums > 0, 1, -1)
    ### END SOLUTION


# %% check="predict" points=2
check("predict", predict)

# %% [markdown]
# Stuck? Remove the `#` below and run the cell. It gives another hint each time, works with the name of any
# exercise or question, and costs no marks.

# %% tags=["demo"]
# hint("predict")

# %% [markdown]
# ## 2. The decision boundary
#
# The output flips where the sum is exactly 0. With two features that happens along a straight line, the
# **decision boundary**:
#
# $$w_0 + w_1 x_1 + w_2 x_2 = 0 \quad\Longrightarrow\quad x_2 = -\frac{w_1}{w_2}\,x_1 - \frac{w_0}{w_2}.$$
#
# So $\mathbf{w} = (0, 1, 1)$ draws the line $x_2 = -x_1$. The arrow $(w_1, w_2)$ stands at right angles to the
# line, and points to the $+1$ side.
#
# **Try it.** Be the learning algorithm yourself, and leave **Play**, **η** and **Regime** alone for now.
#
# 1. Guess what changing only $w_0$ will do to the line. Then try it, with the **Start** controls.
# 2. Find three weights that put every point on its proper side.

# %% tags=["demo"]
widgets.perceptron_explorer("separable")

# %% [markdown]
# ### Exercise: `boundary_line` (1 mark)


# %% answer="boundary_line"
def boundary_line(w: np.ndarray) -> tuple[float, float]:
    """Return (slope, intercept) of the decision boundary, written as x2 = slope * x1 + intercept.

    w holds (w0, w1, w2), and w2 is never 0.

    >>> boundary_line(np.array([6, -1, 2]))
    (0.5, -3.0)
    """
    ### BEGIN SOLUTION
    return float(-w[1] / w[2]), float(-w[0] / w[2])
    ### END SOLUTION


# %% check="boundary_line" points=1
check("boundary_line", boundary_line)

# %% [markdown]
# ## 3. The error
#
# To learn, the perceptron needs to be told the right answer, or **target** $c$, for each example, or
# **pattern**. That makes this **supervised** learning. Its error on one pattern is
#
# $$E(\mathbf{w}) = \tfrac12\,(y - c)\,(\mathbf{w}\cdot\mathbf{x}).$$
#
# | Output $y$ | Target $c$ | $\tfrac12(y - c)$ | $E$ |
# |:-:|:-:|:-:|:--|
# | $+1$ | $+1$ | $0$ | $0$ |
# | $-1$ | $-1$ | $0$ | $0$ |
# | $+1$ | $-1$ | $+1$ | the sum, which was too high |
# | $-1$ | $+1$ | $-1$ | minus the sum, which was too low |
#
# A right answer costs nothing, and a wrong one costs more the further it is on the wrong side. If our point
# $(-1, 2)$ should have been $c = -1$, then $E = \tfrac12(1 - (-1)) \times 1 = 1$.
#
# > The lecture notes also allow outputs of 0 and 1. The ½ only comes out neatly with ±1, so we keep to those.
#
# ### Exercise: `pattern_error` (2 marks)
#
# You may call your `predict`. It takes a table and returns an array, so for one pattern write
# `predict(w, np.array([x]))[0]`. And `np.append(1, x)` puts the bias's 1 in front of `x`.


# %% answer="pattern_error"
def pattern_error(w: np.ndarray, x: np.ndarray, c: int) -> float:
    """Return E = ½ (y - c)(w·x) for one pattern, as a single number.

    x is (d,), without the leading 1, and w is (d + 1,). The target c is +1 or -1.
    y is the perceptron's output for x, and w·x includes the bias.

    >>> pattern_error(np.array([1, 1, 1]), np.array([-1, 3]), -1)
    3.0
    """
    ### BEGIN SOLUTION
    y = predict(w, np.array([x]))[0]
    return float(0.5 * (y - c) * (w[0] + w[1:] @ x))
    ### END SOLUTION


# %% check="pattern_error" points=2
check("pattern_error", pattern_error)

# %% [markdown]
# ## 4. The learning rule
#
# (If calculus is new to you, read on to the worked step. You need only the rule, not where it comes from.)
#
# Think of $E$ as the height of a landscape, with one direction for each weight. The **gradient** $\nabla E$
# lists the slope in each direction, and points straight uphill. The slope along $w_i$ is written
# $\partial E / \partial w_i$. Adding 1 to $w_i$ adds $x_i$ to the sum, so
# for as long as $y$ does not flip,
#
# $$\frac{\partial E}{\partial w_i} = \tfrac12(y - c)\,x_i, \qquad \nabla E(\mathbf{w}) = \tfrac12(y - c)\,\mathbf{x}.$$
#
# **Gradient descent** takes a step the opposite way. The **learning rate** $\eta$ ("eta") sets its size, and $t$
# counts the steps:
#
# $$\mathbf{w}(t+1) = \mathbf{w}(t) - \eta\,\tfrac12(y - c)\,\mathbf{x}.$$
#
# Here is the lecture's worked step. We have $\mathbf{w} = (0, 1, 1)$, and the point $(-1, 2)$ gets $y = +1$ when
# it should get $c = -1$. So $\tfrac12(y - c) = 1$:
#
# | | $w_0$ | $w_1$ | $w_2$ |
# |:--|:-:|:-:|:-:|
# | Before | $0$ | $1$ | $1$ |
# | Its input | $1$ | $-1$ | $2$ |
# | After | $-\eta$ | $1 + \eta$ | $1 - 2\eta$ |
# | After, if $\eta = 0.1$ | $-0.1$ | $1.1$ | $0.8$ |
#
# **Try it.** Press **Step** with $\eta = 0.1$. Does one step put the point right? Go **Back** and slide **η** to 0.2,
# then 0.5, then something larger.

# %% tags=["demo"]
widgets.perceptron_explorer("lecture step", eta=0.1)

# %% [markdown]
# The new sum is $-\eta - (1 + \eta) + 2(1 - 2\eta) = 1 - 6\eta$, so one step fixes the point only if $\eta \ge \tfrac16$. The line gets steeper and
# moves up, as the lecture says, while $\eta < \tfrac12$. At $\tfrac12$ it is vertical, and after that it tips over.
#
# ### Question: one step by hand (1 mark)
#
# Take $\mathbf{w} = (1, 2, -1)$, the point $(3, 1)$ with target $c = -1$, and $\eta = 0.5$. What are the weights
# after one step?

# %% question="step_by_hand"
# Three numbers, like [w0, w1, w2].
### BEGIN SOLUTION
step_by_hand = [0.5, 0.5, -1.5]
### END SOLUTION

# %% check="step_by_hand" points=1
check("step_by_hand", step_by_hand)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `pattern_change` (no marks)
#
# If the next exercise looks steep, take this step first. Here you are *given* the output $y$, and need only work out
# the change, $-\eta\,\tfrac12(y - c)\,\mathbf{x}$. Mind that the formula's $\mathbf{x}$ starts with a 1, and the
# array `x` does not: `np.append(1, x)` adds it. Once this passes, your later answers may call it.


# %% extra="pattern_change"
def pattern_change(x: np.ndarray, y: int, c: int, eta: float) -> np.ndarray:
    """Return the (d + 1,) change that one pattern makes to the weights, with the bias's change first.

    x is (d,), without the leading 1. The output y and the target c are each +1 or -1.

    >>> pattern_change(np.array([-1, 2]), 1, -1, 0.25)
    array([-0.25,  0.25, -0.5 ])
    """
    ### BEGIN SOLUTION
    inputs = np.array([1, *x])
    return eta * (c - y) / 2 * inputs
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("pattern_change", pattern_change)

# %% [markdown]
# ### Exercise: `update_weights` (2 marks)


# %% answer="update_weights"
def update_weights(w: np.ndarray, x: np.ndarray, c: int, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one step of w - eta ½ (y - c) x.

    x is (d,), without the leading 1, but the bias learns too. The target c is +1 or -1.
    Do not change the w that was passed in. Even if w holds integers, the result may have fractions.

    >>> update_weights(np.array([0, 1, 1]), np.array([-1, 2]), -1, 0.25)
    array([-0.25,  1.25,  0.5 ])
    """
    ### BEGIN SOLUTION
    y = predict(w, np.array([x]))[0]
    inputs = np.append(1, x)
    return w - eta * 0.5 * (y - c) * inputs
    ### END SOLUTION


# %% check="update_weights" points=2
check("update_weights", update_weights)

# %% [markdown]
# Now press **Play** and watch *your* functions learn. If they ever part from the reference, the explorer marks
# the step. (Run the cell again after changing a function.)

# %% tags=["demo"]
widgets.perceptron_explorer("separable", predict=predict, update_weights=update_weights)

# %% [markdown]
# ### Question: a bigger learning rate (1 mark)
#
# You train twice on the same data, each time starting from $\mathbf{w} = (0, 0, 0)$. The second run has twice
# the $\eta$. What is different about it? Decide first, then test your idea in the explorer above.
#
# - **A.** It needs about half as many steps.
# - **B.** It overshoots, and so makes more mistakes.
# - **C.** Its weights differ, but its boundary is the same.
# - **D.** Its boundary differs, but the number of steps is the same.

# %% question="doubled_eta"
# One letter, in quotes.
### BEGIN SOLUTION
doubled_eta = "C"
### END SOLUTION

# %% check="doubled_eta" points=1
check("doubled_eta", doubled_eta)

# %% [markdown]
# ## 5. Sequential and batch
#
# Showing the perceptron every pattern once is called an **epoch**. There are two regimes:
#
# - **Sequential** (also called on-line, stochastic or per-pattern): update after each pattern, so the next
#   pattern meets the new weights.
# - **Batch**: work out every pattern's change from the *same* weights, add the changes up, and update once.
#
# The explorer below shows the landscape itself: the error summed over all the patterns, for each $w_1$ and
# $w_2$. (There is no room in the picture for $w_0$, so it is held still.)
#
# **Try it.** Which **Regime** do you expect to take the smoother path downhill? Play both. Then drag the start
# far from the valley, and compare a tiny $\eta$ with a large one.

# %% tags=["demo"]
widgets.error_surface_explorer("overlapping")

# %% [markdown]
# ### Question: one batch by hand (1 mark)
#
# Start from $\mathbf{w} = (0, 0, 0)$ with $\eta = 1$. The patterns are $(2, 1)$ and $(1, 3)$, both with target $+1$,
# and $(-1, 1)$ with target $-1$. What are the weights after one **batch** epoch?

# %% question="batch_by_hand"
# Three numbers, like [w0, w1, w2].
### BEGIN SOLUTION
batch_by_hand = [2, 3, 4]
### END SOLUTION

# %% check="batch_by_hand" points=1
check("batch_by_hand", batch_by_hand)

# %% [markdown]
# ### Exercise: `sequential_epoch` (2 marks)
#
# Build on your own functions. If one of them is still wrong, the check puts a correct one in its place, so a
# mistake never costs you twice. Notice that `c` is now a whole array: the target for row `X[i]` is `c[i]`.


# %% answer="sequential_epoch"
def sequential_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after updating on each row of X in turn, from first to last.

    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> sequential_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([0.5, 0.5, 1. ])
    """
    ### BEGIN SOLUTION
    for x, target in zip(X, c, strict=True):
        w = update_weights(w, x, target, eta)
    return w
    ### END SOLUTION


# %% check="sequential_epoch" points=2
check("sequential_epoch", sequential_epoch)

# %% [markdown]
# ### Exercise: `batch_epoch` (2 marks)
#
# The example has the same input as the last one. Can you see why the result is different? Take care to add up
# *changes*: `update_weights` returns new weights, which are `w` plus a change.


# %% answer="batch_epoch"
def batch_epoch(w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float) -> np.ndarray:
    """Return the (d + 1,) weights after one update by the sum (not the mean) of every row's change.

    Each row's change is worked out from the w that was passed in.
    X is (n, d), and c is (n,): a target of +1 or -1 for each row. Leave w alone.

    >>> batch_epoch(np.array([0, 0, 0]), np.array([[1, 2], [3, 0]]), np.array([1, 1]), 0.5)
    array([1., 2., 1.])
    """
    ### BEGIN SOLUTION
    total_change = np.zeros(len(w))
    for x, target in zip(X, c, strict=True):
        total_change += update_weights(w, x, target, eta) - w
    return w + total_change
    ### END SOLUTION


# %% check="batch_epoch" points=2
check("batch_epoch", batch_epoch)

# %% [markdown]
# ## 6. When to stop
#
# The weights and the bias are the model's **parameters**: it learns them. (So is $f$, if you let it vary. Ours is
# fixed.) The learning rate, the starting weights, the regime and the rule for stopping are **hyperparameters**: you
# choose them.
#
# The lecture suggests stopping when the error falls below a threshold, or levels off (a *plateau*). Take care
# with this particular error, though: at $\mathbf{w} = (0, 0, 0)$ it is 0 for every pattern, right or wrong! So we stop when
# there are **no mistakes**, with a cap on the epochs in case that day never comes. If it does come, training has
# **converged**, and further epochs would only waste time.

# %% [markdown] tags=["optional"]
# ### Stepping stone: `count_mistakes` (no marks)
#
# Training has to ask "are we there yet?" after each epoch. Write that question first, with your `predict` and a mask
# (see section 5 of [lab 00](00_start_here.ipynb)). Once it passes, your later answers may call it.


# %% extra="count_mistakes"
def count_mistakes(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    """Return how many rows of X get an output that differs from their target in c.

    >>> count_mistakes(np.array([-4, 1]), np.array([[1], [3], [5]]), np.array([-1, 1, 1]))
    1
    """
    ### BEGIN SOLUTION
    is_wrong = predict(w, X) != c
    return int(is_wrong.sum())
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("count_mistakes", count_mistakes)

# %% [markdown]
# ### Exercise: `train_until_correct` (2 marks)


# %% answer="train_until_correct"
def train_until_correct(
    w: np.ndarray, X: np.ndarray, c: np.ndarray, eta: float, max_epochs: int
) -> tuple[np.ndarray, bool]:
    """Run sequential epochs until every row is classified correctly, or max_epochs (1 or more) have run.

    Return (w, converged). converged is True if the w that you return gets every row right, even if it
    took the very last epoch to get there, and False otherwise. Leave the w that was passed in alone.

    >>> train_until_correct(np.array([0, 0]), np.array([[1], [3]]), np.array([-1, 1]), 0.5, 10)
    (array([-0.5,  0.5]), True)
    """
    ### BEGIN SOLUTION
    for _ in range(max_epochs):
        w = sequential_epoch(w, X, c, eta)
        if np.all(predict(w, X) == c):
            return w, True
    return w, False
    ### END SOLUTION


# %% check="train_until_correct" points=2
check("train_until_correct", train_until_correct)

# %% [markdown]
# ## 7. Project: name that penguin
#
# Time to put your code to work, with Gentoos as $+1$ and the rest as $-1$. Flippers measure about 200 mm and the
# bias's input is only 1, which makes for very slow learning. So we first *standardise* each feature, to centre
# it on 0 with a spread of 1. You will write that function yourself in lab 02.

# %% tags=["demo"]
scaled_penguins = distances.standardise(penguins.X)
is_gentoo = np.where(penguins.labels == "Gentoo", 1, -1)

if ready(predict=predict, boundary_line=boundary_line, train_until_correct=train_until_correct):
    gentoo_weights, gentoo_solved = train_until_correct(np.zeros(3), scaled_penguins, is_gentoo, 0.1, 50)
    print("Converged:", gentoo_solved, "with weights", np.round(gentoo_weights, 2))
    is_wrong = predict(np.array(gentoo_weights), scaled_penguins) != is_gentoo
    print("Mistakes:", np.sum(is_wrong), "of", len(is_gentoo))
    print("Boundary: slope {:.2f}, intercept {:.2f}".format(*boundary_line(gentoo_weights)))
    picture = plots.boundary(scaled_penguins, is_gentoo, gentoo_weights, title="Gentoo (+1) or not (−1)")
    picture.set(xlabel="bill depth, standardised", ylabel="flipper length, standardised")

# %% [markdown]
# Three numbers, and all 342 penguins are right. You can even read the rule: $w_1$ is negative and $w_2$ positive,
# so a shallow bill and long flippers mean Gentoo. Is it the line that you would have ruled? The perceptron
# stops at the first line that works, however close a shave it is.

# %% [markdown] tags=["optional"]
# ### Your decision: `best_candidate` (no marks)
#
# That test was too easy, for the perceptron had already been told those 342 answers. What matters is the *next*
# penguin. So we **hold some out**, and give each penguin just one job:
#
# | Set | Penguins | Used to |
# |:--|--:|:--|
# | **Training** | 20 | learn the weights |
# | **Validation** | 161 | choose $\eta$ and the number of epochs |
# | **Test** | 161 | mark the final choice, once |
#
# Each setting gives one candidate set of weights. Write the code that chooses among them.


# %% extra="best_candidate"
def best_candidate(candidates: np.ndarray, X: np.ndarray, c: np.ndarray) -> int:
    """Return the index of the candidate that makes the fewest mistakes on X. If several tie, the first.

    candidates is (m, d + 1): each row is a set of weights. X is (n, d), and c holds its targets.

    >>> candidates = np.array([[-4, 1], [-2, 1], [0, -1]])
    >>> best_candidate(candidates, np.array([[1], [3], [5]]), np.array([-1, 1, 1]))
    1
    """
    ### BEGIN SOLUTION
    mistakes = [np.sum(predict(w, X) != c) for w in candidates]
    return int(np.argmin(mistakes))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("best_candidate", best_candidate)

# %% [markdown] tags=["optional"]
# Training starts from a poor guess, which it has to unlearn.
#
# **Predict.** If two settings both get all the training penguins right, must they be equally good on the others?

# %% tags=["demo", "optional"]
etas_to_try = [0.001, 0.03, 0.3, 3]  # try your own
epochs_to_try = [1, 5, 25]

dealt = np.split(np.random.default_rng(1).permutation(len(is_gentoo)), [20, 181])
training, validation, test = [(scaled_penguins[rows], is_gentoo[rows]) for rows in dealt]
settings = [(eta, epochs) for eta in etas_to_try for epochs in epochs_to_try]
poor_guess = np.array([1, 1, -1])

if ready(predict=predict, train_until_correct=train_until_correct):
    tried = np.array([train_until_correct(poor_guess, *training, *setting)[0] for setting in settings])
    print("     η  epochs  mistakes: training  validation")
    for (rate, cap), learned in zip(settings, tried, strict=True):
        on_training = np.sum(predict(learned, training[0]) != training[1])
        on_validation = np.sum(predict(learned, validation[0]) != validation[1])
        print(f"{rate:6g}{cap:8}{on_training:20}{on_validation:12}")
    if ready(best_candidate=best_candidate):
        choice = best_candidate(tried, *validation)
        print("You chose η = {} and a cap of {} on the epochs.".format(*settings[choice]))
        print("Mistakes on the test penguins:", np.sum(predict(tried[choice], test[0]) != test[1]))

# %% [markdown] tags=["optional"]
# A tiny $\eta$ runs out of epochs before it has unlearned the guess. Several other settings are perfect in training, yet
# differ on penguins that they have not met: only held-out data could tell them apart. And why a third set? The
# winner was picked *because* it did well in validation, perhaps by luck, so the test score is the one to report.

# %% [markdown]
# ## 8. Where it fails
#
# If some straight line separates the classes, they are **linearly separable**, and the perceptron is sure to find
# such a line in the end. Here are two problems where there is none: Adelie against Chinstrap penguins, on
# the same two features, and **XOR** ("exclusive or"), which is $+1$ when exactly one of its two inputs is on.

# %% tags=["demo"]
not_gentoo = penguins.labels != "Gentoo"
is_chinstrap = np.where(penguins.labels[not_gentoo] == "Chinstrap", 1, -1)
xor = datasets.xor(40)
problems = {
    "Chinstrap (+1) or Adelie (−1)": (distances.standardise(penguins.X[not_gentoo]), is_chinstrap),
    "XOR": (xor.X, xor.labels),
}

if ready(predict=predict, train_until_correct=train_until_correct):
    for (name, (points, targets)), panel in zip(problems.items(), plots.row(2), strict=True):
        weights, solved = train_until_correct(np.zeros(3), points, targets, 0.1, 20)
        wrong = np.sum(predict(np.array(weights), points) != targets)
        print(f"{name}. Converged: {solved}. Mistakes after 20 epochs: {wrong} of {len(points)}")
        plots.boundary(points, targets, weights, title=name, ax=panel)

# %% [markdown]
# Neither converges. Worse, the weights that you are left with need not even be good ones, because they are always
# chasing the latest mistake. On XOR, the line has wandered right out of the picture.
#
# **Try it.** Play XOR, and keep an eye on the mistakes per epoch. Then drag the points until the perceptron can
# solve it.

# %% tags=["demo"]
widgets.perceptron_explorer("xor")

# %% [markdown]
# ### Written answer: just train for longer? (3 marks)
#
# A friend looks at the two failures and says, "Use a smaller $\eta$ and a million epochs." In four or five
# sentences, explain why that cannot work, say how the two problems differ, and suggest something that could
# help with one of them. To write in the next cell, click it and press **Enter**.

# %% [markdown] written="train_for_longer" points=3
# **Model answer.** A perceptron's boundary is a straight line whatever its weights, and in neither problem does
# any line separate the classes. Some pattern is therefore always wrong and the weights never settle: $\eta$ and
# the number of epochs only change which lines are tried. The penguins overlap, so these two features do not hold
# enough information, whereas XOR's classes are well apart but need more than one straight cut. For the penguins I
# would measure something else, such as bill length. For XOR I would add the feature $x_1 x_2$, or use a network of
# several neurons.
#
# **Marking guide.** One mark each for: the boundary is always linear and no separating line exists, so training
# cannot help; overlapping classes against distinct classes in the wrong arrangement; a remedy that suits the
# problem it is offered for.

# %% [markdown]
# ## Summary
#
# - A perceptron outputs $+1$ when $\mathbf{w}\cdot\mathbf{x} > 0$, and $-1$ otherwise. Its boundary is straight.
# - Only mistakes have an error, so only mistakes move the weights: by $-\eta\,\tfrac12(y - c)\,\mathbf{x}$.
# - Sequential training updates after every pattern, and batch training once an epoch.
# - It reaches no mistakes only if the classes are linearly separable, so always cap the epochs.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Why it converges\*
#
# Why must mending one mistake at a time ever end? Suppose that some line separates the classes, with an empty corridor
# on each side. The distance from the line to the nearest point is its **margin**. Each point's distance is
#
# $$\frac{c\,(\mathbf{w}\cdot\mathbf{x})}{\sqrt{w_1^2 + \dots + w_d^2}},$$
#
# which the $c$ makes negative on the wrong side. (The asterisk marks what goes beyond the lectures.)
#
# ### Stretch: `margin` (no marks)


# %% extra="margin"
def margin(w: np.ndarray, X: np.ndarray, c: np.ndarray) -> float:
    """Return the least of the rows' distances from the boundary. On the wrong side, they are negative.

    w[1:] is not all 0.

    >>> margin(np.array([-5, 3, 4]), np.array([[3, 4], [0, 0]]), np.array([1, -1]))
    1.0
    """
    ### BEGIN SOLUTION
    length = np.sqrt(np.sum(w[1:] ** 2))
    return float(min(target * (w[0] + w[1:] @ x) / length for x, target in zip(X, c, strict=True)))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("margin", margin)

# %% [markdown] tags=["optional"]
# Take a separating line through the origin, with margin $\gamma$ ("gamma"), and let no $\mathbf{x}$ be longer than $R$.
# Start from zero weights, with $\eta = 1$, and follow $\mathbf{w}$ through $t$ updates:
#
# 1. Each update adds $c\,\mathbf{x}$, which carries $\mathbf{w}$ at least $\gamma$ further in the direction of that
#    line's arrow. So its length is **at least** $t\gamma$.
# 2. Updates happen only on mistakes, when $c\,\mathbf{x}$ points sideways to $\mathbf{w}$, or back against it. By
#    Pythagoras, the squared length grows by at most $R^2$. So the length is **at most** $\sqrt{t}\,R$.
#
# But $t$ outgrows $\sqrt{t}$, so both can hold only while $t \le (R / \gamma)^2$. The updates must stop!
#
# **Predict.** We squeeze the corridor between two classes. What will happen to the number of updates?

# %% tags=["demo", "optional"]
from mlcourse import perceptron

gammas, updates = np.array([0.4, 0.2, 0.1, 0.05, 0.02, 0.01]), []
sides = np.tile([1, -1], 20)
for gamma in gammas:
    counts = []
    for seed in range(8):  # 40 points, half along each edge of the corridor round the line x2 = 0
        corridor = np.column_stack([np.random.default_rng(seed).uniform(-1, 1, 40), gamma * sides])
        run = perceptron.steps(corridor, sides, eta=1)
        counts.append(sum(step.kind == "pattern" and step.output != step.target for step in run))
    updates.append(np.mean(counts))

[panel] = plots.row(1)
panel.loglog(gammas, (2 + gammas**2) / gammas**2, "--", label="the limit, (R / γ)²")
panel.loglog(gammas, updates, "o-", label="updates made (mean of 8 runs)")
panel.set(xlabel="margin γ", ylabel="updates", title="A narrower corridor takes longer to find")
panel.legend()

if ready(margin=margin, train_until_correct=train_until_correct):
    first_line, _ = train_until_correct(np.zeros(3), scaled_penguins, is_gentoo, 0.1, 50)
    your_margin = margin(np.array(first_line), scaled_penguins, is_gentoo)
    our_margin = margin(np.array([-0.6, -1, 0.9]), scaled_penguins, is_gentoo)
    print(f"Your penguins' line has a margin of {your_margin:.3f}.")
    print(f"The weights (-0.6, -1, 0.9) have {our_margin:.3f}.")

# %% [markdown] tags=["optional"]
# The count climbs as the margin shrinks, and stays below the limit, which does not mention the number of points at all.
# With no corridor there is no limit, as XOR showed. Nor does the perceptron promise to *find* a wide margin: it only
# profits when one exists.
#
# ### Challenge: `with_products` (no marks)
#
# Solve XOR after all. The perceptron can only draw straight lines, but *you* choose the space in which it draws them.
# Give it every product of two features as a new feature.


# %% extra="with_products"
def with_products(X: np.ndarray) -> np.ndarray:
    """Return X's d columns, followed by the product of columns i and j for every i <= j.

    The pairs (i, j) come in the order (0, 0), (0, 1), ..., (1, 1), (1, 2), ... It must work for any d.

    >>> with_products(np.array([[2, 3], [-1, 4]]))
    array([[ 2,  3,  4,  6,  9],
           [-1,  4,  1, -4, 16]])
    """
    ### BEGIN SOLUTION
    columns = list(X.T)
    for i in range(X.shape[1]):
        for j in range(i, X.shape[1]):
            columns.append(X[:, i] * X[:, j])
    return np.column_stack(columns)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("with_products", with_products)

# %% [markdown] tags=["optional"]
# **Predict.** The boundary is flat in five dimensions. What shapes can it have back in the $(x_1, x_2)$ plane?

# %% tags=["demo", "optional"]
if ready(predict=predict, train_until_correct=train_until_correct, with_products=with_products):
    for shape, panel in zip([datasets.xor(60), datasets.rings(120)], plots.row(2), strict=True):
        classes = np.where(shape.labels == 1, 1, -1)
        enriched = np.array(with_products(shape.X))
        curved, solved = train_until_correct(np.zeros(6), enriched, classes, 0.1, 100)
        plots.clusters(shape, classes, title=f"Converged: {solved}", ax=panel)
        across, up = np.meshgrid(
            np.linspace(*panel.get_xlim(), 150), np.linspace(*panel.get_ylim(), 150)
        )
        everywhere = np.column_stack([across.ravel(), up.ravel()])
        outputs = predict(np.array(curved), np.array(with_products(everywhere)))
        panel.contour(across, up, np.reshape(outputs, across.shape), levels=[0], colors="black")

# %% [markdown] tags=["optional"]
# **Open end.** Three new features are more than either shape needs. Find just one that solves XOR, and just one that
# solves the rings. There is no check: `train_until_correct` will tell you.
#
# ### The same job in scikit-learn
#
# At work you would call a library, and now you know what is inside it. Here are its perceptron and yours, given the same
# start, rate and order. It calls the bias `intercept_`, and the other weights `coef_`.

# %% tags=["demo", "optional", "library"]
from sklearn.linear_model import Perceptron

birds = datasets.penguins().select("bill_depth_mm", "flipper_length_mm")
features, gentoos = distances.standardise(birds.X), np.where(birds.labels == "Gentoo", 1, -1)

model = Perceptron(eta0=0.1, max_iter=50, shuffle=False, tol=None)
model.fit(features, gentoos, intercept_init=[1], coef_init=[[1, -1]])
theirs = np.append(model.intercept_, model.coef_)
print("scikit-learn:", theirs.round(4))

if ready(train_until_correct=train_until_correct):
    yours, _ = train_until_correct(np.array([1, 1, -1]), features, gentoos, 0.1, 50)
    print("Yours:       ", np.round(yours, 4))
    print("They agree:", np.allclose(yours, theirs))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(1)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(1)
# challenge

# %% [markdown]
# Next: [lab 02](02_similarity.ipynb) takes the labels away.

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
# - choose a learning rate and a rule for stopping;
# - recognise a problem that no perceptron can solve.
#
# *About 90 minutes, 20 marks. Builds on the NumPy in [lab 00](00_start_here.ipynb).*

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
# your function must leave its arguments as it found them. Plain loops are always welcome. For a shorter way, look up
# `x[1:]`, `@` and `np.where` in the table at the end of [lab 00](00_start_here.ipynb).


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
# `predict(w, np.array([x]))[0]`.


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
# mistake never costs you twice.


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
# The example has the same input as the last one. Can you see why the result is different?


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
#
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
    print("Mistakes:", np.sum(predict(gentoo_weights, scaled_penguins) != is_gentoo), "of", len(is_gentoo))
    print("Boundary: slope {:.2f}, intercept {:.2f}".format(*boundary_line(gentoo_weights)))
    picture = plots.boundary(scaled_penguins, is_gentoo, gentoo_weights, title="Gentoo (+1) or not (−1)")
    picture.set(xlabel="bill depth, standardised", ylabel="flipper length, standardised")

# %% [markdown]
# Three numbers, and all 342 penguins are right. You can even read the rule: $w_1$ is negative and $w_2$ positive,
# so a shallow bill and long flippers mean Gentoo. Is it the line that you would have ruled? The perceptron
# stops at the first line that works, however close a shave it is.
#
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
        wrong = np.sum(predict(weights, points) != targets)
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
# help with one of them. Double-click the next cell to write in it.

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
# **Challenge.** Solve XOR after all. Take the four corners `[[0, 0], [0, 1], [1, 0], [1, 1]]` with targets
# `[-1, 1, 1, -1]`, and add a third column, $x_1 x_2$. Does your `train_until_correct` converge now? What shape
# does the boundary have back in the $(x_1, x_2)$ plane?
#
# **The same job in scikit-learn.** You do not need it for this course, but this is how it looks in practice:
#
# ```python
# from sklearn.linear_model import Perceptron
#
# model = Perceptron(eta0=0.1, shuffle=False).fit(scaled_penguins, is_gentoo)
# print(model.intercept_, model.coef_)  # the bias, and the other weights
# print(model.score(scaled_penguins, is_gentoo))  # the share that it gets right
# ```
#
# Next: [lab 02](02_similarity.ipynb) takes the labels away.

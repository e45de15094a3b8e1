# %% [markdown]
# # Lab 07 · Self-organising maps
#
# **You are handed a table of numbers, and nobody knows how many groups are in it. Can a sheet of artificial neurons
# arrange itself into a map that lets you count them?**
#
# By the end of this lab you will be able to:
#
# - describe a self-organising map, and how its neurons compete;
# - carry out a training step by hand, and write the whole algorithm from scratch;
# - explain what the neighbourhood is for, and why it shrinks;
# - read clusters off a trained map, and say when not to trust it.
#
# *75 to 180 minutes, 20 marks. Builds on prototypes from [lab 03](03_kmeans.ipynb) and local rules from
# [lab 06](06_self_organisation.ipynb). An asterisk (\*) marks what goes beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | One training step | 1–4 | 75 min | 25 min |
# | Training a map | 5–6 | 30 min | 15 min |
# | The U-matrix, and the project | 7–8 | 60 min | 25 min |
# | Where it fails | 9 | 15 min | 10 min |
# | **The core, with all the marks** | | **180 min** | **75 min** |
# | The stretch, if you want more | Going further | 35 min | 15 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, datasets, distances, hint, plots, progress, ready, som, widgets

# %% [markdown]
# k-means is simple and quick, but its answer hangs on the $k$ that you give it. In 1981 Teuvo Kohonen found another
# way: the **self-organising map**, or SOM.
#
# **Try it.** The dots are data, and the tangle is a net with a neuron at each knot. Press **Step** a few times. Which
# knots move, and where to? Then press **Play**. (Leave the sliders and the right-hand picture for later.)

# %% tags=["demo"]
widgets.som_explorer("square")

# %% [markdown]
# Nobody told the net how to untangle itself. As in lab 06, the order came from a local rule:
#
# ```text
# repeat until done:
#     for each row x of the data:
#         find the neuron that is most like x
#         make that neuron more like x
#         make its neighbours on the grid a little more like x too
# ```
#
# ## 1. The architecture
#
# A SOM is a **feed-forward** neural network: signals go one way, from the inputs to a single layer of neurons, or
# **units**, set out in rows and columns. The layer is **fully connected**, so every unit has one weight for each of
# the $d$ features. That gives each unit two addresses, and the whole lab turns on keeping them apart:
#
# | | Its place on the grid | Its weights $\mathbf{w}$ |
# |:--|:--|:--|
# | What it is | (row, col) | a point in the data space, like a centroid |
# | Does training change it? | never | yes |
# | What it decides | who its neighbours are | which inputs it wins |
#
# We keep a map in one array of shape (rows, cols, $d$). Here is a 2 × 3 map for data with two features.

# %% tags=["demo"]
small_map = np.array([
    [[1, 6], [4, 7], [8, 8]],  # row 0
    [[2, 1], [5, 3], [9, 2]],  # row 1
])
print("The map's shape is", small_map.shape, "and unit (1, 2) has the weights", small_map[1, 2])

picture = plots.som_net(small_map, title="Drawn at their weights, named by their places")
for place in np.ndindex(2, 3):
    picture.annotate(str(place), small_map[place], xytext=(6, -12), textcoords="offset points")

# %% [markdown]
# ## 2. Find the winner
#
# Each input $\mathbf{x}$ starts a competition, which is won by the unit with the least
# $\lVert \mathbf{x} - \mathbf{w} \rVert$. That winner is called the **best matching unit**. Learning in which units
# compete for the right to respond is called **competitive learning**, and it needs no labels.
#
# For $\mathbf{x} = (5, 6)$, these are the squared distances to our six units, and the winner is (0, 1):
#
# | | col 0 | col 1 | col 2 |
# |:--|:-:|:-:|:-:|
# | **row 0** | 16 | **2** | 13 |
# | **row 1** | 34 | 9 | 32 |
#
# ### Question: the winner (1 mark)
#
# Which unit of the same map wins $\mathbf{x} = (8, 4)$?

# %% question="winner_by_hand"
# Its place on the grid, like [row, col].
### BEGIN SOLUTION
winner_by_hand = [1, 2]
### END SOLUTION

# %% check="winner_by_hand" points=1
check("winner_by_hand", winner_by_hand)

# %% [markdown]
# ### Exercise: `best_matching_unit` (2 marks)
#
# Loops are fine. Or, `weights - x` takes `x` from every unit at once, and `np.unravel_index(np.argmin(table),
# table.shape)` finds the row and column of a table's least entry. As always, the arrays may hold integers, and your
# function must leave its arguments as it found them.
#
# A map has three axes: 0 for rows, 1 for columns and 2 for features. Adding up along one of them makes it disappear.
# (For a distance, square the differences before you add them.)

# %% tags=["demo"]
print(small_map.sum(axis=2))  # one number for each unit: unit (0, 0) has 1 + 6


# %% answer="best_matching_unit"
def best_matching_unit(weights: np.ndarray, x: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the unit whose weights are nearest to x.

    weights is (rows, cols, d) and x is (d,). The map need not be square. Distance is Euclidean.
    If several units are equally near, any of them will do.

    >>> best_matching_unit(np.array([[[0], [2], [9]], [[4], [6], [13]]]), np.array([8]))
    (0, 2)
    """
    ### BEGIN SOLUTION
    squared = np.sum((weights - x) ** 2, axis=2)
    row, col = np.unravel_index(np.argmin(squared), squared.shape)
    return int(row), int(col)
    ### END SOLUTION


# %% check="best_matching_unit" points=2
check("best_matching_unit", best_matching_unit)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name here, remove the # and run the cell.
# hint("best_matching_unit")

# %% [markdown]
# ## 3. The neighbourhood
#
# The winner shares its prize. The lecture calls this "smoothing" its neighbourhood, and the usual way to do it is to
# give each unit a share $h$ that fades with $g$, its distance from the winner **on the grid**:
#
# $$h = \exp\left(-\frac{g^2}{2\sigma^2}\right), \qquad g^2 = (\text{rows apart})^2 + (\text{columns apart})^2.$$
#
# The winner has $g = 0$, so its share is 1. $\exp(z)$ is $e^z$, where $e \approx 2.718$, so the share falls towards 0 as $g$ grows.
# The width $\sigma$ (sigma, not lab 02's standard deviation) says how far the sharing reaches. With
# $\sigma = 1$, a unit next door gets $e^{-1/2} \approx 0.61$, and one on the diagonal gets $e^{-1} \approx 0.37$.

# %% tags=["demo"]
for sigma, panel in zip([0.5, 1, 2], plots.row(3), strict=True):
    title = f"h round the winner (1, 2), σ = {sigma}"
    plots.heatmap(som.neighbourhood((5, 5), (1, 2), sigma), title=title, ax=panel)
    panel.images[0].set_clim(0, 1)  # the same colours in all three

# %% [markdown]
# ### Exercise: `neighbourhood` (2 marks)
#
# `np.exp(z)` is $e^z$. Notice that this function is not even given the weights.


# %% answer="neighbourhood"
def neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return a (rows, cols) array holding each unit's share, h = exp(-g² / (2σ²)).

    shape is (rows, cols), winner is (row, col) and sigma is above 0.
    g is the straight-line distance on the grid from the unit to the winner.

    >>> neighbourhood((2, 3), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14],
           [0.61, 0.37, 0.08]])
    """
    ### BEGIN SOLUTION
    rows, cols = np.indices(shape)
    g_squared = (rows - winner[0]) ** 2 + (cols - winner[1]) ** 2
    return np.exp(-g_squared / (2 * sigma**2))
    ### END SOLUTION


# %% check="neighbourhood" points=2
check("neighbourhood", neighbourhood)

# %% [markdown]
# ## 4. Pull towards the input
#
# Now every unit moves a fraction $\eta h$ of the way from where it is to $\mathbf{x}$. As in lab 01, $\eta$ is the
# **learning rate**.
#
# $$\mathbf{w} \leftarrow \mathbf{w} + \eta \, h \, (\mathbf{x} - \mathbf{w})$$
#
# Back to $\mathbf{x} = (5, 6)$, with $\eta = 0.5$ and $\sigma = 1$. Three of the six units move like this:
#
# | Unit | $\mathbf{w}$ | $\mathbf{x} - \mathbf{w}$ | $h$ | New $\mathbf{w}$ |
# |:--|:-:|:-:|:-:|:-:|
# | (0, 1), the winner | (4, 7) | (1, −1) | 1 | (4.5, 6.5) |
# | (0, 0), next door | (1, 6) | (4, 0) | 0.61 | (2.2, 6) |
# | (1, 2), on the diagonal | (9, 2) | (−4, 4) | 0.37 | (8.3, 2.7) |
#
# ### Question: one pull by hand (1 mark)
#
# A 1 × 3 map has one feature, and its weights are 2, 18 and 8, in that order. The input is $x = 10$ and
# $\eta = 0.5$. To keep the sums easy, let $h$ be 1 for the winner, 0.5 one step away on the grid and 0.25 two steps
# away. What are the three weights afterwards?

# %% question="pull_by_hand"
# Three numbers, in the same order.
### BEGIN SOLUTION
pull_by_hand = [3, 16, 9]
### END SOLUTION

# %% check="pull_by_hand" points=1
check("pull_by_hand", pull_by_hand)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `move_units` (no marks)
#
# The next exercise does two things: it works out each unit's fraction $\eta h$, and then moves the units. Here is the
# second by itself. It is `scale_rows` from section 5 of [lab 00](00_start_here.ipynb), with one more axis. Once it
# passes, your later answers may call it.


# %% extra="move_units"
def move_units(weights: np.ndarray, x: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Return new weights, in which unit (r, c) has moved fractions[r, c] of the way towards x.

    weights is (rows, cols, d), x is (d,) and fractions is (rows, cols). Leave `weights` itself alone.

    >>> move_units(np.array([[[0, 0], [4, 8]]]), np.array([8, 4]), np.array([[0.5, 0.25]]))
    array([[[4., 2.], [5., 7.]]])
    """
    ### BEGIN SOLUTION
    moved = weights.astype(float)
    for place in np.ndindex(fractions.shape):
        moved[place] += fractions[place] * (x - weights[place])
    return moved
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("move_units", move_units)

# %% [markdown]
# ### Exercise: `pull_towards` (3 marks)
#
# Call your `best_matching_unit` and `neighbourhood`. If either is still wrong, the check puts a correct one in its place.
#
# `weights.shape[:2]` is (rows, cols). To multiply a (rows, cols) array `h` by a (rows, cols, d) one, first give it a
# third axis: `h[:, :, np.newaxis]`. If you loop instead, start from `weights.astype(float)`, which keeps fractions.


# %% answer="pull_towards"
def pull_towards(weights: np.ndarray, x: np.ndarray, eta: float, sigma: float) -> np.ndarray:
    """Return new (rows, cols, d) weights, in which every unit has moved to w + η h (x - w).

    h is the neighbourhood, of width sigma, round the best matching unit for the (d,) input x.
    Leave `weights` itself alone.

    >>> pull_towards(np.array([[[0], [4], [8]]]), np.array([1]), 0.5, 1.0).round(2)
    array([[[0.5 ], [3.09], [7.53]]])
    """
    ### BEGIN SOLUTION
    winner = best_matching_unit(weights, x)
    h = neighbourhood(weights.shape[:2], winner, sigma)
    return weights + eta * h[:, :, np.newaxis] * (x - weights)
    ### END SOLUTION


# %% check="pull_towards" points=3
check("pull_towards", pull_towards)

# %% [markdown]
# **Try it.** This explorer runs *your* three functions, and marks the first step at which they part from the
# reference. (Run the cell again after changing any of them.)
#
# 1. The data is a ring. Where will the middle of the net go? Guess, then press **Play**.
# 2. **η** and **σ** both shrink as training goes on, and the sliders set where they start. What goes wrong with a tiny η?

# %% tags=["demo"]
widgets.som_explorer(
    "ring", best_matching_unit=best_matching_unit, neighbourhood=neighbourhood, pull_towards=pull_towards
)

# %% [markdown]
# ## 5. Cooling down\*
#
# ### Question: no neighbours (1 mark)
#
# A map starts with its units scattered at random all over the data, and $\sigma$ is kept so small that only the winner ever moves. How does it end up?
# Decide before you run the cell that shows it.
#
# - **A.** The units spread over the data, but the net stays tangled.
# - **B.** The units spread over the data in a neat net, only more slowly.
# - **C.** The units all bunch together in the middle of the data.
# - **D.** The units do not move at all.

# %% question="no_neighbours"
# One letter, in quotes.
### BEGIN SOLUTION
no_neighbours = "A"
### END SOLUTION

# %% check="no_neighbours" points=1
check("no_neighbours", no_neighbours)

# %% tags=["demo"]
square = np.random.default_rng(0).random((300, 2))
widths = {"σ stays at 0.1": 0.1, "σ stays at 4": 4, "σ shrinks from 4 to 0.5": (4, 0.5)}
for (title, sigma), panel in zip(widths.items(), plots.row(3), strict=True):
    # "online" is the row-by-row training that you are writing. The default is a quicker batch version.
    trained = som.fit(square, (7, 7), method="online", sigma=sigma, epochs=10, seed=0)
    plots.som_net(trained.weights, square, title=title, ax=panel)

# %% [markdown]
# Compare the first two pictures with the third. What does each fixed width do well, and what badly? (In the
# explorers the units start close together, and with a tiny σ those that never win are left there. Try it.) To get the
# best of both, we start wide and finish narrow, and we shrink $\eta$ too, so that the map settles. This is called
# **decay**. The usual schedule multiplies by the same factor at every step:
#
# $$\text{value at step } t = \text{start} \times \left(\frac{\text{end}}{\text{start}}\right)^{t / \text{steps}}$$
#
# From 8 down to 1 in three steps, it goes 8, 4, 2, 1.
#
# ### Exercise: `decay`\* (1 mark)


# %% answer="decay"
def decay(start: float, end: float, t: int, steps: int) -> float:
    """Return the value at step t of a schedule that goes from start (at t = 0) to end (at t = steps).

    It changes by the same factor at every step, as in the formula. start, end and steps are above 0.

    >>> decay(8, 2, 1, 2)
    4.0
    """
    ### BEGIN SOLUTION
    return start * (end / start) ** (t / steps)
    ### END SOLUTION


# %% check="decay" points=1
check("decay", decay)

# %% [markdown]
# ## 6. Training
#
# One pass through all the rows is an **epoch**, and each epoch has its own $\eta$ and $\sigma$. So 3 epochs on 5
# rows make 15 pulls. (If your functions are made of plain loops, each picture from here on may take some seconds.)
#
# ### Exercise: `train_map` (2 marks)


# %% answer="train_map"
def train_map(weights: np.ndarray, X: np.ndarray, etas: np.ndarray, sigmas: np.ndarray) -> np.ndarray:
    """Return the (rows, cols, d) weights after one epoch for each entry of etas and sigmas.

    Epoch t pulls the map towards each row of the (n, d) array X in turn, from first to last, using
    etas[t] and sigmas[t] as they are. Each pull starts where the last one ended.
    Leave the arguments alone.

    >>> train_map(np.array([[[0]]]), np.array([[8]]), np.array([0.5, 0.25]), np.array([2, 1]))
    array([[[5.]]])
    """
    ### BEGIN SOLUTION
    for eta, sigma in zip(etas, sigmas, strict=True):
        for x in X:
            weights = pull_towards(weights, x, eta, sigma)
    return weights
    ### END SOLUTION


# %% check="train_map" points=2
check("train_map", train_map)

# %% [markdown]
# A colour is three numbers (red, green and blue), so for once we can see the weights directly: paint each place on
# the grid with its own weights.
#
# **Predict.** Your map starts as random colours, and is trained on other random colours. What will it look like?


# %% tags=["demo"]
def my_som(weights, X, epochs=8):
    """Train a map with your own functions, cooling down as it goes."""
    widest = max(weights.shape[:2]) / 3
    etas = np.array([decay(0.5, 0.05, t, epochs - 1) for t in range(epochs)])
    sigmas = np.array([decay(widest, 0.6, t, epochs - 1) for t in range(epochs)])
    return np.array(train_map(weights, X, etas, sigmas))


rng = np.random.default_rng(0)
jumble, colours = rng.random((14, 14, 3)), rng.random((300, 3))
if ready(decay=decay, train_map=train_map):
    before, after = plots.row(2)
    plots.image(jumble, title="Before", ax=before)
    plots.image(my_som(jumble, colours), title="After eight epochs", ax=after)

# %% [markdown]
# Similar colours have found each other, and three dimensions have been laid out flat in two. That is what makes it a
# *map*: units that are close on the grid are alike in the data.
#
# A trained map also **samples the data space**: its weights look like a small sample of the data, spread out
# just as the data is. Here are a chain of 30 units on a ring, and a sheet of 100 on 400 of the people from lab 03.

# %% tags=["demo"]
ring = datasets.rings(200, k=1).X
people = distances.standardise(datasets.body_measurements().select("height_cm", "weight_kg").X[:400])
if ready(decay=decay, train_map=train_map):
    left, right = plots.row(2)
    plots.som_net(my_som(ring[:30].reshape(1, 30, 2), ring), ring, title="A 1 × 30 map", ax=left)
    plots.som_net(
        my_som(people[:100].reshape(10, 10, 2), people), people, title="A 10 × 10 map", ax=right
    )
    right.set(xlabel="height, standardised", ylabel="body weight, standardised")

# %% [markdown]
# Units crowd where the data is crowded, and thin out where it is sparse.
#
# ## 7. The U-matrix\*
#
# That gives us a way to see clusters in any number of dimensions. Inside a cluster, neighbouring units have similar
# weights. Between clusters, the net is stretched. The **U-matrix** gives each unit the mean
# distance from its weights to those of the units above, below, left and right of it. Read it like a landscape:
# **valleys are clusters, and ridges are the gaps between them**.
#
# | A 1 × 6 map's weights | 1 | 2 | 3 | 11 | 12 | 13 |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|
# | **Its U-matrix** | 1 | 1 | **4.5** | **4.5** | 1 | 1 |
#
# ### Question: a U-matrix by hand (1 mark)
#
# This 2 × 3 map has one feature. What is the **top row** of its U-matrix?
#
# ```text
#   1   3   13
#   5   6   15
# ```

# %% question="u_by_hand"
# Three numbers, from left to right.
### BEGIN SOLUTION
u_by_hand = [3, 5, 6]
### END SOLUTION

# %% check="u_by_hand" points=1
check("u_by_hand", u_by_hand)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `adjacent_places` (no marks)
#
# The hard part of a U-matrix is the edges, so deal with them first, with no weights to think about. The exercise is then
# a loop: for each unit, the mean distance to the units at these places.


# %% extra="adjacent_places"
def adjacent_places(shape: tuple[int, int], place: tuple[int, int]) -> list[tuple[int, int]]:
    """Return the (row, col) of each place just above, below, left or right of this one, in any order.

    shape is (rows, cols). Leave out any place that is off the grid.

    >>> adjacent_places((2, 3), (0, 1))
    [(1, 1), (0, 0), (0, 2)]
    """
    ### BEGIN SOLUTION
    row, col = place
    all_four = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
    return [(r, c) for r, c in all_four if r in range(shape[0]) and c in range(shape[1])]
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("adjacent_places", adjacent_places)

# %% [markdown]
# ### Exercise: `u_matrix`\* (3 marks)
#
# As in lab 06, take care at the edges: row −1 is no error in Python, but it is not a neighbour. Places say
# *who* the neighbours are, but the distances are between their weights, such as `weights[row, col]`.


# %% answer="u_matrix"
def u_matrix(weights: np.ndarray) -> np.ndarray:
    """Return a (rows, cols) array: the mean Euclidean distance from each unit's weights
    to its neighbours'.

    weights is (rows, cols, d), with at least two units. The neighbours are the units directly above,
    below, left and right. At an edge there are fewer than four, and the mean is over those that exist.

    >>> u_matrix(np.array([[[0], [2], [8]]]))
    array([[2., 4., 6.]])
    """
    ### BEGIN SOLUTION
    rows, cols = weights.shape[:2]
    heights = np.zeros((rows, cols))
    for row in range(rows):
        for col in range(cols):
            gaps = []
            for r, c in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
                if 0 <= r < rows and 0 <= c < cols:
                    gaps.append(np.linalg.norm(weights[r, c] - weights[row, col]))
            heights[row, col] = np.mean(gaps)
    return heights
    ### END SOLUTION


# %% check="u_matrix" points=3
check("u_matrix", u_matrix)

# %% [markdown]
# ## 8. Project: clusters with no k
#
# Here is the table that we promised at the start: 350 synthetic rows of three features. On the left is a plain plot of the
# first two. On the right is your U-matrix of your map, which has seen all three.
#
# **Count** the clusters on the left, and then the dark valleys on the right.

# %% tags=["demo"]
mystery = datasets.seven_clusters()
if ready(decay=decay, train_map=train_map, u_matrix=u_matrix):
    start = np.random.default_rng(0).normal(size=(16, 16, 3))
    left, right = plots.row(2)
    plots.clusters(mystery.select("x1", "x2"), title="Two of the three features", ax=left)
    landscape = np.array(u_matrix(my_som(start, mystery.X)))
    plots.heatmap(landscape, label="distance to neighbours", title="U-matrix", ax=right)

# %% [markdown]
# The plain plot shows five, because three clusters lie one behind another. The map shows all **seven**, each a region
# of the grid, and you never gave it a $k$. The course's `som.fit` can also do the counting for you. Its
# `clusters()` finds the places on the map where rows are thickest, and keeps two apart only if the data clearly thins
# out between them:

# %% tags=["demo"]
found = som.fit(mystery, seed=0).clusters()
print(len(np.unique(found)), "clusters, of sizes", np.bincount(found))

# %% [markdown]
# **Try it.** Play this to the end, then change **Map shows**. *Hits* counts the rows that each unit wins: where do
# the units that win nothing lie? How small can the **Grid** be before you can no longer count seven valleys in the *U-matrix*?

# %% tags=["demo"]
widgets.som_explorer("seven clusters")

# %% [markdown] tags=["optional"]
# ### Your decision: `count_valleys` (no marks)
#
# You counted the valleys by eye. How would a program do it? Flood the landscape to some level, and count the lakes. Too
# low, and each puddle counts; too high, and the lakes join up. So try many levels, and trust the count that lasts.
#
# SciPy can count lakes. After `from scipy import ndimage`, which you can put inside your function,
# `ndimage.label(mask)[1]` is the number of separate patches of True. Without SciPy, drain one lake at a time: dry
# any wet unit, then its wet neighbours, then theirs, until none is left.


# %% extra="count_valleys"
def count_valleys(U: np.ndarray, levels: np.ndarray) -> int:
    """Count the lakes of U at each level, and return the commonest count. If several tie, the smallest.

    U is (rows, cols). A lake is a patch of units below the level, joined by their sides.

    >>> count_valleys(np.array([[1, 2, 1, 7, 1]]), np.array([1.5, 3, 5, 8]))  # 3, 2, 2 and 1 lakes
    2
    """
    ### BEGIN SOLUTION
    counts = []
    for level in levels:
        wet, lakes = {(row, col) for row, col in np.argwhere(level > U).tolist()}, 0
        while wet:
            shore, lakes = [wet.pop()], lakes + 1
            while shore:
                row, col = shore.pop()
                joined = wet & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
                wet -= joined
                shore.extend(joined)
        counts.append(lakes)
    return int(np.argmax(np.bincount(counts)))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("count_valleys", count_valleys)

# %% tags=["demo", "optional"]
if ready(decay=decay, train_map=train_map, u_matrix=u_matrix, count_valleys=count_valleys):
    levels = np.quantile(landscape, np.linspace(0.1, 0.9, 17))  # from 10% under water to 90%
    for level, panel in zip(levels[[0, 8, 16]], plots.row(3), strict=True):
        plots.board(landscape < level, title=f"Under water at level {level:.2f}", ax=panel)
    print("Your count of the clusters:", count_valleys(landscape, levels))

# %% [markdown]
# ## 9. Where it fails
#
# The lecture notes say that a SOM finds the number of clusters. It does not do so by itself: somebody, or some other
# algorithm, has to read them off the map. Here are three maps of the same three blobs.

# %% tags=["demo"]
blobs = datasets.blobs()
for side, panel in zip([3, 5, 8], plots.row(3), strict=True):
    trained = som.fit(blobs, (side, side), method="online", epochs=10, seed=0)
    winners = np.count_nonzero(trained.hits)
    title = f"{side} × {side}: {winners} units win some data"
    plots.som_net(trained.weights, blobs, title=title, ax=panel)

# %% [markdown]
# You have swapped $k$ for a grid size, $\eta$ and $\sigma$, though the answer is less sensitive to them. A poor
# schedule can leave a twist in the net, which cuts one cluster in two. And learning is **slower than k-means**: there
# are many more prototypes, and they creep towards the data a row at a time, where a centroid jumps to its mean.
#
# ### Written answer: so how many clusters? (3 marks)
#
# A friend trains the 8 × 8 map above, counts the units that win some data, and reports that as the number of
# clusters. Use the three pictures to explain why that is wrong. What should they do instead, and why does it work?
# Would it still work if the map had been trained with no neighbourhood?

# %% [markdown] written="how_many_clusters" points=3
# **Model answer.** The count grows with the size of the map although the data is the same three blobs, because the
# units sample the data, and many of them share each blob. My friend should count the valleys of the U-matrix. Units in
# one blob have similar weights, so their values are low, while the net is stretched between blobs, which makes ridges.
# With no neighbourhood this would fail: units that are adjacent on the grid would have unrelated weights, so a blob's
# units would be scattered over the grid and would form no valley.
#
# **Marking guide.** One mark for the count depending on the map's size, or many units sharing a cluster. One mark for
# the U-matrix's valleys (or regions of hits with empty units between them), with the reason. One mark for "no",
# because it is the neighbourhood that makes neighbours on the grid alike.

# %% [markdown]
# ## Summary
#
# - A SOM is one layer of units on a fixed **grid**, each with **weights** in the data space.
# - The units **compete** for each input. The winner and its neighbours move by $\eta h (\mathbf{x} - \mathbf{w})$.
# - A neighbourhood that starts wide and shrinks puts the map in order, and then lets it **sample the data**.
# - Clusters become regions of the grid, which the **U-matrix** shows. It needs no $k$, but is slower than k-means.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Challenge: `wrapped_neighbourhood` (no marks)
#
# Neighbours on a chain of units end up close together in the data, so a chain finds a short route through it. For a
# *round* trip, the chain must be a necklace. Only the neighbourhood knows the grid's shape, so only that need change.


# %% extra="wrapped_neighbourhood"
def wrapped_neighbourhood(shape: tuple[int, int], winner: tuple[int, int], sigma: float) -> np.ndarray:
    """Return each unit's share h, as `neighbourhood` does, on a grid whose opposite edges meet.

    The last column is next to the first, and so is the last row. Rows apart and columns apart are
    each counted the shorter way round.

    >>> wrapped_neighbourhood((1, 5), (0, 0), 1.0).round(2)
    array([[1.  , 0.61, 0.14, 0.14, 0.61]])
    """
    ### BEGIN SOLUTION
    g_squared = np.zeros(shape)
    for index, centre, side in zip(np.indices(shape), winner, shape, strict=True):
        apart = np.abs(index - centre)
        g_squared += np.minimum(apart, side - apart) ** 2
    return np.exp(-0.5 * g_squared / sigma**2)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("wrapped_neighbourhood", wrapped_neighbourhood)

# %% [markdown] tags=["optional"]
# **Predict.** We visit 40 towns in the order of their winners, and then go home. Where will the plain chain waste most?

# %% tags=["demo", "optional"]
if ready(wrapped_neighbourhood=wrapped_neighbourhood):
    stops = datasets.towns().select("east_km", "north_km").X[:40]
    grids = {"Chain": som.neighbourhood, "Necklace": wrapped_neighbourhood}
    for (name, shares), panel in zip(grids.items(), plots.row(2), strict=True):
        *_, last = som.steps(
            stops, (1, 120), epochs=40, eta=(0.8, 0.3), sigma=(20, 0.5), seed=0, neighbourhood=shares
        )
        order = np.argsort([som.best_matching_unit(last.weights, stop)[1] for stop in stops])
        tour = stops[[*order, order[0]]]
        length = np.linalg.norm(np.diff(tour, axis=0), axis=1).sum()
        plots.clusters(stops, title=f"{name}: {length:,.0f} km", ax=panel)
        panel.plot(*tour.T)

# %% [markdown] tags=["optional"]
# **Open end.** How short can you make the round trip? Try the schedule and the number of units first. Then think: can
# the shortest tour ever cross itself?
#
# ### The same job in MiniSom
#
# At work you would call `model.train(X, number_of_pulls)`, which cools down on a schedule of its own. To compare like
# with like, we give MiniSom your start and hold $\eta$ and $\sigma$ still for one epoch. Its U-matrix,
# `model.distance_map()`, uses eight neighbours and is scaled to at most 1, so that differs a little from yours.

# %% tags=["demo", "optional", "library"]
from minisom import MiniSom

seven = datasets.seven_clusters().X
model = MiniSom(8, 6, input_len=3, sigma=1.5, learning_rate=0.3, random_seed=0)
same_start = model.get_weights().copy()
for row in seven:
    model.update(row, model.winner(row), t=0, max_iteration=1)  # at t = 0, nothing has decayed
print("MiniSom's unit (0, 0):", model.get_weights()[0, 0].round(4))

if ready(train_map=train_map):
    yours = np.array(train_map(same_start, seven, np.array([0.3]), np.array([1.5])))
    print("Yours:                ", yours[0, 0].round(4))
    print("They agree:", np.allclose(yours, model.get_weights(), atol=1e-4))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(7)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(7)
# challenge

# %% [markdown]
# Next: [lab 08](08_evaluation.ipynb) asks how good a clustering is, and lets you loose on your own data.

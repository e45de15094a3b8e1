# %% [markdown]
# # Lab 02 · Similarity
#
# **Rub the names off 342 penguins. Could a computer find the three species again, just by asking which penguins
# are alike?**
#
# By the end of this lab you will be able to:
#
# - tell supervised learning from unsupervised, and classification from clustering;
# - measure how unlike two things are, by hand and in code;
# - show that the measure and the units decide the answer, and put features on one scale;
# - name the three families of clustering method.
#
# *40 to 105 minutes, 20 marks. Builds on the NumPy in [lab 00](00_start_here.ipynb) and the penguins of
# [lab 01](01_perceptron.ipynb). An asterisk (\*) marks what goes beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | Measuring similarity | 1–3 | 45 min | 15 min |
# | Scaling, and the project | 4–5 | 40 min | 15 min |
# | Where it fails, and what comes next | 6–7 | 20 min | 10 min |
# | **The core, with all the marks** | | **105 min** | **40 min** |
# | The stretch, if you want more | Going further | 45 min | 20 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, hint, progress, ready
from mlcourse import datasets, distances, evaluation, kmeans, plots, widgets

# %% [markdown]
# ## 1. Learning without labels
#
# On the left is what a biologist knows. On the right is all that the computer will be told today. Can you still
# see three groups?

# %% tags=["demo"]
penguins = datasets.penguins()
two_features = penguins.select("flipper_length_mm", "bill_length_mm")

left, right = plots.row(2)
plots.clusters(two_features, penguins.labels, title="With labels", ax=left)
plots.clusters(two_features, title="Without", ax=right);

# %% [markdown]
# The perceptron's learning was **supervised**: every instance $x$ came with its right answer, or **label**. The
# lectures write such data as
#
# $$D = \{\,(x, y) \mid x \in X,\; y \in \{\text{yes}, \text{no}\}\,\},$$
#
# which reads "the data $D$ is a set of pairs: an instance $x$ from among all the instances $X$, and a label $y$ that is
# yes or no". (This $y$ is what lab 01 called the target, $c$. The lectures count points with $N$ or $n$ alike.)
#
# In **unsupervised** learning we get only the instances $x_1, x_2, \dots, x_N$, and look for structure in them.
# That suits the times when you do not yet know what you are looking for. The commonest kind is **clustering**:
# putting similar instances together.
#
# | | Classification (supervised) | Clustering (unsupervised) |
# |:--|:--|:--|
# | The groups are | known beforehand | unknown |
# | It learns | what tells the groups apart | the groups themselves, and what tells them apart |
# | For example | spam or not; Gentoo or not | kinds of shopper; search results by topic; regions of an image |
#
# ### Question: which are clustering? (1 mark)
#
# Choose **all** that are.
#
# - **A.** Sorting today's news stories into heaps that seem to be about the same event.
# - **B.** Learning to read postcodes from envelopes that people have already typed in.
# - **C.** Grouping scans as healthy or not, after studying a thousand that a doctor has diagnosed.
# - **D.** Looking through listening histories to see whether there are distinct kinds of music fan.

# %% question="which_are_clustering"
# All your letters, in quotes, like "XY".
### BEGIN SOLUTION
which_are_clustering = "AD"
### END SOLUTION

# %% check="which_are_clustering" points=1
check("which_are_clustering", which_are_clustering)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name in the next line, remove its # and run the cell.
# hint("which_are_clustering")

# %% [markdown]
# Without labels there may be no single right answer. How many clusters are there here? Decide before you read on.

# %% tags=["demo"]
clump_centres = np.array([[0, 0], [3, 0], [1.5, 2.6], [11, 1], [14, 1], [12.5, 3.6]])
clump_of = np.repeat(np.arange(6), 20)
clumps = clump_centres[clump_of] + np.random.default_rng(0).normal(0, 0.35, (120, 2))
plots.clusters(clumps, title="How many clusters?");

# %% [markdown]
# Two is a good answer, and so is six. It depends on how alike things must be to belong together, so we had better
# say what "alike" means.
#
# ## 2. Measuring similarity
#
# It is easier to measure the opposite, **dissimilarity**: 0 for identical things, and larger the more they differ.
# The lecture's choice is the **squared Euclidean distance**:
#
# $$\mathrm{Dis}(\mathbf{x}, \mathbf{y}) = \lVert \mathbf{x} - \mathbf{y} \rVert^2
# = (x_1 - y_1)^2 + (x_2 - y_2)^2 + \dots + (x_d - y_d)^2.$$
#
# Here $\mathbf{x}$ and $\mathbf{y}$ are two points with $d$ features each. From $(1, 2)$ to $(4, 6)$ it is
# $3^2 + 4^2 = 25$. Its square root, $\lVert \mathbf{x} - \mathbf{y} \rVert = 5$, is the **Euclidean distance**, the
# one that a ruler measures. The two always agree about which point is nearest, so we often skip the root.
#
# ### Question: three features (1 mark)
#
# What is $\mathrm{Dis}(\mathbf{x}, \mathbf{y})$ for $\mathbf{x} = (2, -1, 5)$ and $\mathbf{y} = (4, 2, -1)$?

# %% question="dis_by_hand"
# One number.
### BEGIN SOLUTION
dis_by_hand = 49
### END SOLUTION

# %% check="dis_by_hand" points=1
check("dis_by_hand", dis_by_hand)

# %% [markdown]
# ### Exercise: `squared_distance` (2 marks)
#
# As always, the arrays may hold integers, and your function must leave its arguments as it found them.


# %% answer="squared_distance"
def squared_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the squared Euclidean distance between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> squared_distance(np.array([1, 2]), np.array([4, 6]))
    25.0
    """
    ### BEGIN SOLUTION
    return float(np.sum((x - y) ** 2))
    ### END SOLUTION


# %% check="squared_distance" points=2
check("squared_distance", squared_distance)

# %% [markdown]
# ### Another measure\*
#
# That was a choice, not a law. A taxi in a grid of streets cannot cut corners, so it covers the **Manhattan
# distance**:
#
# $$\lvert x_1 - y_1 \rvert + \lvert x_2 - y_2 \rvert + \dots + \lvert x_d - y_d \rvert.$$
#
# Single bars drop any minus sign, as `abs` does in Python. From $(1, 2)$ to $(4, 6)$ that is $3 + 4 = 7$.
# Nothing is squared, so one big difference counts for no more than
# several small ones with the same total.
#
# **Try it.** The orange cross is a **probe**, and the ringed points are its nearest **neighbours**. The outline joins
# up the places that are equally far from the probe. For Euclidean distance it is a circle.
#
# 1. Guess its shape for Manhattan distance. Then change the **Measure**.
# 2. Drag the probe to a place where changing the measure changes its neighbours.

# %% tags=["demo"]
widgets.similarity_explorer("even spread")

# %% [markdown]
# ### Question: the nearest café (1 mark)
#
# You are at $(0, 0)$. Café 0 is at $(3, 3)$, café 1 at $(0, 5)$ and café 2 at $(-4, 2)$. Which is nearest by Euclidean
# distance, and which by Manhattan distance?

# %% question="nearest_cafe"
# Two café numbers, like [Euclidean, Manhattan].
### BEGIN SOLUTION
nearest_cafe = [0, 1]
### END SOLUTION

# %% check="nearest_cafe" points=1
check("nearest_cafe", nearest_cafe)

# %% [markdown]
# ### Exercise: `manhattan_distance`\* (2 marks)


# %% answer="manhattan_distance"
def manhattan_distance(x: np.ndarray, y: np.ndarray) -> float:
    """Return the sum of the absolute differences between x and y, as a single number.

    x and y are both (d,), for any number of features d.

    >>> manhattan_distance(np.array([1, 2]), np.array([4, -2]))
    7.0
    """
    ### BEGIN SOLUTION
    return float(np.sum(np.abs(x - y)))
    ### END SOLUTION


# %% check="manhattan_distance" points=2
check("manhattan_distance", manhattan_distance)

# %% [markdown]
# ## 3. The distance table
#
# To find groups, we compare everything with everything, like the mileage chart in a road atlas. Here are the
# Euclidean distances (not squared) between three points:
#
# | | (0, 0) | (3, 4) | (3, 0) |
# |:-:|:-:|:-:|:-:|
# | **(0, 0)** | 0 | 5 | 3 |
# | **(3, 4)** | 5 | 0 | 4 |
# | **(3, 0)** | 3 | 4 | 0 |
#
# The diagonal is all 0, and the two halves mirror each other, so these nine entries took only three measurements.
#
# ### Question: how many measurements? (1 mark)
#
# How many does the table for 100 points take?

# %% question="distinct_pairs"
# One number.
### BEGIN SOLUTION
distinct_pairs = 4950
### END SOLUTION

# %% check="distinct_pairs" points=1
check("distinct_pairs", distinct_pairs)

# %% [markdown]
# ### Exercise: `pairwise_distances` (3 marks)
#
# You may call your `squared_distance`, and there is no need to save work by mirroring. `table = np.zeros((n, n))` makes
# an empty table (note the double brackets), and `table[i, j] = ...` fills in one entry.


# %% answer="pairwise_distances"
def pairwise_distances(X: np.ndarray) -> np.ndarray:
    """Return the (n, n) array whose entry [i, j] is the Euclidean distance between rows i and j of X.

    X is (n, d). Fill in the whole table, with distances that are not squared.
    Even if X holds integers, the distances may have fractions.

    >>> pairwise_distances(np.array([[0, 0], [3, 4], [3, 0]]))
    array([[0., 5., 3.],
           [5., 0., 4.],
           [3., 4., 0.]])
    """
    ### BEGIN SOLUTION
    table = np.zeros((len(X), len(X)))
    for i, x in enumerate(X):
        table[i] = np.sqrt(np.sum((X - x) ** 2, axis=1))
    return table
    ### END SOLUTION


# %% check="pairwise_distances" points=3
check("pairwise_distances", pairwise_distances)

# %% [markdown]
# Let us colour in your table for 60 penguins, using all four of their measurements: bill length, bill depth,
# flipper length and body mass. Rows 0 to 19 are Adelies, 20
# to 39 Chinstraps and 40 to 59 Gentoos. Dark means alike.
#
# **Predict.** If every penguin were most like its own species, what pattern would you see?

# %% tags=["demo"]
species = ["Adelie", "Chinstrap", "Gentoo"]
sixty = np.vstack([penguins.X[penguins.labels == name][:20] for name in species])

if ready(pairwise_distances=pairwise_distances):
    plots.heatmap(pairwise_distances(sixty), label="distance", title="Sixty penguins, as measured")

# %% [markdown]
# We hoped for three dark squares down the diagonal. Instead the Adelies and Chinstraps blur into one, and the
# distances run into the thousands. Thousands of *what*?
#
# ## 4. Scaling\*
#
# Here are three penguins. Any birdwatcher would say that Pip and Squeak are the pair:
#
# | | Bill length | Body mass | Dis from Pip |
# |:--|:-:|:-:|:--|
# | Pip, an Adelie | 38 mm | 3,700 g | |
# | Squeak, an Adelie | 39 mm | 3,800 g | $1^2 + 100^2 = 10{,}001$ |
# | Wilfred, a Chinstrap | 50 mm | 3,720 g | $12^2 + 20^2 = 544$ |
#
# The formula disagrees. It sees only numbers, so a 100 g lunch far outweighs a completely different bill.
#
# ### Question: a change of units (1 mark)
#
# Write the three masses in kilograms, and leave the bills in millimetres. What is Dis from Pip to Squeak now, and
# from Pip to Wilfred? Give two decimal places.

# %% question="in_kilograms"
# Two numbers, like [to Squeak, to Wilfred].
### BEGIN SOLUTION
in_kilograms = [1.01, 144.00]
### END SOLUTION

# %% check="in_kilograms" points=1
check("in_kilograms", in_kilograms)

# %% [markdown]
# The penguins have not changed, but the verdict has! We want a scale that does not depend on anyone's choice of
# units. So we **standardise** each column: subtract its mean $\mu$ ("mu"), and divide by its **standard deviation**
# $\sigma$ ("sigma"), which measures how far its $n$ values typically lie from that mean.
#
# $$z_i = \frac{x_i - \mu}{\sigma}, \qquad \sigma = \sqrt{\frac{1}{n}\sum_{i=1}^{n} (x_i - \mu)^2}.$$
#
# The column $(10, 10, 30, 30)$ has $\mu = 20$ and $\sigma = 10$, so it becomes $(-1, -1, 1, 1)$. So does the column
# $(10000, 10000, 30000, 30000)$: the units have cancelled out.
#
# **Try it.** Drag the probe about among the penguins.
#
# 1. Its neighbours lie in a thin band. Which feature is being ignored?
# 2. Guess what will become of the band when you tick **Standardise**. Are the neighbours more often of one species?

# %% tags=["demo"]
widgets.similarity_explorer("penguins")

# %% [markdown]
# ### Question: one column by hand (1 mark)
#
# Standardise the column $(1, 3, 4, 5, 7)$.

# %% question="z_by_hand"
# Five numbers in order, like [0, 0, 0, 0, 0].
### BEGIN SOLUTION
z_by_hand = [-1.5, -0.5, 0, 0.5, 1.5]
### END SOLUTION

# %% check="z_by_hand" points=1
check("z_by_hand", z_by_hand)

# %% [markdown]
# ### Exercise: `standardise`\* (3 marks)
#
# `X.std(axis=0)` gives each column's $\sigma$. Take care: if a column's values are all the same, its $\sigma$ is 0. You
# can treat such a column differently with `np.where`, or by looping over the columns. (The surest test is whether its
# `min` equals its `max`: rounding can leave $\sigma$ a hair above 0.)


# %% answer="standardise"
def standardise(X: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array in which each column of X has mean 0 and standard deviation 1.

    The standard deviation divides by n, not n - 1. A constant column becomes all 0, but any other
    is scaled, even if it varies by only 0.00001.
    Write it yourself, without a library's scaler, and leave X alone.

    >>> standardise(np.array([[1, 500, 7], [5, 100, 7]]))
    array([[-1.,  1.,  0.],
           [ 1., -1.,  0.]])
    """
    ### BEGIN SOLUTION
    X = X - X[0]  # A constant column is now exactly 0. The mean of three 0.1s is not quite 0.1.
    spread = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spread == 0, 1, spread)
    ### END SOLUTION


# %% check="standardise" points=3
check("standardise", standardise)

# %% [markdown]
# ## 5. Project: find the species
#
# First, the same sixty penguins, before and after your `standardise`.

# %% tags=["demo"]
if ready(pairwise_distances=pairwise_distances, standardise=standardise):
    left, right = plots.row(2)
    plots.heatmap(pairwise_distances(sixty), label="distance", title="As measured", ax=left)
    scaled_sixty = np.array(standardise(sixty))
    plots.heatmap(pairwise_distances(scaled_sixty), label="distance", title="Standardised", ax=right)

# %% [markdown]
# There are our three dark squares. Now for all 342. We give them, without their names, to
# **k-means**, a clustering method that you will write in the next lab, and ask for three groups. Only afterwards
# do we bring the names back, to score the result in two ways:
#
# - how many penguins have a **nearest neighbour** of their own species, according to your distance table;
# - the **adjusted Rand index**\*, which is 1 if the clusters are exactly the species, and about 0 for a random guess.
#
# **Predict.** Which species will be the easiest to find?


# %% tags=["demo"]
def find_the_species(X, title, ax=None, drawn=two_features):
    table = np.array(pairwise_distances(np.array(X)), dtype=float)
    np.fill_diagonal(table, np.inf)  # a penguin may not be its own neighbour
    neighbours = np.argmin(table, axis=1)
    matches = np.sum(penguins.labels[neighbours] == penguins.labels)
    found = kmeans.fit(X, 3, restarts=50, seed=0).labels
    score = evaluation.adjusted_rand_index(found, penguins.labels)
    print(f"{title}: {matches} of {len(X)} neighbours match, and the adjusted Rand index is {score:.2f}")
    masses = [round(penguins.X[found == k, 3].mean()) for k in range(3)]
    print("    Each cluster's mean mass in grams:", masses)
    plots.clusters(drawn, found, title=f"{title}: the clusters found", ax=ax)


if ready(pairwise_distances=pairwise_distances, standardise=standardise):
    left, right = plots.row(2)
    find_the_species(penguins.X, "As measured", left)
    find_the_species(standardise(penguins.X), "Standardised", right)

# %% [markdown]
# Compare these with the first picture in the lab. (The clusters' numbers and colours mean nothing: only the
# grouping does.) As measured, the penguins have merely been sorted into light, middling and heavy. Standardised,
# the Gentoos are found perfectly and the other two for the most part, and the index leaps from 0.32 to 0.79.
#
# The algorithm was the same both times. **The clusters that you get depend on what you mean by similar.**

# %% [markdown] tags=["optional"]
# ### Your decision: `most_alike` (no marks)
#
# A new penguin waddles up, and you will name it after the known penguin that it is most like. Its measurements are in
# millimetres and grams, so they need scaling. But one penguin has no spread to scale by. What should you do?


# %% extra="most_alike"
def most_alike(X: np.ndarray, newcomer: np.ndarray) -> int:
    """Return the index of the row of X nearest to the newcomer, on the scale that standardises X.

    X is (n, d) and newcomer is (d,), both in their original units. The scale comes from X alone.
    No column of X is constant, and there are no ties.

    >>> most_alike(np.array([[39, 3800], [50, 3720], [47, 5000]]), np.array([38, 3700]))
    0
    """
    ### BEGIN SOLUTION
    mean, spread = X.mean(axis=0), X.std(axis=0)
    scaled_newcomer = (newcomer - mean) / spread
    return int(np.argmin([squared_distance(row, scaled_newcomer) for row in (X - mean) / spread]))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("most_alike", most_alike)

# %% tags=["demo", "optional"]
if ready(most_alike=most_alike):
    known, strangers = penguins.X[::2], penguins.X[1::2]  # every other penguin
    guesses = penguins.labels[::2][[most_alike(known, stranger) for stranger in strangers]]
    named_rightly = np.sum(guesses == penguins.labels[1::2])
    print(f"You name {named_rightly} of {len(strangers)} newcomers correctly.")
    print("Was that clustering, or classification?")

# %% [markdown]
# ## 6. Where it fails
#
# Standardising gives every feature an equal voice, including those with nothing to say. Suppose that each penguin
# also rolls some dice, and we record the scores as extra features.
#
# **Predict.** Will the four real measurements still shine through forty dice? Try other numbers too.

# %% tags=["demo"]
number_of_dice = 40
dice = np.random.default_rng(0).integers(1, 7, (len(penguins), number_of_dice))

if ready(pairwise_distances=pairwise_distances, standardise=standardise):
    find_the_species(standardise(np.hstack([penguins.X, dice])), f"With {number_of_dice} dice")

# %% [markdown]
# With forty dice, only 237 neighbours match: fewer than before we scaled anything. (The index suffers less,
# because a cluster's mean averages many penguins' luck away, and the Gentoos still stand out.) No formula knows which features
# matter, or what they mean. It thinks that 23:00 and 01:00 are 22 hours apart, and that bus 41 is very like bus 42.
# Choosing the features and the measure is your job.
#
# ### Written answer: similar for what? (3 marks)
#
# A supermarket wants to group its customers, so as to send each group suitable offers. Its table has three columns:
# **visits per month** (1 to 20), **yearly spending in pence** (10,000 to 900,000) and **loyalty card number** (1 to
# 5,000, given out at random). In four or five sentences, say what Euclidean distance would make of this table as it
# stands, what you would do about that, and why standardising all three columns is not enough.

# %% [markdown] written="similar_for_what" points=3
# **Model answer.** Spending differs between customers by hundreds of thousands, so it would swamp the other
# columns, and the clusters would just be bands of spending, whatever the number of visits. I would standardise
# visits and spending, so that a typical difference in each counts the same and it no longer matters whether we use
# pence or pounds. The card number says nothing about how anyone shops, and standardising would give that noise as
# much say as each real feature, like the penguins' dice. So I would leave it out.
#
# **Marking guide.** One mark each for: spending dominates, because its differences are the largest numbers;
# rescaling, with a reason (equal say, or independence of units); the card number is irrelevant, scaling does not
# cure that, and it should be dropped.

# %% [markdown]
# ## 7. Three families of method
#
# Once you have a measure, there are three main ways to turn it into clusters. A **partition** method deals the
# points into one flat set of groups. The other two are **hierarchical**, and give groups within groups:
#
# ```text
#      Partition              Agglomerative               Divisive
#    no hierarchy          bottom up, merging        top down, splitting
#
#                              (a b c d e)               (a b c d e)
#                                ↗     ↖                   ↙     ↘
#   (a b) (c) (d e)          (a b c)   (d e)           (a b c)   (d e)
#                             ↗   ↖     ↗ ↖             ↙   ↘     ↙ ↘
#                          (a b)   c   d   e         (a b)   c   d   e
#                           ↗ ↖                       ↙ ↘
#                          a   b                     a   b
# ```
#
# k-means (labs 03 and 04) is a partition method, and lab 05 builds an agglomerative one.
#
# ### Question: two and six at once (1 mark)
#
# Think back to "How many clusters?" in section 1. You want a single result that shows both the two big groups and
# the three small clumps inside each. Which families can give you that?
#
# - **A.** Only partition methods.
# - **B.** Only agglomerative methods.
# - **C.** Only divisive methods.
# - **D.** Both agglomerative and divisive methods.

# %% question="groups_within_groups"
# One letter, in quotes.
### BEGIN SOLUTION
groups_within_groups = "D"
### END SOLUTION

# %% check="groups_within_groups" points=1
check("groups_within_groups", groups_within_groups)

# %% [markdown]
# ## Summary
#
# - Classification learns groups that it is told about. Clustering has to find them, from similarity alone.
# - Our usual dissimilarity is $\lVert \mathbf{x} - \mathbf{y} \rVert^2$, but it is a choice, and the clusters depend on it.
# - The feature with the largest spread decides the distance. Standardise features that have different units, and
#   leave out those that mean nothing.
# - Clustering methods partition, merge (agglomerative) or split (divisive).

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Divisive clustering
#
# Later labs build the other two families, so here is the third, small enough to read. It starts with everything in one
# cluster. At each step it finds the two points that are farthest apart while still sharing a cluster, and makes the
# rest of that cluster take sides.
#
# **Predict.** On the six clumps of section 1, where will the first split fall? And the third?

# %% tags=["demo", "optional"]
def divide(X, k):
    """Split the widest cluster in two until there are k, and return each row's label."""
    D = distances.pairwise_distances(X)
    labels = np.zeros(len(X), dtype=int)
    for new_label in range(1, k):
        together = labels[:, np.newaxis] == labels
        stays, leaves = np.unravel_index(np.argmax(D * together), D.shape)
        labels[together[leaves] & (D[leaves] < D[stays])] = new_label
    return labels


for how_many, panel in zip([2, 4, 6], plots.row(3), strict=True):
    plots.clusters(clumps, divide(clumps, how_many), title=f"{how_many} clusters", ax=panel)

# %% [markdown] tags=["optional"]
# The big picture comes first, and each later cluster lies inside an earlier one. But a split is never undone, so a clump
# that is cut by an early split stays cut: look closely at the last picture. Trying *every* split would be safer, but
# 120 points have $2^{119} - 1$ of them. That is why merging, with only pairs to try, is the more popular.
#
# ### Challenge: `best_pair` (no marks)
#
# Your field kit has room for only two instruments. Which two measurements should you take?


# %% extra="best_pair"
def best_pair(X: np.ndarray, labels: np.ndarray) -> tuple[int, int]:
    """Return the columns (i, j) on which the most rows have a nearest neighbour with their own label.

    X is (n, d), in its original units, and must be standardised. A row is not its own neighbour.
    If pairs tie, return the first in the order (0, 1), (0, 2), ..., (1, 2), ...

    >>> best_pair(np.array([[0, 0, 1], [9, 1, 0], [1, 8, 9], [8, 9, 7]]), np.array([0, 0, 1, 1]))
    (1, 2)
    """
    ### BEGIN SOLUTION
    best, most = (0, 1), -1
    for i in range(X.shape[1]):
        for j in range(i + 1, X.shape[1]):
            table = pairwise_distances(standardise(X[:, [i, j]]))
            np.fill_diagonal(table, np.inf)
            matches = np.sum(labels[np.argmin(table, axis=1)] == labels)
            if matches > most:
                best, most = (i, j), matches
    return best
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("best_pair", best_pair)

# %% tags=["demo", "optional"]
if ready(pairwise_distances=pairwise_distances, standardise=standardise, best_pair=best_pair):
    kit = [penguins.columns[column] for column in best_pair(penguins.X, penguins.labels)]
    find_the_species(
        standardise(penguins.select(*kit).X), " and ".join(kit), drawn=penguins.select(*kit)
    )

# %% [markdown] tags=["optional"]
# Fewer neighbours match than with all four measurements, in section 5, and yet the index is higher. A neighbour looks
# only close by, whereas k-means needs each species to be one round group. Now think:
# could you have picked this pair without the labels?
#
# ### The same job in scikit-learn and SciPy
#
# At work, scaling and measuring are a line each. `cdist` also knows `metric="sqeuclidean"`, and `"cityblock"` for
# Manhattan. The scaler remembers its $\mu$ and $\sigma$, so `scaler.transform` can put newcomers on the same scale.

# %% tags=["demo", "optional", "library"]
from scipy.spatial.distance import cdist
from sklearn.preprocessing import StandardScaler

birds = datasets.penguins().X[:100]
scaler = StandardScaler().fit(birds)
theirs = cdist(scaler.transform(birds), scaler.transform(birds))
print("The libraries:", theirs[0, :5].round(4))

if ready(pairwise_distances=pairwise_distances, standardise=standardise):
    yours = pairwise_distances(np.array(standardise(birds)))
    print("Yours:        ", np.round(yours[0][:5], 4))
    print("They agree:", np.allclose(yours, theirs, atol=1e-4))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(2)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(2)
# challenge

# %% [markdown]
# Next: [lab 03](03_kmeans.ipynb) opens up k-means.

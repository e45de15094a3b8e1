# %% [markdown]
# # Lab 08 · How good is a clustering?
#
# **Three methods give you three different clusterings of the same data, and there is no answer sheet. Which one
# should you believe?**
#
# By the end of this lab you will be able to:
#
# - measure how dense clusters are, and how well they stand apart;
# - use trained clusters on points that they have never seen;
# - compare k-means, AHC and the SOM, and spot a score that misleads;
# - cluster a table of your own, and report honestly on what you find.
#
# *80 to 165 minutes, 20 marks. Builds on labs [03](03_kmeans.ipynb), [04](04_choosing_k.ipynb),
# [05](05_hierarchical.ipynb) and [07](07_som.ipynb). Bring a spreadsheet that interests you, if you have one.
# An asterisk (\*) marks what goes beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | Density and unseen points | 1–2 | 45 min | 20 min |
# | The silhouette | 3 | 45 min | 15 min |
# | Comparing, and where it fails | 4–5 | 25 min | 15 min |
# | Your own table | 6 | 50 min | 30 min |
# | **The core, with all the marks** | | **165 min** | **80 min** |
# | The stretch, if you want more | Going further | 30 min | 15 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
from collections import Counter

import numpy as np

from mlcourse import ahc, datasets, distances, evaluation, kmeans, plots, som, widgets
from mlcourse import check, hint, progress, ready

# %% [markdown]
# We judged the perceptron by counting its mistakes. In unsupervised learning there are no labels, so there is nothing
# to count. We have to judge the clusters themselves.
#
# **Try it.** Ignore the scores for now. Set **k** to 2, then 4, then 8. Which looks right? Try to put into words what
# your eye is looking for.

# %% tags=["demo"]
widgets.comparison_explorer("blobs")

# %% [markdown]
# You probably wanted each cluster to be **dense**, and different clusters to be **far apart**. We will turn each of
# those wishes into a number.
#
# ## 1. Cluster density
#
# In a dense cluster, every point is near the centroid. If cluster $k$ has $n_k$ points $x_{k0}, x_{k1}, \dots$ and
# the centroid $m_k$, its **error** is
#
# $$E_k = \sum_{i=0}^{n_k - 1} \lVert x_{ki} - m_k \rVert^2,$$
#
# and smaller means denser. (Here $k$ names one cluster.) Add up all the $E_k$ and you have the inertia of lab 03.
#
# | Cluster | Points | $m_k$ | $E_k$ |
# |:-:|:-:|:-:|:-:|
# | 0 | 1, 2, 3 | 2 | 1 + 0 + 1 = **2** |
# | 1 | 10, 14, 18 | 14 | 16 + 0 + 16 = **32** |
#
# > The lecture notes call $E_k$ a variance. It is a *sum*, with no dividing by $n_k$, so a big cluster can have a
# > large $E_k$ and still be dense. To compare clusters of different sizes, use $E_k / n_k$.
#
# ### Question: two errors by hand (1 mark)
#
# Cluster 0 holds the points $(0, 0)$ and $(6, 8)$. Cluster 1 holds $(10, 1)$, $(10, 3)$, $(14, 1)$ and $(14, 3)$.
# Find each centroid, and then $E_0$ and $E_1$.

# %% question="errors_by_hand"
# Two numbers, like [E0, E1].
### BEGIN SOLUTION
errors_by_hand = [50, 20]
### END SOLUTION

# %% check="errors_by_hand" points=1
check("errors_by_hand", errors_by_hand)

# %% [markdown]
# ### Exercise: `cluster_errors` (3 marks)
#
# As always, the arrays may hold integers, and your function must leave its arguments as it found them.


# %% answer="cluster_errors"
def cluster_errors(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a (k,) array: for each cluster, the sum of squared distances from its points
    to its centroid.

    X is (n, d), centroids is (k, d) and labels is (n,). Use the centroids and labels as given, even if a
    centroid is not the mean or a label is not the nearest. A cluster with no points has an error of 0.

    >>> cluster_errors(np.array([[1], [3], [10]]), np.array([[2], [7], [14]]), np.array([0, 0, 2]))
    array([ 2.,  0., 16.])
    """
    ### BEGIN SOLUTION
    errors = np.zeros(len(centroids))
    for k, m in enumerate(centroids):
        errors[k] = np.sum((X[labels == k] - m) ** 2)
    return errors
    ### END SOLUTION


# %% check="cluster_errors" points=3
check("cluster_errors", cluster_errors)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name here, remove the # and run the cell.
# hint("cluster_errors")

# %% [markdown]
# Now for something real: 1,797 handwritten digits. Each is 8 × 8 pixels, so it is a point with 64 features, and a
# centroid is a picture too. We **train** k-means on 1,200 of them, with no labels, and keep the rest for later.
#
# **Predict.** Which digit do people write most alike, and so should make the densest cluster?

# %% tags=["demo"]
digits = datasets.digits()
seen, unseen = digits.X[:1200], digits.X[1200:]
model = kmeans.fit(seen, 10, seed=0)

if ready(cluster_errors=cluster_errors):
    per_point = cluster_errors(seen, model.centroids, model.labels) / np.bincount(model.labels)
    for k, panel in zip(np.argsort(per_point), plots.row(10), strict=True):
        plots.image(model.centroids[k].reshape(8, 8), title=f"{per_point[k]:.0f}", ax=panel)

# %% [markdown]
# These are the ten centroids, each under its $E_k / n_k$. The zeros are densest, and their mean is crisp. The looser
# clusters on the right mix several ways of writing, or several digits, and their means are blurred.
#
# ## 2. Unseen points
#
# A trained clustering can **predict**: a new point joins the cluster of its nearest **prototype**, which is a centroid
# for k-means and a unit for a SOM. The prototypes do not move.

# %% tags=["demo"]
newcomers = unseen[:10]
nearest = model.centroids[model.predict(newcomers)]
for title, pictures in [("unseen", newcomers), ("its centroid", nearest)]:
    for pixels, panel in zip(pictures, plots.row(10), strict=True):
        plots.image(pixels.reshape(8, 8), title=title, ax=panel)

# %% [markdown]
# Most of the ten land on the right digit, although k-means never saw a label.
#
# Replacing a point by its prototype is called *quantising*, as you did to the photo's colours in lab 04. What is lost
# is the **quantisation error**:
#
# $$\sum_{x \in X} \; \min_j \; \lVert x - m_j \rVert^2.$$
#
# In words: for each point $x$, take the squared distance to its nearest prototype $m_j$, and add them all up.
# On the data that k-means was trained on, this is just the total of the $E_k$, and the lecture uses the name for
# both. Training a SOM drives it down too. But it needs no labels, so we can also work it out for unseen points.
#
# > Some libraries, MiniSom among them, use the same name for the *mean* of the *unsquared* distances.
#
# ### Question: three newcomers (1 mark)
#
# The prototypes are 2 and 14, from the table in section 1. What is the quantisation error of the unseen points 0, 7
# and 11?

# %% question="newcomers_error"
# One number.
### BEGIN SOLUTION
newcomers_error = 38
### END SOLUTION

# %% check="newcomers_error" points=1
check("newcomers_error", newcomers_error)

# %% [markdown]
# ### Exercise: `quantisation_error` (3 marks)
#
# You may call the course's versions of earlier labs' exercises, such as `kmeans.assign(X, prototypes)`.


# %% answer="quantisation_error"
def quantisation_error(X: np.ndarray, prototypes: np.ndarray) -> float:
    """Return the sum, over the rows of X, of the squared Euclidean distance to the nearest prototype.

    X is (n, d) and prototypes is (m, d). There may be more prototypes than points.

    >>> quantisation_error(np.array([[1, 1], [4, 5], [9, 9]]), np.array([[1, 2], [7, 9]]))
    23.0
    """
    ### BEGIN SOLUTION
    closest = prototypes[kmeans.assign(X, prototypes)]
    return float(np.sum((X - closest) ** 2))
    ### END SOLUTION


# %% check="quantisation_error" points=3
check("quantisation_error", quantisation_error)

# %% [markdown]
# **Predict.** With 1,200 prototypes, one on each training digit, what will the error be on the digits that were seen?
# And on the unseen ones? We try 200 of each.

# %% tags=["demo"]
if ready(quantisation_error=quantisation_error):
    candidates = {
        "10 centroids": model.centroids,
        "a 10 × 10 SOM": som.fit(seen, (10, 10), seed=0).weights.reshape(100, 64),
        "100 centroids": kmeans.fit(seen, 100, restarts=1, seed=0).centroids,
        "1,200 prototypes": seen,
    }
    print("Error per digit     seen  unseen")
    for name, prototypes in candidates.items():
        on_seen, on_unseen = (quantisation_error(X[:200], prototypes) / 200 for X in (seen, unseen))
        print(f"{name:<17}{on_seen:7.0f}{on_unseen:8.0f}")

# %% [markdown]
# There are two lessons here. The error on the training data flatters a model, all the way down to a "perfect" 0, so
# keep some data back. And more prototypes lower the error whether or not they make better clusters: the SOM beats ten
# centroids only because it has 100 units. (Against 100 centroids it loses on the seen digits and wins on the unseen,
# which the training error could never have told you.) To compare different numbers of clusters, we need another score.
#
# ## 3. The silhouette\*
#
# The **silhouette** rewards both of our wishes. For each point, find
#
# - $a$, its mean distance to the *other* points of its own cluster;
# - $b$, its mean distance to the points of the nearest other cluster, which is the one that makes this mean least.
#
# $$s = \frac{b - a}{\max(a, b)}$$
#
# A point scores nearly 1 if it is snugly at home, about 0 on a border, and below 0 if it would be happier next door.
# The clustering's silhouette is the mean of $s$ over all the points. These distances are **not** squared.
#
# Take the clusters {1, 2, 3} and {10, 14, 18} again:
#
# | Point | $a$ | $b$ | $s$ |
# |:-:|:-:|:-:|:-:|
# | 2 | (1 + 1) / 2 = 1 | (8 + 12 + 16) / 3 = 12 | 11 / 12 ≈ 0.92 |
# | 10 | (4 + 8) / 2 = 6 | (9 + 8 + 7) / 3 = 8 | 2 / 8 = 0.25 |
#
# ### Question: one silhouette by hand (1 mark)
#
# There are three clusters on a line: {0, 2}, {6, 7, 9} and {16, 20}. What is $s$ for the point 6?

# %% question="silhouette_by_hand"
# One number, to two decimal places.
### BEGIN SOLUTION
silhouette_by_hand = 0.6
### END SOLUTION

# %% check="silhouette_by_hand" points=1
check("silhouette_by_hand", silhouette_by_hand)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `point_score` (no marks)
#
# Do in code what you have just done by hand: score one point. You are given its distance to every point, so
# `to_all[labels == k]` holds those to cluster `k`, and `np.unique(labels)` lists the clusters. Its distance to itself
# is 0, which does no harm in a sum, but must not be counted in the mean. The next exercise is then a short loop.


# %% extra="point_score"
def point_score(to_all: np.ndarray, labels: np.ndarray, own: int) -> float:
    """Return (b - a) / max(a, b) for one point, or 0 if it is alone in its cluster.

    to_all is (n,): its distance to each point, itself included. labels is (n,): each point's cluster.
    own is the label of this point's cluster. There is at least one other cluster.

    >>> point_score(np.array([0, 2, 8]), np.array([0, 0, 1]), 0)  # a = 2 and b = 8
    0.75
    """
    ### BEGIN SOLUTION
    at_home = to_all[labels == own]
    if len(at_home) == 1:
        return 0.0
    a = at_home.sum() / (len(at_home) - 1)
    b = min(to_all[labels == k].mean() for k in np.unique(labels) if k != own)
    return float((b - a) / max(a, b))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("point_score", point_score)

# %% [markdown]
# ### Exercise: `silhouette`\* (4 marks)
#
# `distances.pairwise_distances(X)` from lab 02 gives the table `D` of all the distances. Then `D[i, labels == k]`
# holds those from point `i` to cluster `k`, and `np.unique(labels)` lists the clusters. Deal first with a point that is
# alone in its cluster, which has no $a$. You may assume that $a$ and $b$ are never both 0.


# %% answer="silhouette"
def silhouette(X: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean, over all the points, of (b - a) / max(a, b), with plain Euclidean distances.

    a is a point's mean distance to the other points of its cluster; b is the least of its mean distances
    to each other cluster. A point alone in its cluster scores 0, and still counts in the mean.
    X is (n, d) and labels is (n,). There are two or more clusters, and their numbers may have gaps.

    >>> silhouette(np.array([[0], [2], [8]]), np.array([0, 0, 1]))  # the mean of 6/8, 4/6 and 0
    0.4722...
    """
    ### BEGIN SOLUTION
    D = distances.pairwise_distances(X)
    scores = np.zeros(len(X))
    for i, own in enumerate(labels):
        companions = np.sum(labels == own) - 1
        if companions > 0:
            a = D[i, labels == own].sum() / companions
            b = min(D[i, labels == other].mean() for other in np.unique(labels) if other != own)
            scores[i] = (b - a) / max(a, b)
    return float(scores.mean())
    ### END SOLUTION


# %% check="silhouette" points=4
check("silhouette", silhouette)

# %% [markdown]
# Here are 178 Italian wines, each with 13 chemical measurements, which we standardise as in lab 02. The error falls
# with every extra cluster, as it did in lab 04. Does your silhouette?

# %% tags=["demo"]
wine = datasets.wine()
wines = distances.standardise(wine.X)

if ready(silhouette=silhouette):
    for k in range(2, 7):
        trial = kmeans.fit(wines, k, seed=0)
        print(f"k = {k}: error {trial.inertia:4.0f}, silhouette {silhouette(wines, trial.labels):.2f}")

# %% [markdown]
# It peaks at $k = 3$, and the wines do come from three varieties of grape. A peak of 0.28 is modest, though: these
# groups touch. Round clusters with clear space between them usually score above 0.5.
#
# ## 4. The three methods compared
#
# | | k-means | AHC | SOM |
# |:--|:--|:--|:--|
# | **You choose** | $k$ | a linkage and a cut | a grid, $\eta$ and $\sigma$ |
# | **You get** | $k$ centroids | a tree | a map |
# | **Number of clusters** | given beforehand | read off the dendrogram | read off the U-matrix |
# | **Depends on the start?** | yes | no | yes |
# | **Distances to work out** | $N \times k$ a round | $N \times N$ | $N \times$ units an epoch |
# | **An unseen point joins** | its nearest centroid | (there are no prototypes) | its winner's region |
#
# Because we happen to know the grapes, we can mark our marking. The *adjusted Rand index* of lab 02 is 1 when clusters
# match the true groups, and about 0 for guesswork.
#
# **Predict.** Will the method with the best silhouette also be nearest to the truth?

# %% tags=["demo"]
clusterings = {
    "k-means": kmeans.fit(wines, 3, seed=0).labels,
    "AHC, Ward": ahc.fit(wines, "ward").cut(k=3),
    "AHC, complete": ahc.fit(wines, "complete").cut(k=3),
    "AHC, single": ahc.fit(wines, "single").cut(k=3),
    "SOM, with no k": som.fit(wines, seed=0).clusters(),
}
print("                silhouette   Rand   sizes")
for name, labels in clusterings.items():
    score = evaluation.silhouette(wines, labels)
    rand = evaluation.adjusted_rand_index(labels, wine.labels)
    print(f"{name:<16}{score:10.3f}{rand:7.2f}  ", np.bincount(labels))

# %% [markdown]
# Not quite: k-means has the best silhouette by a whisker, but the SOM is nearest to the grapes. It also had the harder
# job, for it had to *count* the three groups, from where the wines thin out. The other methods were told to make three
# pieces, and would have done so whatever the data.
#
# ### Written answer: close on one score (2 marks)
#
# Complete and single linkage have similar silhouettes here. Are they about equally good? Give your evidence. Which
# part of that evidence would you still have if nobody knew the grapes?

# %% [markdown] written="close_on_one_score" points=2
# **Model answer.** No. Their silhouettes are 0.20 and 0.18, but complete linkage partly recovers the grapes, with a
# Rand index of 0.58, while single linkage's is about 0, no better than guessing. The Rand index needs the true labels,
# but the sizes do not: single linkage has put 174 of the 178 wines in one cluster and split off four odd ones, so it
# has hardly grouped them at all.
#
# **Marking guide.** One mark for "no", backed by figures from the table. One mark for seeing that the sizes (or a
# plot) need no labels and expose single linkage, whereas the Rand index would not be available.

# %% [markdown]
# ## 5. Where it fails
#
# ### Question: scoring the rings (1 mark)
#
# On two rings, one inside the other, single linkage finds the rings exactly, while k-means cuts both in half. Which
# clustering gets the higher silhouette? Decide before you run the explorer.
#
# - **A.** Single linkage, because its clusters are the true ones.
# - **B.** Single linkage, because there is a clear gap between its clusters.
# - **C.** Neither: with two clusters each, they score the same.
# - **D.** k-means, because points on opposite sides of a ring are far apart.

# %% question="scoring_the_rings"
# One letter, in quotes.
### BEGIN SOLUTION
scoring_the_rings = "D"
### END SOLUTION

# %% check="scoring_the_rings" points=1
check("scoring_the_rings", scoring_the_rings)

# %% tags=["demo"]
widgets.comparison_explorer("rings", k=2, linkage="single")

# %% [markdown]
# Every score has its own idea of a good cluster. What shape do ours prefer? Go through the **Data**
# menu, trying each **Linkage**. Does any one method win everywhere? (**Standardise** ticks itself for the penguins and
# the wines, whose features have different units.)
#
# A score can also look respectable when there is nothing to find. These points are spread evenly at random:

# %% tags=["demo"]
nothing = np.random.default_rng(0).random((300, 2))
pieces = kmeans.fit(nothing, 4, seed=0).labels
its_score = evaluation.silhouette(nothing, pieces)
plots.clusters(nothing, pieces, title=f"No clusters at all: silhouette {its_score:.2f}");

# %% [markdown]
# That beats the wines! Silhouettes tend to be lower when there are many features, so compare them only on the same
# data, and always look at the sizes and a picture too.
#
# ## 6. Project: your own table
#
# Choose any CSV or Excel file with a row for each thing and at least two columns of numbers: players, songs,
# countries, your own runs. Drag it into JupyterLab's file list, beside this notebook (on the course's website,
# press **Add a file**), and put its name below. With no file you get 150 iris flowers, which will do just as well for the marks.

# %% tags=["demo"]
my_file = ""  # such as "players.csv"
my_columns = None  # or only some, such as ["height", "weight"]

table = datasets.read_table(my_file, columns=my_columns) if my_file else datasets.iris()
print(table)
for column, least, most in zip(table.columns, table.X.min(axis=0), table.X.max(axis=0), strict=True):
    print(f"    {column}: from {least:g} to {most:g}")

# %% [markdown]
# A tinted note is no error: it says what was left out or assumed. If it suggests an option, such as `decimal=","`, that
# goes inside the brackets of `read_table`. A column of names or kinds is kept aside as the *labels*.
#
# Does each range look right? Is every column a measurement that should count towards "similar"? If not, list those that
# are in `my_columns`. Then gather the
# evidence on how many clusters there are. (To keep this quick, the evidence on a large table comes from 500 of its rows.)
# Look for the highest silhouette, for the branches that cross the tree's tallest gap, and for the U-matrix's dark valleys.

# %% tags=["demo"]
whole_table = distances.standardise(table.X)
scaled = np.random.default_rng(0).permutation(whole_table)[:500]
print(f"Evidence from {len(scaled):,} of the {len(table):,} rows:")

for k in range(2, min(7, len(np.unique(scaled, axis=0)))):
    by_kmeans = evaluation.silhouette(scaled, kmeans.fit(scaled, k, seed=0).labels)
    by_ward = evaluation.silhouette(scaled, ahc.fit(scaled, "ward").cut(k=k))
    print(f"k = {k}: silhouette {by_kmeans:.2f} for k-means, {by_ward:.2f} for AHC")

left, right = plots.row(2)
plots.dendrogram(ahc.fit(scaled, "ward").merges, title="AHC, Ward linkage", ax=left)
ridges = som.fit(scaled, seed=0).u_matrix
plots.heatmap(ridges, label="distance to neighbours", title="The SOM's U-matrix", ax=right);

# %% [markdown] tags=["optional"]
# ### Your decision: `choose_clustering` (no marks)
#
# The best silhouette is tempting, but it can be won by splitting off a few odd rows. Say how small a cluster may be
# before it is no use to you, and choose the best of what is left. `np.bincount(labels)` gives the clusters' sizes.


# %% extra="choose_clustering"
def choose_clustering(clusterings: np.ndarray, scores: np.ndarray, least_size: int) -> int:
    """Return the index of the best-scoring clustering that has no cluster of fewer than least_size rows.

    clusterings is (r, n): each row labels the same n points 0, 1, 2, ... scores is (r,): their
    silhouettes, which all differ. If no clustering will do, return -1.

    >>> choose_clustering(np.array([[0, 0, 0, 1], [0, 0, 1, 1]]), np.array([0.7, 0.5]), 2)
    1
    """
    ### BEGIN SOLUTION
    for index in np.argsort(-scores):
        if np.bincount(clusterings[index]).min() >= least_size:
            return int(index)
    return -1
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("choose_clustering", choose_clustering)

# %% tags=["demo", "optional"]
smallest_useful = 10  # rows of the evidence: your choice

if ready(choose_clustering=choose_clustering):
    entries = {}
    for k in range(2, min(7, len(np.unique(scaled, axis=0)) + 1)):
        entries[f"k-means with k = {k}"] = kmeans.fit(scaled, k, seed=0).labels
        for linkage in ["single", "ward"]:
            entries[f"{linkage} linkage with k = {k}"] = ahc.fit(scaled, linkage).cut(k=k)
    silhouettes = np.array([evaluation.silhouette(scaled, labels) for labels in entries.values()])
    pick = choose_clustering(np.array(list(entries.values())), silhouettes, smallest_useful)
    if pick < 0:
        print("None of them has clusters that are all big enough.")
    else:
        name, labels = list(entries.items())[pick]
        its_sizes = np.bincount(labels)
        print(f"Your rule picks {name}: silhouette {silhouettes[pick]:.2f}, sizes {its_sizes}.")

# %% [markdown]
# Now make your choice, and meet your clusters. This uses every row, and the means are in the table's own units.

# %% tags=["demo"]
my_k = 2  # your choice

chosen = kmeans.fit(whole_table, my_k, seed=0)
errors = evaluation.cluster_errors(whole_table, chosen.centroids, chosen.labels)
for k in np.unique(chosen.labels):
    members = table.X[chosen.labels == k]
    print(f"Cluster {k}: {len(members):,} rows, error per row {errors[k] / len(members):.2f}")
    if table.labels is not None:
        commonest = Counter(table.labels[chosen.labels == k]).most_common(5)
        print("    Among them:", ", ".join(f"{label} × {count}" for label, count in commonest))
    for column, mean in zip(table.columns, members.mean(axis=0), strict=True):
        print(f"{mean:14,.0f}" if abs(mean) >= 1000 else f"{mean:14.4g}", "", column)
title = "Your clusters, on the standardised data"
plots.clusters(whole_table, chosen.labels, chosen.centroids, title=title);

# %% [markdown]
# ### Written answer: your report (4 marks)
#
# Write about 150 words for somebody who has neither your file nor your pictures, so quote the numbers that you rely
# on. There is one mark for each of these, and "there are no clear clusters" can earn all four.
#
# 1. **The data.** What is a row, which columns did you use, and why standardise them?
# 2. **How many clusters**, from at least two kinds of evidence? Do they agree?
# 3. **What they are.** Describe each cluster in everyday words, with its size and some of its means.
# 4. **A doubt.** Give one reason, particular to this data, not to trust the result too far.

# %% [markdown] written="your_report" points=4
# **Model answer.** Each row is one of 150 irises, and I used the length and width of its sepals and petals. I
# standardised them, because petal length varies most and would otherwise decide the distances. I chose two clusters.
# The k-means silhouette is 0.58 for $k = 2$ and only 0.46 for $k = 3$, the dendrogram's tallest gap leaves two
# branches, and the U-matrix has one main ridge, so all three agree. One cluster is 50 flowers with tiny petals (1.5 cm
# long, on average) and wide sepals. The other is 100 flowers with long petals (4.9 cm). My doubt is that the big
# cluster is looser, with an error per row of 1.75 against 0.95, and may hide groups that touch. Indeed, botanists
# count three species here, and none of my evidence would have told me so.
#
# **Marking guide.** One mark for each numbered point. (1) The rows, the columns and a reason for scaling. (2) A number
# of clusters, or none, argued from two of: silhouettes, the dendrogram, the U-matrix, an elbow. (3) The clusters in
# the data's own terms, with sizes and means. (4) A limitation that is tied to this data, not a general one. The
# student's table may be any table: mark the reasoning, not the number of clusters.

# %% [markdown]
# ## Summary
#
# - With no labels, we judge clusters by their **density**: $E_k = \sum \lVert x_{ki} - m_k \rVert^2$.
# - An **unseen point** joins its nearest prototype. The **quantisation error** says how well the prototypes fit, and
#   adding prototypes lowers it.
# - The **silhouette** weighs density against separation, so it can compare different numbers of clusters.
# - No score or method wins everywhere. Gather several kinds of evidence, and look.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Challenge: `name_clusters` (no marks)
#
# Turn the digit clusters into a classifier. Name each cluster after the commonest true digit among its members, and
# read an unseen digit as the name of its nearest centroid.


# %% extra="name_clusters"
def name_clusters(labels: np.ndarray, truths: np.ndarray, k: int) -> np.ndarray:
    """Return a (k,) array of integers: each cluster's commonest truth. If several tie, the smallest.

    labels is (n,): each row's cluster, from 0 to k - 1. truths is (n,): each row's true digit.
    A cluster with no rows is named -1.

    >>> name_clusters(np.array([0, 0, 0, 2]), np.array([7, 1, 7, 4]), 3)
    array([ 7, -1,  4])
    """
    ### BEGIN SOLUTION
    names = np.full(k, -1)
    for cluster in np.unique(labels):
        values, counts = np.unique(truths[labels == cluster], return_counts=True)
        names[cluster] = values[np.argmax(counts)]
    return names
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("name_clusters", name_clusters)

# %% [markdown] tags=["optional"]
# **Predict.** There are only ten digits. Can more than ten clusters be of any help?

# %% tags=["demo", "optional"]
if ready(name_clusters=name_clusters):
    for k in [10, 30, 100]:
        reader = kmeans.fit(seen, k, restarts=1, seed=0)
        cluster_names = np.array(name_clusters(reader.labels, digits.labels[:1200], k))
        readings = cluster_names[reader.predict(unseen)]
        share_right = np.mean(readings == digits.labels[1200:])
        print(f"{k:>3} clusters read {share_right:.0%} of the unseen digits correctly.")

# %% [markdown] tags=["optional"]
# They can, because people write each digit in several ways, and each way gets a prototype of its own.
#
# **Open end.** Those prototypes were placed without the labels. If you may use the labels of the seen digits, can you
# place 100 that read the unseen ones better still?
#
# ### The same job in scikit-learn
#
# `model.score` is the quantisation error with a minus sign, since scikit-learn likes higher scores to be better.

# %% tags=["demo", "optional", "library"]
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

bottles = distances.standardise(datasets.wine().X)
tasted, untasted = bottles[::2], bottles[1::2]
fitted = KMeans(n_clusters=3, n_init=10, random_state=0).fit(tasted)
theirs = [silhouette_score(tasted, fitted.labels_), -fitted.score(untasted)]
print("scikit-learn: silhouette {:.4f}, error on unseen wines {:.1f}".format(*theirs))

if ready(silhouette=silhouette, quantisation_error=quantisation_error):
    yours = [silhouette(tasted, fitted.labels_), quantisation_error(untasted, fitted.cluster_centers_)]
    print("Yours:        silhouette {:.4f}, error on unseen wines {:.1f}".format(*yours))
    print("They agree:", np.allclose(yours, theirs))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(8)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(8)
# challenge

# %% [markdown]
# Next: [lab 09](09_revision.ipynb) quizzes you on the whole course.

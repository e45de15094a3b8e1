# %% [markdown]
# # Lab 05 · Hierarchical clustering
#
# **A teacher wants to split her class into groups by their marks, but has not decided how many groups. Can one
# calculation give her every answer at once?**
#
# By the end of this lab you will be able to:
#
# - build a hierarchy of clusters by hand, and write the algorithm from scratch;
# - read a dendrogram, and cut it into clusters;
# - choose how to measure the distance between two clusters;
# - say when hierarchical clustering beats k-means, and what it costs.
#
# *70 to 175 minutes, 20 marks. Builds on distances from [lab 02](02_similarity.ipynb) and k-means from
# [lab 03](03_kmeans.ipynb). An asterisk (\*) marks what goes beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | Pairs and linkages | 1–2 | 45 min | 15 min |
# | The tree, and cutting it | 3–4 | 80 min | 25 min |
# | The project | 5 | 25 min | 15 min |
# | Shapes, failures and cost | 6–8 | 25 min | 15 min |
# | **The core, with all the marks** | | **175 min** | **70 min** |
# | The stretch, if you want more | Going further | 40 min | 20 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import ahc, check, datasets, distances, hint, kmeans, plots, progress, ready, widgets

# %% [markdown]
# Here is her class, from the lecture:
#
# | Student | 1 | 2 | 3 | 4 | 5 |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | Mark | 10 | 7 | 28 | 20 | 35 |
#
# **Try it.** Which two students would you put together first? And which two next? Decide from the marks
# alone, then press **Step** until
# everybody is in one group.

# %% tags=["demo"]
widgets.ahc_explorer("five students")

# %% [markdown]
# That is **agglomerative hierarchical clustering**, or AHC. *Agglomerative* means that it works from the bottom up,
# by merging. *Hierarchical* means that its clusters have smaller clusters inside them.
#
# ```text
# 1. start with n clusters, one for each point
# 2. find the closest pair of clusters, and their distance d
# 3. while d < threshold, and there is still a pair:
#        merge that pair
#        update the table of distances
#        find the closest pair again, and their d
# ```
#
# There is no $k$ to choose, and nothing is random. With no threshold, it carries on until one cluster is left.
#
# > The lecture notes jump from step 1 to step 3. Step 2 is filled in here.
#
# ## 1. The closest pair
#
# AHC works from a table $D$ of the distance between every two clusters. At first each student is a cluster, and a
# distance is just the gap between two marks:
#
# | | 1 | 2 | 3 | 4 | 5 |
# |:-:|:-:|:-:|:-:|:-:|:-:|
# | **1** | 0 | **3** | 18 | 10 | 25 |
# | **2** | **3** | 0 | 21 | 13 | 28 |
# | **3** | 18 | 21 | 0 | 8 | 7 |
# | **4** | 10 | 13 | 8 | 0 | 15 |
# | **5** | 25 | 28 | 7 | 15 | 0 |
#
# The zeros on the diagonal say only that everyone is like themselves. The smallest of the rest is $d = 3$, so
# students 1 and 2 merge first. Python counts from 0, so to your code they are rows 0 and 1.
#
# ### Exercise: `closest_pair` (2 marks)
#
# As always, the arrays may hold integers, and your function must leave its arguments as it found them.


# %% answer="closest_pair"
def closest_pair(D: np.ndarray) -> tuple[int, int]:
    """Return (i, j), in either order: the two different clusters that are closest together.

    D is a symmetric (n, n) table of distances, with n of 2 or more and zeros on its diagonal.
    Two different clusters may be 0 apart. If several pairs are equally close, any of them will do.

    >>> closest_pair(np.array([[0, 5, 4], [5, 0, 2], [4, 2, 0]]))
    (1, 2)
    """
    ### BEGIN SOLUTION
    best = (0, 1)
    for i in range(len(D)):
        for j in range(i + 1, len(D)):
            if D[i, j] < D[best]:
                best = (i, j)
    return best
    ### END SOLUTION


# %% check="closest_pair" points=2
check("closest_pair", closest_pair)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name here, remove the # and run the cell.
# hint("closest_pair")

# %% [markdown]
# ## 2. Linkage\*
#
# Students 1 and 2 are now one cluster, with the marks 10 and 7. How far is that cluster from student 3, who has 28?
# One of them is 18 away and the other 21, so we need a rule. The rule is called the **linkage**. Here are three, and
# each looks at every pair of points, one from each cluster.
#
# | Linkage | The distance between two clusters is | From {10, 7} to {28} |
# |:--|:--|:-:|
# | **Single** | that of their closest pair | 18 |
# | **Complete** | that of their farthest pair | 21 |
# | **Average** | the mean over all their pairs | 19.5 |
#
# With single linkage the table shrinks to this, and students 3 and 5 are next to merge:
#
# | | (1, 2) | 3 | 4 | 5 |
# |:-:|:-:|:-:|:-:|:-:|
# | **(1, 2)** | 0 | 18 | 10 | 25 |
# | **3** | 18 | 0 | 8 | **7** |
# | **4** | 10 | 8 | 0 | 15 |
# | **5** | 25 | **7** | 15 | 0 |
#
# > The notes reach this same table by giving cluster (1, 2) the mark 10. Do not take "keep the larger mark" as the
# > rule: it would go on to merge at 3, 7, 10 and 15, which matches none of the three linkages.
#
# ### Question: three linkages (1 mark)
#
# On a line, cluster $A$ holds the points 1 and 4, and cluster $B$ holds 6, 8 and 13. How far apart are $A$ and $B$
# under each linkage?

# %% question="three_linkages"
# Three numbers, like [single, complete, average].
### BEGIN SOLUTION
three_linkages = [2, 12, 6.5]
### END SOLUTION

# %% check="three_linkages" points=1
check("three_linkages", three_linkages)

# %% [markdown]
# ### Exercise: `cluster_distance` (3 marks)
#
# `np.linalg.norm(a - b)` is the Euclidean distance between two points.


# %% answer="cluster_distance"
def cluster_distance(A: np.ndarray, B: np.ndarray, linkage: str) -> float:
    """Return the distance between two clusters, whose points are the rows of A, (p, d), and B, (q, d).

    Take the Euclidean distance (not squared) from each point of A to each point of B. Of these, return
    the least if linkage is "single", the greatest if it is "complete" and the mean if it is "average".

    >>> cluster_distance(np.array([[10], [7]]), np.array([[28]]), "average")
    19.5
    """
    ### BEGIN SOLUTION
    between = [np.linalg.norm(a - b) for a in A for b in B]
    if linkage == "single":
        return float(np.min(between))
    if linkage == "complete":
        return float(np.max(between))
    return float(np.mean(between))
    ### END SOLUTION


# %% check="cluster_distance" points=3
check("cluster_distance", cluster_distance)

# %% [markdown]
# **Try it.** This explorer runs *your* two functions, and marks the first step at which they part from the
# reference. (Run the cell again after changing either.)
#
# 1. Before each **Step**, guess from the points alone which pair will merge. The table has the answer boxed.
# 2. Change the **Linkage**. Why is the very first merge always the same?
#
# The menu has two more linkages, which you need not write. *Centroid* measures between the clusters' centroids, and
# *Ward* merges the pair that adds least to the inertia of lab 03.

# %% tags=["demo"]
widgets.ahc_explorer("a dozen points", closest_pair=closest_pair, cluster_distance=cluster_distance)

# %% [markdown]
# ## 3. The dendrogram
#
# The tree that the explorer draws is a **dendrogram**. Each point is a leaf, each merge is a bar, and the bar's
# **height** is the distance $d$ at which the merge happened. Here is the whole class, with single linkage:
#
# | Merge | Joins | Because of the marks | Height |
# |:-:|:--|:-:|:-:|
# | first | 1 and 2 | 10 and 7 | 3 |
# | second | 3 and 5 | 28 and 35 | 7 |
# | third | 4 and (3, 5) | 20 and 28 | 8 |
# | fourth | (1, 2) and (3, 4, 5) | 10 and 20 | 10 |

# %% tags=["demo"]
students = datasets.student_marks()
plots.dendrogram(ahc.fit(students).merges, names=students.labels, title="Five students, single linkage");

# %% [markdown]
# Only the heights mean anything. The tree can swivel at every bar, like a mobile over a cot, so two leaves that
# stand side by side need not be alike: look at how high you must climb to get from one to the other.
#
# ### Question: a tree by hand (1 mark)
#
# Another class has the marks 2, 6, 11, 19 and 21. At what heights do its four merges happen under **complete**
# linkage?

# %% question="complete_heights"
# Four numbers, in the order of the merges.
### BEGIN SOLUTION
complete_heights = [2, 4, 9, 19]
### END SOLUTION

# %% check="complete_heights" points=1
check("complete_heights", complete_heights)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `cluster_table` (no marks)
#
# The next marked exercise is the hardest in the lab, and the hard part is the bookkeeping. These two stepping stones do
# that for you, and once they pass, your later answers may call them.
#
# Keep the clusters as a list of lists of row numbers. `[[0, 1], [2], [3]]` is three clusters, and the points of the
# first are `X[[0, 1]]`. First, make their table of distances, with your `cluster_distance`.


# %% extra="cluster_table"
def cluster_table(X: np.ndarray, clusters: list[list[int]], linkage: str) -> np.ndarray:
    """Return the (m, m) table whose entry [i, j] is the distance between clusters[i] and clusters[j].

    Each of the m clusters is a list of row numbers of X.
    No merge looks at the diagonal, so put 0 there, or anything.

    >>> cluster_table(np.array([[10], [7], [28]]), [[0, 1], [2]], "single")
    array([[ 0., 18.],
           [18.,  0.]])
    """
    ### BEGIN SOLUTION
    table = np.zeros((len(clusters), len(clusters)))
    for i, these in enumerate(clusters):
        for j, those in enumerate(clusters):
            if i != j:
                table[i, j] = cluster_distance(X[these], X[those], linkage)
    return table
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("cluster_table", cluster_table)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `merge_two` (no marks)
#
# Your `closest_pair` finds two places, `i` and `j`, in that table. Now join those clusters. These are plain lists, so
# `+` puts two of them end to end. With both stones, a merge is four lines: table, pair, note the height, join.


# %% extra="merge_two"
def merge_two(clusters: list[list[int]], i: int, j: int) -> list[list[int]]:
    """Return a new list, in which clusters[i] and clusters[j] have become one. Any order will do.

    i and j differ, and either may be the larger. Leave `clusters`, and the lists in it, alone.

    >>> merge_two([[0, 1], [2], [3], [4]], 1, 3)
    [[0, 1], [3], [2, 4]]
    """
    ### BEGIN SOLUTION
    merged = []
    for place, rows in enumerate(clusters):
        if place != i and place != j:
            merged.append(rows)
    merged.append(clusters[i] + clusters[j])
    return merged
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("merge_two", merge_two)

# %% [markdown]
# ### Exercise: `merge_heights` (4 marks)
#
# One way to keep track is a list of clusters, each a list of row numbers. For the five students it starts as
# `[[0], [1], [2], [3], [4]]` and next becomes `[[0, 1], [2], [3], [4]]`. (`[[row] for row in range(n)]` makes that start.)
# Then `X[[0, 1]]` gives that first cluster's points, ready for your `cluster_distance`. It is fine to work out the whole table afresh after each merge.
#
# Build on the stepping stones, or straight on `closest_pair` and `cluster_distance`. If either of those last two is
# still wrong, the check puts a correct one in its place. A stepping stone has to be right before you use it.


# %% answer="merge_heights"
def merge_heights(X: np.ndarray, linkage: str) -> np.ndarray:
    """Merge the closest pair of clusters until one is left, and return the n - 1 distances in order.

    X is (n, d), and each row starts as a cluster of its own. Rows may be equal, and then merge at 0.
    A single row has no merges. linkage is "single", "complete" or "average". Break ties as you like.

    >>> merge_heights(np.array([[10], [7], [28], [20], [35]]), "single")
    array([ 3.,  7.,  8., 10.])
    """
    ### BEGIN SOLUTION
    clusters = [[row] for row in range(len(X))]
    heights = []
    while len(clusters) > 1:
        D = np.array([[cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters])
        i, j = closest_pair(D)
        heights.append(D[i, j])
        clusters[i] = clusters[i] + clusters[j]
        del clusters[j]
    return np.array(heights)
    ### END SOLUTION


# %% check="merge_heights" points=4
check("merge_heights", merge_heights)

# %% [markdown]
# ## 4. Cutting the tree
#
# To get groups, draw a line across the dendrogram at the **threshold**. The merges below the line happen and the
# rest do not, so each branch that the line crosses is one cluster. Cut the five students at 7.5 and you get three:
# (1, 2), (3, 5) and 4 alone. The test is $d < \text{threshold}$, so a merge exactly *on* the line does not happen.
#
# Where should you cut? If you are lucky, the tree has a tall stretch with no merges in it. The clusters below that
# gap are tight, and a long way from each other.
#
# **Try it.** How many clusters does this tree suggest? Drag the cut into the tallest gap, and see whether the points
# agree. Then drag it lower: do the new clusters ever straddle the old ones?

# %% tags=["demo"]
widgets.ahc_explorer("blobs", "average", threshold=2)

# %% [markdown]
# ### Question: counting the clusters (1 mark)
#
# The full tree of eight points has merges at the heights 1, 2, 2, 5, 6, 9 and 14. How many clusters does a threshold
# of 5 leave?

# %% question="clusters_left"
# One number.
### BEGIN SOLUTION
clusters_left = 5
### END SOLUTION

# %% check="clusters_left" points=1
check("clusters_left", clusters_left)

# %% [markdown] tags=["optional"]
# ### Stepping stone: `labels_from` (no marks)
#
# The next exercise ends with a list of clusters, but must return a label for each row. This turns one into the other.


# %% extra="labels_from"
def labels_from(clusters: list[list[int]]) -> np.ndarray:
    """Return an (n,) array of integers: for each row number, the place of its cluster in the list.

    Each of the row numbers from 0 to n - 1 is in exactly one cluster.

    >>> labels_from([[0, 1], [2, 4], [3]])
    array([0, 0, 1, 2, 1])
    """
    ### BEGIN SOLUTION
    places = np.zeros(sum(len(rows) for rows in clusters), dtype=int)
    for place, rows in enumerate(clusters):
        places[rows] = place
    return places
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("labels_from", labels_from)

# %% [markdown]
# ### Exercise: `threshold_clusters` (3 marks)
#
# This is the algorithm at the top of the lab, and most of it is the loop that you have just written. Keep that
# loop's own test, for a single cluster has no closest pair. The threshold is a *second* reason to stop.


# %% answer="threshold_clusters"
def threshold_clusters(X: np.ndarray, threshold: float, linkage: str) -> np.ndarray:
    """Merge the closest pair of clusters while their distance is below threshold,
    and return (n,) labels.

    X is (n, d), with one or more rows. linkage is "single", "complete" or "average". A pair exactly
    threshold apart does not merge, and merging also stops when one cluster is left. Rows share a label
    if they are in the same cluster; number the clusters, and break ties, as you like.

    >>> threshold_clusters(np.array([[10], [7], [28], [20], [35]]), 8, "single")
    array([0, 0, 1, 2, 1])
    """
    ### BEGIN SOLUTION
    clusters = [[row] for row in range(len(X))]
    while len(clusters) > 1:
        D = np.array([[cluster_distance(X[a], X[b], linkage) for b in clusters] for a in clusters])
        i, j = closest_pair(D)
        if D[i, j] >= threshold:
            break
        clusters[i] = clusters[i] + clusters[j]
        del clusters[j]
    labels = np.zeros(len(X), dtype=int)
    for label, rows in enumerate(clusters):
        labels[rows] = label
    return labels
    ### END SOLUTION


# %% check="threshold_clusters" points=3
check("threshold_clusters", threshold_clusters)

# %% [markdown]
# ## 5. Project: groups and leagues
#
# The teacher settles on two teaching groups. We cut each linkage's tree halfway between your last two merge heights.
#
# **Predict.** Student 4, with 20 marks, is in the middle. Will all three linkages put them in the same group?

# %% tags=["demo"]
if ready(merge_heights=merge_heights):
    for linkage, panel in zip(["single", "complete", "average"], plots.row(3), strict=True):
        heights = merge_heights(students.X, linkage)
        print(f"{linkage:>8}: merges at", ", ".join(f"{height:.4g}" for height in heights))
        tree, cut = ahc.fit(students, linkage), np.mean(heights[-2:])
        plots.dendrogram(tree.merges, names=students.labels, threshold=cut, title=linkage, ax=panel)

# %% [markdown]
# Under average linkage it is a dead heat: student 4 is 11.5 from both (1, 2) and (3, 5), and joins whichever pair
# the program happens to meet first.
#
# ### Written answer: where does student 4 belong? (2 marks)
#
# Single and complete linkage put student 4 in different groups. Explain why, quoting the distances that each one
# compares. Then say which linkage you would advise the teacher to use, and give a reason to do with teaching a group.

# %% [markdown] written="student_four" points=2
# **Model answer.** Single linkage looks at the nearest member of each pair: student 4 is 8 from (3, 5) and 10 from
# (1, 2), so joins the upper group. Complete linkage looks at the farthest: 15 from (3, 5) and 13 from (1, 2), so they
# join the lower group. I would use complete linkage, because one lesson has to suit everybody in a group, and it is the
# linkage that keeps the gap between the strongest and the weakest small.
#
# **Marking guide.** One mark for both comparisons: 8 against 10, and 13 against 15. One mark for a choice whose
# reason follows from how that linkage works. Accept single linkage with a reason such as "everybody has a partner
# close to their own level".

# %% [markdown]
# A threshold is in the data's own units, so it can be easier to choose than $k$. Suppose that 14 big cities
# in the UK are forming football leagues, and every away match must be less than 250 km off, as the crow flies.
# Complete linkage promises exactly that, and the number of leagues comes out by itself.

# %% tags=["demo"]
longest_trip = 250  # kilometres: try your own

towns = datasets.towns().select("east_km", "north_km")
places, cities = towns.X[:14], towns.labels[:14]
if ready(threshold_clusters=threshold_clusters):
    league_of = np.array(threshold_clusters(places, longest_trip, "complete"))
    for league in np.unique(league_of):
        print(", ".join(cities[league_of == league]))
    tree = ahc.fit(places, "complete")
    plots.dendrogram(
        tree.merges, names=cities, threshold=longest_trip, title="Leagues, with d in kilometres"
    )

# %% [markdown] tags=["optional"]
# ### Your decision: `widest_gap_cut` (no marks)
#
# What if nobody hands you a limit? Let the tree speak for itself: find its tallest stretch with no merges, and cut
# through the middle of that.


# %% extra="widest_gap_cut"
def widest_gap_cut(heights: np.ndarray) -> float:
    """Return the threshold halfway across the widest gap between one merge height and the next.

    heights holds two or more, in rising order. No two gaps are equal.

    >>> widest_gap_cut(np.array([1, 2, 8, 9]))
    5.0
    """
    ### BEGIN SOLUTION
    gaps = heights[1:] - heights[:-1]
    widest = np.argmax(gaps)
    return float(heights[widest] + gaps[widest] / 2)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("widest_gap_cut", widest_gap_cut)

# %% tags=["demo", "optional"]
if ready(widest_gap_cut=widest_gap_cut):
    tree = ahc.fit(places, "complete")
    my_cut = widest_gap_cut(tree.heights)
    plots.dendrogram(tree.merges, names=cities, threshold=my_cut, title=f"Your cut, at {my_cut:.0f} km")
    how_many = len(set(tree.cut(threshold=my_cut)))
    print("Leagues:", how_many, "  Would the teams prefer these, or those above?")

# %% [markdown]
# ## 6. Shapes that k-means misses
#
# In lab 03, k-means could not tell one ring from another, because the border between two centroids is straight.
# Single linkage has no centroids. It needs only a path of short steps from each point to the next.

# %% tags=["demo"]
for shape in [datasets.rings(), datasets.moons()]:
    left, right = plots.row(2)
    plots.clusters(shape, kmeans.fit(shape, 2, seed=0).labels, title="k-means", ax=left)
    plots.clusters(shape, ahc.fit(shape, "single").cut(k=2), title="Single linkage", ax=right)

# %% [markdown]
# ## 7. Where it fails
#
# ### Question: a trail of points (1 mark)
#
# Two round groups are joined by a thin trail of closely spaced points. One stray point lies off by itself, though
# nearer to one group than the groups are to each other. You cut the **single** linkage tree into two clusters. What
# are they?
#
# - **A.** The two groups, with half of the trail each.
# - **B.** The trail, and everything else.
# - **C.** The stray point, and everything else.
# - **D.** It depends on the random start.

# %% question="trail_of_points"
# One letter, in quotes.
### BEGIN SOLUTION
trail_of_points = "C"
### END SOLUTION

# %% check="trail_of_points" points=1
check("trail_of_points", trail_of_points)

# %% tags=["demo"]
trail = np.column_stack([np.linspace(0, 10, 21), np.zeros(21)])
group = datasets.blobs(40, k=1, spread=0.7).X
joined = np.vstack([group, trail, [10, 0] - group, [[1, 4.5]]])
for linkage, panel in zip(["single", "complete"], plots.row(2), strict=True):
    two_clusters = ahc.fit(joined, linkage).cut(k=2)
    plots.clusters(joined, two_clusters, title=f"Two clusters, {linkage} linkage", ax=panel)

# %% [markdown]
# What you see on the left is called **chaining**, and it is the same habit that found the rings. It happens
# in real data too. The penguins of lab 02 come in species of 151, 123 and 68 birds. Here they are in three clusters,
# whose members `np.bincount` counts:

# %% tags=["demo"]
penguins = distances.standardise(datasets.penguins().X)
for linkage in ["single", "complete", "average", "ward"]:
    print(f"{linkage:>8}: clusters of", np.bincount(ahc.fit(penguins, linkage).cut(k=3)))

# %% [markdown]
# Single linkage runs two species together (151 + 68 = 219), all but one odd bird that gets a cluster to itself.
# Average linkage does much the same. No linkage is best for everything: go back to an explorer, choose *rings* and complete
# linkage, and drag the cut up until two clusters are left. And AHC never undoes a merge, so an early mistake stays in every cluster above it.
#
# ## 8. The cost
#
# For $N$ points, a round of k-means works out $N \times k$ distances. AHC as you wrote it works out $N \times N$
# before its first merge, and again for every merge after that. Libraries save most of the repeats by updating one
# row of the table, but they still compare every pair of points.
#
# | $N$ | A round of k-means, $k = 10$ | AHC's first table | That table, at 8 bytes a number |
# |--:|--:|--:|--:|
# | 100 | 1,000 | 10,000 | 80 kB |
# | 10,000 | 100,000 | 100,000,000 | 800 MB |
# | 1,000,000 | 10,000,000 | 1,000,000,000,000 | 8 TB |
#
# In return, one run of AHC gives the clusters for *every* $k$, and shows how they nest.
#
# ### Written answer: the right tool (2 marks)
#
# A biologist has measured 60 kinds of beetle, and wants to see which resemble which. A supermarket wants to sort
# 2 million customers into five groups, one for each of five leaflets. Advise each of them whether to use k-means or
# AHC, and say why.

# %% [markdown] written="right_tool" points=2
# **Model answer.** The biologist should use AHC. She does not know how many groups there are, the dendrogram shows
# groups within groups, and a 60 × 60 table costs nothing. The supermarket should use k-means. It already knows that
# $k = 5$, and a round needs 10 million distances, whereas AHC's table would have $4 \times 10^{12}$ entries.
#
# **Marking guide.** One mark for AHC for the biologist, because of the hierarchy or the unknown $k$. One mark for
# k-means for the supermarket, with the cost of $N \times N$ against $N \times k$. A choice with no reason earns nothing.

# %% [markdown]
# ## Summary
#
# - AHC starts with every point alone, and keeps **merging the closest pair** of clusters.
# - The **linkage** says what "closest" means. Single follows shapes, and chains; complete keeps clusters compact.
# - The **dendrogram** records every merge at its height. A cut turns it into clusters, and a tall gap suggests where.
# - It needs no $k$ and no random start, but it compares all $N \times N$ pairs, so k-means is quicker on large data.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Challenge: `merged_row` (no marks)
#
# Here is how the libraries save time. When $A$ and $B$ merge, their new distance to any other cluster $C$ can be worked
# out from the two old entries in the table, without looking at a single point. Find the rule for each linkage.


# %% extra="merged_row"
def merged_row(D: np.ndarray, sizes: np.ndarray, i: int, j: int, linkage: str) -> np.ndarray:
    """Return the (m - 2,) distances from the union of clusters i and j to the others, in their order.

    D is the (m, m) table before the merge, under this linkage: "single", "complete" or "average".
    sizes is (m,): how many points each cluster has.

    >>> merged_row(np.array([[0, 2, 6], [2, 0, 10], [6, 10, 0]]), np.array([3, 1, 2]), 0, 1, "average")
    array([7.])
    """
    ### BEGIN SOLUTION
    others = [place for place in range(len(D)) if place not in (i, j)]
    from_i, from_j = D[i, others], D[j, others]
    if linkage == "single":
        return np.minimum(from_i, from_j)
    if linkage == "complete":
        return np.maximum(from_i, from_j)
    return (sizes[i] * from_i + sizes[j] * from_j) / (sizes[i] + sizes[j])
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("merged_row", merged_row)

# %% [markdown] tags=["optional"]
# **Predict.** On 25 points, how much quicker will it be to update the table than to work it out afresh?

# %% tags=["demo", "optional"]
from time import perf_counter

if ready(merge_heights=merge_heights, merged_row=merged_row):
    racetrack = datasets.blobs(25).X
    began = perf_counter()
    afresh = merge_heights(racetrack, "average")
    halfway = perf_counter()

    shrinking, counts, by_updating = distances.pairwise_distances(racetrack), np.ones(25), []
    while len(shrinking) > 2:
        pair = list(ahc.closest_pair(shrinking))
        by_updating.append(shrinking[pair[0], pair[1]])
        new_row = np.append(merged_row(shrinking, counts, *pair, "average"), 0)
        shrinking = np.pad(np.delete(np.delete(shrinking, pair, 0), pair, 1), (0, 1))
        shrinking[-1] = shrinking[:, -1] = new_row
        counts = np.append(np.delete(counts, pair), counts[pair].sum())
    print(f"Afresh: {halfway - began:.3f} s. By updating: {perf_counter() - halfway:.3f} s.")
    print("The same heights:", np.allclose(afresh, [*by_updating, shrinking[0, 1]]))

# %% [markdown] tags=["optional"]
# ### The same job in SciPy
#
# `hierarchy.linkage` returns a row for each merge: the two clusters, the height and the new size. `fcluster` cuts the
# tree, and `hierarchy.dendrogram` draws it. Unlike ours, its cut also merges a pair that is exactly on the line.

# %% tags=["demo", "optional", "library"]
from scipy.cluster import hierarchy

big_cities = datasets.towns().select("east_km", "north_km").X[:14]
merges = hierarchy.linkage(big_cities, method="complete")
their_labels = hierarchy.fcluster(merges, t=250, criterion="distance")
print("SciPy:", merges[-4:, 2].round(1), their_labels)

if ready(merge_heights=merge_heights, threshold_clusters=threshold_clusters):
    your_heights = merge_heights(big_cities, "complete")
    your_labels = np.array(threshold_clusters(big_cities, 250, "complete"))
    print("Yours:", np.round(your_heights[-4:], 1), your_labels)
    # The clusters' numbers mean nothing, so ask whether the same pairs of cities are together.
    same_groups = np.array_equal(
        your_labels[:, np.newaxis] == your_labels, their_labels[:, np.newaxis] == their_labels
    )
    print("They agree:", same_groups and np.allclose(your_heights, merges[:, 2]))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(5)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(5)
# challenge

# %% [markdown]
# Next: in [lab 06](06_self_organisation.ipynb), order appears with nobody in charge.

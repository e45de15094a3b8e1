# %% [markdown]
# # Lab 03 · k-means
#
# **You make T-shirts, and can afford only three sizes. Given the heights and weights of 5,175 people, which three
# should you make?**
#
# By the end of this lab you will be able to:
#
# - run k-means by hand, and write it from scratch;
# - say what it minimises, and why it always stops;
# - turn its centroids into a decision about the real world;
# - weigh up its strengths and weaknesses.
#
# *60 to 135 minutes, 20 marks. Builds on distances and scaling from [lab 02](02_similarity.ipynb).*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | The steps and the loop | 1–4 | 75 min | 25 min |
# | What it minimises, and the project | 5–6 | 45 min | 25 min |
# | A variant, and where it fails | 7–8 | 15 min | 10 min |
# | **The core, with all the marks** | | **135 min** | **60 min** |
# | The stretch, if you want more | Going further | 50 min | 25 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, datasets, distances, hint, kmeans, plots, progress, ready, widgets

# %% [markdown]
# **k-means** splits $N$ points into $k$ clusters, where $k < N$ is up to you. One point stands for each cluster:
# its **centroid**, or *prototype*, much as "medium" stands for a whole crowd of customers.
#
# **Try it.** Before any formulas, press **Step** a few times. Two different things take turns to happen. Can you
# put each of them into one sentence?

# %% tags=["demo"]
widgets.kmeans_explorer("blobs", start="random")

# %% [markdown]
# (The **inertia** on the right scores the clusters, and lower is better. Section 5 explains it.) You have just seen the
# whole algorithm:
#
# ```text
# choose k starting centroids
# repeat until no centroid moves:
#     assign each point to its nearest centroid
#     move each centroid to the mean of its points
# ```
#
# We will build it a line at a time, with these six points and two starting centroids to keep us honest.

# %% tags=["demo"]
six_points = np.array([[1, 2], [2, 1], [3, 3], [6, 5], [7, 7], [8, 6]])
first_guess = np.array([[1, 1], [4, 3]])
plots.clusters(six_points, centroids=first_guess, title="Six points and two starting centroids");

# %% [markdown]
# ## 1. The centroid
#
# The centroid of $n$ points $p_0, \dots, p_{n-1}$ is their balancing point. To find it, take the mean of each
# feature $j$ separately:
#
# $$C_j = \frac{1}{n}\sum_{i=0}^{n-1} (\text{feature } j \text{ of } p_i).$$
#
# For $(1, 2)$, $(2, 1)$ and $(3, 3)$ that is $\big(\tfrac{1+2+3}{3}, \tfrac{2+1+3}{3}\big) = (2, 2)$, which is not
# itself one of the points.
#
# > The lecture notes run this sum from 0 to $n$. There are only $n$ points, so it ends at $n - 1$.
#
# ### Exercise: `centroid` (2 marks)
#
# As always, the arrays may hold integers, and your function must leave its arguments as it found them.


# %% answer="centroid"
def centroid(points: np.ndarray) -> np.ndarray:
    """Return the (d,) centroid of an (n, d) array of one or more points.

    >>> centroid(np.array([[0, 1], [2, 1], [4, 7], [0, 1]]))
    array([1.5, 2.5])
    """
    ### BEGIN SOLUTION
    return points.mean(axis=0)
    ### END SOLUTION


# %% check="centroid" points=2
check("centroid", centroid)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name in the next line, remove its # and run the cell.
# hint("centroid")

# %% [markdown]
# ## 2. Assign
#
# Call the centroids $m_0, \dots, m_{k-1}$. A point $x$ joins the cluster whose centroid is nearest:
#
# $$\text{label of } x = \operatorname*{arg\,min}_j \; \lVert x - m_j \rVert.$$
#
# The *min* would be the smallest distance. The *arg min* is the index $j$ at which it occurs, and that is what we
# want. Squared distances have the same winner, and save us the roots:
#
# | Point | (1, 2) | (2, 1) | (3, 3) | (6, 5) | (7, 7) | (8, 6) |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|
# | Squared distance to $m_0 = (1, 1)$ | **1** | **1** | 8 | 41 | 72 | 74 |
# | Squared distance to $m_1 = (4, 3)$ | 10 | 8 | **1** | **8** | **25** | **25** |
# | Label | 0 | 0 | 1 | 1 | 1 | 1 |
#
# ### Question: the nearest centroid (1 mark)
#
# The centroids are $m_0 = (0, 0)$, $m_1 = (5, 2)$ and $m_2 = (1, 6)$. What labels do the points $(3, 0)$, $(2, 4)$,
# $(1, 2)$ and $(4, 5)$ get? If there is a tie, take the lowest index here, so that we all agree.

# %% question="nearest_by_hand"
# Four labels in order, like [0, 0, 0, 0].
### BEGIN SOLUTION
nearest_by_hand = [1, 2, 0, 1]
### END SOLUTION

# %% check="nearest_by_hand" points=1
check("nearest_by_hand", nearest_by_hand)

# %% [markdown]
# ### Exercise: `assign` (3 marks)
#
# You may use `distances.squared_distance(x, y)` from lab 02, on two single points. `np.argmin` gives the index of the smallest value.


# %% answer="assign"
def assign(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array of integers: for each row of X, the index of its nearest centroid.

    X is (n, d) and centroids is (k, d). Distance is Euclidean.
    If several centroids are equally near, any of them will do.

    >>> assign(np.array([[1, 2], [3, 3], [8, 6]]), np.array([[1, 1], [4, 3]]))
    array([0, 1, 1])
    """
    ### BEGIN SOLUTION
    squared = np.zeros((len(X), len(centroids)))
    for j, m in enumerate(centroids):
        squared[:, j] = np.sum((X - m) ** 2, axis=1)
    return np.argmin(squared, axis=1)
    ### END SOLUTION


# %% check="assign" points=3
check("assign", assign)

# %% [markdown]
# ## 3. Move
#
# Now each centroid moves to the middle of the points that chose it. In our example $m_0$ goes to the mean of the
# first two points, $(1.5, 1.5)$, and $m_1$ to the mean of the other four, $(6, 5.25)$.
#
# What if no point chose it? There is no mean of nothing, so our rule is that **an empty cluster keeps its
# centroid**. It may yet win some points in a later round.
#
# ### Question: the first move (1 mark)
#
# Five points lie on a line, at 1, 3, 5, 12 and 16. The centroids start at $m_0 = 1$ and $m_1 = 6$. Where are they
# after one assign and one move?

# %% question="first_move"
# Two numbers, like [m0, m1].
### BEGIN SOLUTION
first_move = [2, 11]
### END SOLUTION

# %% check="first_move" points=1
check("first_move", first_move)

# %% [markdown]
# ### Exercise: `update_centroids` (3 marks)
#
# `X[labels == 0]` picks out the rows of cluster 0, and if the `len` of that is 0, the cluster is empty.
# Beware that an array of integers silently drops any fractions
# that you store in it: `centroids.astype(float)` makes a copy that keeps them.


# %% answer="update_centroids"
def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return a new (k, d) array whose row j is the mean of the rows of X that are labelled j.

    X is (n, d), labels is (n,) and centroids is (k, d). Use the labels as given, nearest or not.
    A cluster with no points keeps its old centroid. Leave `centroids` itself alone.

    >>> update_centroids(np.array([[1, 2], [2, 1]]), np.array([0, 0]), np.array([[1, 1], [4, 3]]))
    array([[1.5, 1.5],
           [4. , 3. ]])
    """
    ### BEGIN SOLUTION
    moved = centroids.astype(float)
    for j in range(len(centroids)):
        members = X[labels == j]
        if len(members) > 0:
            moved[j] = centroid(members)
    return moved
    ### END SOLUTION


# %% check="update_centroids" points=3
check("update_centroids", update_centroids)

# %% [markdown]
# **Try it.** This explorer runs *your* two functions, and marks the first step at which they part from the
# reference. (Run the cell again after changing either.)
#
# 1. Drag all the centroids into one blob. Will they find their way out? Guess, then press **Play**.
# 2. Watch the borders between the regions. Are they ever curved?

# %% tags=["demo"]
widgets.kmeans_explorer("blobs", assign=assign, update_centroids=update_centroids)

# %% [markdown]
# ## 4. The loop
#
# Moving the centroids changes who is nearest, so we go round again. One assign and one move make a **round**:
#
# | Round | Labels | $m_0$ moves to | $m_1$ moves to |
# |:-:|:-:|:-:|:-:|
# | 1 | 0 0 1 1 1 1 | (1.5, 1.5) | (6, 5.25) |
# | 2 | 0 0 **0** 1 1 1 | (2, 2) | (7, 6) |
# | 3 | 0 0 0 1 1 1 | (2, 2) | (7, 6) |
#
# Round 3 moves nothing, so no later round would either: k-means has **converged**. This loop is known as
# *Lloyd's algorithm*.
#
# ### Exercise: `lloyd` (4 marks)
#
# Call your `assign` and `update_centroids`. If either is still wrong, the check puts a correct one in its place.
# `np.array_equal(a, b)` says whether two whole arrays are the same.


# %% answer="lloyd"
def lloyd(X: np.ndarray, centroids: np.ndarray, max_iter: int) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from the given (k, d) centroids, and return (centroids, labels).

    A round is one assign and then one move. Stop when a round moves no centroid, or after max_iter
    rounds (1 or more). An empty cluster keeps its centroid. Leave the arguments alone.
    The (n,) labels must give each row's nearest among the centroids that you return, even when you run
    out of rounds, so assign once more before you return.

    >>> lloyd(np.array([[0], [4], [10], [16]]), np.array([[0], [5]]), 1)
    (array([[ 0.], [10.]]), array([0, 0, 1, 1]))
    """
    ### BEGIN SOLUTION
    for _ in range(max_iter):
        labels = assign(X, centroids)
        moved = update_centroids(X, labels, centroids)
        if np.array_equal(moved, centroids):
            break
        centroids = moved
    return centroids, assign(X, centroids)
    ### END SOLUTION


# %% check="lloyd" points=4
check("lloyd", lloyd)

# %% tags=["demo"]
if ready(lloyd=lloyd):
    for rounds, panel in zip([1, 2], plots.row(2), strict=True):
        six_centroids, six_labels = lloyd(six_points, first_guess, rounds)
        title = f"After round {rounds}, reassigned"
        plots.clusters(six_points, six_labels, six_centroids, title=title, ax=panel)

# %% [markdown]
# ## 5. What k-means minimises
#
# Write $C_i$ for the centroid that point $x_i$ is assigned to: if its label is 2, then $C_i = m_2$. (We follow
# the lectures in reusing the letter. In section 1, $C_j$ was one coordinate of a centroid.) k-means looks for the centroids and labels that make the
# **inertia**, or *distortion*, as small as it can:
#
# $$\sum_{i=1}^{N} \lVert x_i - C_i \rVert^2.$$
#
# Our six points end with an inertia of $1 + 1 + 2 + 2 + 1 + 1 = 8$. Two facts connect this sum to the loop: a
# point's term is smallest when it takes the nearest centroid, and a cluster's terms add up to least when its
# centroid is at the mean.
#
# > The notes call this the "average distance". It is really a *sum* of *squared* distances, so one far-off point
# > counts for a great deal.
#
# ### Question: the final inertia (1 mark)
#
# Go back to the points 1, 3, 5, 12 and 16, with the centroids starting at 1 and 6. Carry on until nothing moves.
# What is the inertia then?

# %% question="final_inertia"
# One number.
### BEGIN SOLUTION
final_inertia = 16
### END SOLUTION

# %% check="final_inertia" points=1
check("final_inertia", final_inertia)

# %% [markdown]
# ### Written answer: why it stops (2 marks)
#
# Step through a run in either explorer above, watching the inertia. In three or four sentences, explain why
# k-means cannot go on changing its clusters for ever. (You may ignore ties.)

# %% [markdown] written="why_it_stops" points=2
# **Model answer.** Assigning cannot raise the inertia, because a point only changes cluster to get a nearer
# centroid. Moving cannot raise it either, because the mean minimises a cluster's sum of squared distances. So the
# inertia falls whenever the clusters change, and no earlier clustering can come back. There are only finitely many
# ways to share $N$ points among $k$ clusters, so the changes must come to an end.
#
# **Marking guide.** One mark for why neither step can raise the inertia. One mark for the finite number of
# clusterings, none of which can recur. "It cannot fall below 0" is not enough for the second mark.

# %% [markdown]
# ## 6. Project: three sizes of T-shirt
#
# These are real measurements of adults in the United States, from the NHANES health survey. Centimetres and
# kilograms cannot be compared, so we standardise as in lab 02, run your `lloyd` from a guess at small, medium and large, and then turn the centroids
# back into units that a tailor could use. (With plain loops this takes a little while, and far longer if your `lloyd` does
# not stop once it has converged.)
#
# **Predict.** Will the three sizes lie along a straight line, each taller and heavier than the last by about the
# same amount?

# %% tags=["demo"]
people = datasets.body_measurements().select("height_cm", "weight_kg")
average, spread = people.X.mean(axis=0), people.X.std(axis=0)
guessed_sizes = np.array([[160, 60], [170, 80], [180, 100]])

if ready(lloyd=lloyd):
    scaled_guess = (guessed_sizes - average) / spread
    scaled_sizes, size_of = lloyd(distances.standardise(people.X), scaled_guess, 100)
    sizes = scaled_sizes * spread + average
    for number, (cm, kg) in enumerate(sizes):
        wearers = np.sum(np.array(size_of) == number)
        print(f"Size {number}: {cm:.0f} cm and {kg:.0f} kg, for {wearers:,} people")
    plots.clusters(people, size_of, sizes, title="Three sizes of T-shirt").autoscale()

# %% [markdown]
# Not quite small, medium and large! Size 1 is mostly *taller* than size 0, and size 2 is mostly *heavier* than
# size 1. Notice too that there are no gaps in this crowd. k-means has not discovered three
# kinds of person: it has cut one cloud into three handy pieces.
#
# Everybody has a nearest size, but that does not mean that it fits. Suppose that a shirt suits anyone within 10 cm
# and 15 kg of its centroid. Who is left out?

# %% tags=["demo"]
allowance = [10, 15]  # centimetres and kilograms: try your own

if ready(lloyd=lloyd):
    fits_none = np.full(len(people), True)  # until we find them a size
    for size in sizes:
        close_enough = np.abs(people.X - size) <= allowance  # (n, 2): in height, and in weight
        suited = np.all(close_enough, axis=1)  # (n,): True where both are
        fits_none[suited] = False
    print(f"{fits_none.sum():,} people fit none of the sizes: that is {fits_none.mean():.0%}.")
    verdicts = np.where(fits_none, "fits none", "fits a size")
    plots.clusters(people, verdicts, sizes, title="Who is left out?").autoscale()

# %% [markdown] tags=["optional"]
# ### Your decision: `best_new_size` (no marks)
#
# There is money for a fourth size, and the first three must stay. The designers have a list of options. Which one wins
# the most new customers? The cell above shows how to ask whom one size suits.


# %% extra="best_new_size"
def best_new_size(X: np.ndarray, sizes: np.ndarray, options: np.ndarray, allowance: np.ndarray) -> int:
    """Return the index of the option that fits the most people who fit none of the sizes.

    X is (n, d), sizes is (k, d) and options is (m, d). A shirt fits a person if, in every feature j,
    they differ by allowance[j] or less. If several options tie, return the first.

    >>> X = np.array([[1], [2], [3], [8], [9]])
    >>> best_new_size(X, np.array([[2]]), np.array([[2], [4], [8]]), np.array([1]))
    2
    """
    ### BEGIN SOLUTION
    left_out = X
    for size in sizes:
        left_out = left_out[np.any(np.abs(left_out - size) > allowance, axis=1)]
    gains = [np.all(np.abs(left_out - option) <= allowance, axis=1).sum() for option in options]
    return int(np.argmax(gains))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("best_new_size", best_new_size)

# %% tags=["demo", "optional"]
sizes_to_add = 1  # how many does it take before nine people in ten fit one?

if ready(lloyd=lloyd, best_new_size=best_new_size):
    designs = np.array([[cm, kg] for cm in range(150, 200, 10) for kg in range(45, 150, 10)])
    on_sale = sizes
    for _ in range(sizes_to_add):
        design = designs[best_new_size(people.X, on_sale, designs, np.array(allowance))]
        on_sale = np.vstack([on_sale, design])
        suited_by = [np.all(np.abs(people.X - size) <= allowance, axis=1) for size in on_sale]
        served = np.any(suited_by, axis=0)
        print(f"Add {design[0]} cm and {design[1]} kg, and {served.mean():.0%} of people have a shirt.")

# %% [markdown]
# ### Written answer: are these the best sizes? (2 marks)
#
# The factory's owner says, "The computer minimised something, so these sizes must be optimal." Give two different
# reasons to doubt that, using what you see in the pictures for at least one of them. (No pictures yet? Choose
# *t-shirts* from the **Data** menu of an explorer above.)

# %% [markdown] written="best_sizes" points=2
# **Model answer.** k-means minimised the squared distance to the nearest size, which is not the same as fitting the
# most people: 33% fit none, all round the edge of the cloud and between the sizes, and size 2 is pulled
# upwards by a few very heavy people. Also, the distance treats too big and too small alike, although a loose shirt
# can be worn and a tight one cannot.
#
# **Marking guide.** One mark for each distinct, explained reason, up to two; at most one mark if neither draws on
# the results. Also accept: chest or waist matter more than these features; the customers may differ from this
# sample; three was not chosen from the data; the run may have ended in a local minimum; the scaling was a choice.

# %% [markdown]
# ## 7. Point by point
#
# One figure in the lecture notes does things differently. After the first round it visits the points one at a time,
# and whenever one changes cluster, it recomputes both centroids *straight away*. To watch this, set **Method** to
# *point by point* in an explorer above.
#
# That is a different algorithm, and it can reach a different answer. Here are both on six numbers, starting from
# the first three:

# %% tags=["demo"]
numbers = [20, 25, 24, 6, 28, 5]
for method, called in [("lloyd", "All at once"), ("online", "Point by point")]:
    outcome = kmeans.fit(numbers, 3, centroids=numbers[:3], method=method)
    print(f"{called}: centroids {outcome.centroids.ravel()}, inertia {outcome.inertia:g}")

# %% [markdown]
# Point by point wins this time, by 13 to 14.5, but it does not always, and its answer depends on the order of the
# rows. It also shows something important: Lloyd's algorithm converged, and yet a better clustering existed.
#
# ## 8. Where it fails
#
# ### Question: two rings (1 mark)
#
# The data is two rings, one inside the other, and $k = 2$. What will k-means do? Decide first, then press **Play**
# in the explorer below, and try a **New start** or two.
#
# - **A.** Find the two rings, from almost any start.
# - **B.** Cut both rings in half with a straight line.
# - **C.** Find the two rings, but only from a lucky start.
# - **D.** Keep circling round the rings, and never converge.

# %% question="two_rings"
# One letter, in quotes.
### BEGIN SOLUTION
two_rings = "B"
### END SOLUTION

# %% check="two_rings" points=1
check("two_rings", two_rings)

# %% tags=["demo"]
widgets.kmeans_explorer("rings", k=2)

# %% [markdown]
# Now choose *local minimum* from the **Data** menu and play it: k-means stops, although a much better clustering
# exists. Can you rescue the result by dragging a single
# centroid? Then try *even spread*, which has no clusters at all. Does k-means notice?
#
# | Strengths | Weaknesses |
# |:--|:--|
# | **Fast**: a round needs $N \times k$ distances, not one for every pair of points | **You must choose $k$**, and the answer depends heavily on it (lab 04) |
# | **Quick to converge**, as a rule | It can stop at a **local minimum** (lab 04) |
# | **Simple**: you wrote it in a few lines | It is **hard**, meaning all or nothing: each point belongs wholly to one cluster, even on a border |
# | **Intuitive**: a centroid is a typical member | It is **flat**, with no clusters within clusters, and it expects round ones (lab 05) |
#
# ## Summary
#
# - k-means takes turns to **assign** each point to its nearest centroid and **move** each centroid to its mean.
# - Neither step can raise the inertia, $\sum \lVert x_i - C_i \rVert^2$.
# - It always stops, but not always at the best answer.
# - It cuts the data into $k$ pieces whether or not the data has $k$ groups, so look at the result.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Hard and soft clusters\*
#
# k-means is **hard**: a point a hair's breadth from a border belongs wholly to one side. In **soft** clustering, each
# centroid has a *claim* on the point, which fades with distance, and the point is shared out in proportion:
#
# $$\text{claim}_j = \exp\big(-\beta\,\lVert x - m_j \rVert^2\big), \qquad
# \text{share}_j = \frac{\text{claim}_j}{\text{all the claims on } x \text{, added up}}.$$
#
# The **stiffness** $\beta$ ("beta") says how fast claims fade. (The asterisk marks what goes beyond the lectures.)
#
# **Predict.** What are the shares of a point halfway between two centroids? And what does a huge $\beta$ do?

# %% tags=["demo", "optional"]
crowd = distances.standardise(people.X[:500])
two_sizes = kmeans.fit(crowd, 2, seed=0).centroids

for stiffness, panel in zip([0.3, 1, 20], plots.row(3), strict=True):
    claim_0 = np.exp(-stiffness * np.sum((crowd - two_sizes[0]) ** 2, axis=1))
    claim_1 = np.exp(-stiffness * np.sum((crowd - two_sizes[1]) ** 2, axis=1))
    share_1 = claim_1 / (claim_0 + claim_1)
    in_doubt = np.mean((share_1 > 0.1) & (share_1 < 0.9))
    dots = panel.scatter(
        *crowd.T, c=share_1, cmap="coolwarm", vmin=0, vmax=1, s=14, edgecolors="grey", linewidths=0.2
    )
    panel.scatter(*two_sizes.T, marker="P", color="black", s=90)
    panel.set(title=f"β = {stiffness}: {in_doubt:.0%} in doubt", xlabel="height", ylabel="weight")
panel.figure.colorbar(dots, label="share of size 1");

# %% [markdown] tags=["optional"]
# The pale points, with no share above 90%, are the customers who should try on both sizes. A hard label hides that
# doubt. As $\beta$ grows the pale band narrows to a line, so k-means is soft clustering with infinite stiffness.
#
# ### Challenge: `soft_round` (no marks)
#
# In **soft k-means**, each centroid moves to the mean of *all* the points, each weighted by the share that it gives to
# that centroid. Write one round, for any $k$. There is a trap: to a computer, $e^{-1000}$ is exactly 0.


# %% extra="soft_round"
def soft_round(X: np.ndarray, centroids: np.ndarray, beta: float) -> np.ndarray:
    """Return the (k, d) centroids after one round of soft k-means with stiffness beta.

    It must work even when a row of X is very far from every centroid. Each centroid has a row near it.

    >>> soft_round(np.array([[0], [2], [4]]), np.array([[0], [4]]), 0.1).round(2)
    array([[1.11],
           [2.89]])
    """
    ### BEGIN SOLUTION
    shares = np.zeros((len(X), len(centroids)))
    for i, x in enumerate(X):
        squared = np.sum((centroids - x) ** 2, axis=1)
        claims = np.exp(-beta * (squared - squared.min()))  # the same shares, but the largest claim is 1
        shares[i] = claims / claims.sum()
    return np.array([np.average(X, axis=0, weights=column) for column in shares.T])
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("soft_round", soft_round)

# %% [markdown] tags=["optional"]
# **Predict.** With a very low stiffness, every point shares itself almost equally. Where will the centroids go?

# %% tags=["demo", "optional"]
if ready(soft_round=soft_round):
    three_blobs = distances.standardise(datasets.blobs(120).X)
    for stiffness, panel in zip([0.2, 0.7, 10], plots.row(3), strict=True):
        soft_centroids = kmeans.starting_centroids(three_blobs, 3, seed=0)
        for _ in range(30):
            soft_centroids = np.array(soft_round(three_blobs, soft_centroids, stiffness))
        plots.clusters(three_blobs, centroids=soft_centroids, title=f"β = {stiffness}", ax=panel)

# %% [markdown] tags=["optional"]
# ### The same job in scikit-learn
#
# At work you would call `KMeans`, which chooses its own start unless it is given one. From the same start as your
# `lloyd`, it should reach the very same clusters. `model.predict` then assigns new customers.

# %% tags=["demo", "optional", "library"]
from sklearn.cluster import KMeans

bodies = distances.standardise(datasets.body_measurements().select("height_cm", "weight_kg").X[:1000])
model = KMeans(n_clusters=3, init=bodies[:3], n_init=1, tol=0).fit(bodies)
print("scikit-learn:", model.cluster_centers_.round(3).tolist())

if ready(lloyd=lloyd):
    your_centroids, your_labels = lloyd(bodies, bodies[:3], 300)
    print("Yours:       ", np.round(your_centroids, 3).tolist())
    same_centroids = np.allclose(your_centroids, model.cluster_centers_)
    print("They agree:", same_centroids and np.array_equal(your_labels, model.labels_))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(3)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(3)
# challenge

# %% [markdown]
# Next: [lab 04](04_choosing_k.ipynb) chooses $k$, and escapes from bad starts.

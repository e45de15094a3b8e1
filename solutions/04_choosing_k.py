# %% [markdown]
# # Lab 04 · Choosing k, and starting well
#
# **You may build eight emergency units to serve 865 towns across the UK. Where should they go? Would
# a second try give the same answer? And why eight?**
#
# By the end of this lab you will be able to:
#
# - score a clustering by its distortion, and choose $k$ from the elbow;
# - recognise a local minimum, and escape it by restarting or by starting better;
# - use k-means to place services on a map, and to compress a photo;
# - say when the elbow, or the distortion itself, should not be trusted.
#
# *75 to 165 minutes, 20 marks. Builds on k-means from [lab 03](03_kmeans.ipynb). An asterisk (\*) marks what goes
# beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | Distortion and the elbow | 1–2 | 30 min | 15 min |
# | Starting well | 3–4 | 55 min | 20 min |
# | Two projects | 5–6 | 65 min | 30 min |
# | Where it fails | 7 | 15 min | 10 min |
# | **The core, with all the marks** | | **165 min** | **75 min** |
# | The stretch, if you want more | Going further | 35 min | 15 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, datasets, distances, hint, kmeans, plots, progress, ready, widgets

# %% [markdown]
# There is no need to copy anything from earlier labs. Your answers here may call these ready-made versions:
#
# | Function | Returns |
# |:--|:--|
# | `distances.squared_distance(x, y)` | The squared distance between two points |
# | `kmeans.assign(X, centroids)` | The index of each row's nearest centroid |
# | `kmeans.lloyd(X, centroids, max_iter)` | `(centroids, labels)` after running k-means from that start |
#
# ## 1. Distortion
#
# To choose between clusterings we need a score, and k-means comes with one. With $C_i$ for the centroid that point
# $x_i$ is assigned to, the **distortion**, or **inertia**, is
#
# $$\text{Distortion} = \sum_{i=1}^{N} \lVert x_i - C_i \rVert^2.$$
#
# Take the lecture's five students, whose marks are 7, 10, 20, 28 and 35. These are the best that you can do with
# one, three and four clusters:
#
# | $k$ | Clusters | Centroids | Distortion |
# |:-:|:--|:--|:--|
# | 1 | {7, 10, 20, 28, 35} | 20 | 169 + 100 + 0 + 64 + 225 = **558** |
# | 3 | {7, 10} {20} {28, 35} | 8.5, 20, 31.5 | 2.25 + 2.25 + 0 + 12.25 + 12.25 = **29** |
# | 4 | {7, 10} {20} {28} {35} | 8.5, 20, 28, 35 | 2.25 + 2.25 + 0 + 0 + 0 = **4.5** |
#
# ### Question: the lowest score (1 mark)
#
# A colleague has 200 different points. They try every $k$ from 1 to 200, find the best clustering for each, and keep
# the one with the least distortion. Which $k$ do they end up with?
#
# - **A.** 1
# - **B.** The number of groups that the data really has
# - **C.** 200
# - **D.** It could be any, depending on the data

# %% question="least_distortion"
# One letter, in quotes.
### BEGIN SOLUTION
least_distortion = "C"
### END SOLUTION

# %% check="least_distortion" points=1
check("least_distortion", least_distortion)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name in the next line, remove its # and run the cell.
# hint("least_distortion")

# %% [markdown]
# ### Exercise: `inertia` (2 marks)
#
# As always, the arrays may hold integers, and your function must leave its arguments as it found them.


# %% answer="inertia"
def inertia(X: np.ndarray, centroids: np.ndarray, labels: np.ndarray) -> float:
    """Return the sum of the squared distances from each row of X to its own centroid,
    as a single number.

    X is (n, d), centroids is (k, d) and labels is (n,). Row i belongs to centroids[labels[i]],
    whether or not that is its nearest. Some centroids may have no rows.

    >>> inertia(np.array([[0, 0], [2, 4], [7, 1]]), np.array([[1, 2], [5, 1]]), np.array([0, 0, 1]))
    14.0
    """
    ### BEGIN SOLUTION
    return float(np.sum((X - centroids[labels]) ** 2))
    ### END SOLUTION


# %% check="inertia" points=2
check("inertia", inertia)

# %% [markdown]
# ## 2. The elbow
#
# The colleague in section 1 has a poor way of choosing $k$: once you have that question right, its check says why.
# The useful question is whether one more cluster brings a **substantial gain**. Plot distortion against $k$, and look
# for the **elbow**, where the steep fall gives way to a gentle slope.
#
# **Try it.** Start at $k = 1$, and press **Step** to add one cluster at a time.
#
# 1. What does each new centroid do *before* the elbow? What is left for it to do *after*?
# 2. Sketch the curve that you expect from data with no clusters. Then choose *even spread* from the **Data** menu.
#    Its curve bends too! How does it differ from a real elbow?

# %% tags=["demo"]
widgets.elbow_explorer("blobs", k=1)

# %% [markdown]
# ### Question: find the elbow (1 mark)
#
# Which $k$ do these distortions suggest?
#
# | $k$ | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
# | Distortion | 2000 | 1350 | 880 | 470 | 120 | 105 | 93 | 84 |

# %% question="elbow_by_hand"
# One number.
### BEGIN SOLUTION
elbow_by_hand = 5
### END SOLUTION

# %% check="elbow_by_hand" points=1
check("elbow_by_hand", elbow_by_hand)

# %% [markdown]
# Now let your `inertia` draw a curve. These 400 supermarket shoppers are **synthetic** (we made them up), and each
# has two features: visits a month, and pounds spent a visit. How many kinds of shopper does the curve suggest?

# %% tags=["demo"]
shoppers = datasets.shoppers()
scaled_shoppers = distances.standardise(shoppers.X)
ks = range(1, 9)
k_to_show = 2  # put your choice here, and run the cell again: the ring marks it

if ready(inertia=inertia):
    fits = {k: kmeans.fit(scaled_shoppers, k, seed=0) for k in ks}
    curve = [inertia(scaled_shoppers, fit.centroids, fit.labels) for fit in fits.values()]
    print("Gain from each extra cluster:", np.round(-np.diff(curve)))
    left, right = plots.row(2)
    plots.distortion(ks, curve, elbow=k_to_show, title="Shoppers, standardised", ax=left)
    plots.clusters(shoppers, fits[k_to_show].labels, title=f"k = {k_to_show}", ax=right).autoscale()

# %% [markdown]
# Three is a fair reading of the picture, but the fourth cluster still gains 80, and the fifth only 6. Set `k_to_show = 4`, and see if you can give each kind of
# shopper a name.
#
# ## 3. Local minima and restarts
#
# Even with the right $k$, things can go wrong. k-means only ever goes downhill, so it stops at the bottom of
# whichever valley it starts in. That is a **local minimum**: no assign or move improves it, and yet a better
# clustering exists elsewhere. The best of all is the **global minimum**.
#
# **Try it.**
#
# 1. Look at where the centroids start, and guess where they will end. Press **Play**, and note the final inertia.
# 2. Press **New start** and play again, several times. Could you pick out the good runs from their inertia alone?

# %% tags=["demo"]
widgets.kmeans_explorer("local minimum", start="random")

# %% [markdown]
# ### Question: stuck (1 mark)
#
# Run k-means by hand on the marks 7, 10, 20, 28 and 35, with three centroids that start at 10, 28 and 35. What is the
# distortion when it converges?

# %% question="stuck_by_hand"
# One number.
### BEGIN SOLUTION
stuck_by_hand = 36.5
### END SOLUTION

# %% check="stuck_by_hand" points=1
check("stuck_by_hand", stuck_by_hand)

# %% [markdown]
# There are ten ways to start from three of those five marks, and they end in four different places. Only five of
# the ten reach the global minimum, 29, and the worst end at 112.67. (Even $k = 2$ has two endings, which happen to
# tie: the 20 can settle with either pair.)
#
# The simplest cure is to **restart**: run k-means from several random starts, and keep the run with the least
# distortion. If one start fails 5 times in 10, then ten starts all fail only $0.5^{10}$ of the time, or about once
# in 1,000. That makes a poor answer unlikely, but never impossible.
#
# ### Exercise: `best_of_restarts` (3 marks)
#
# Use `kmeans.lloyd` and your own `inertia`. `starts` is a stack of tables, and `for start in starts` gives one
# table at a time. If you keep track of the least inertia so far, start it at `np.inf`, infinity, which any run
# beats. (Do not call a variable `inertia`, or it will hide your function.)


# %% answer="best_of_restarts"
def best_of_restarts(X: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run k-means from each start, and return (centroids, labels) of the run
    that ends with least inertia.

    X is (n, d). starts is (r, k, d): r different starts, each a (k, d) array of centroids.
    Let every run converge: a max_iter of 300 is plenty. If runs tie, any of the best will do.

    >>> marks = np.array([[7], [10], [20], [28], [35]])
    >>> best_of_restarts(marks, np.array([[[7], [10], [20]], [[7], [20], [35]]]))
    (array([[ 8.5], [20. ], [31.5]]), array([0, 0, 1, 2, 2]))
    """
    ### BEGIN SOLUTION
    best_run, least = None, np.inf
    for start in starts:
        centroids, labels = kmeans.lloyd(X, start, 300)
        score = inertia(X, centroids, labels)
        if score < least:
            best_run, least = (centroids, labels), score
    return best_run
    ### END SOLUTION


# %% check="best_of_restarts" points=3
check("best_of_restarts", best_of_restarts)

# %% [markdown]
# ## 4. A better start\*
#
# Bad runs tend to begin with two centroids in one group and none in another. **k-means++** makes that less likely,
# by choosing the starting centroids one at a time:
#
# ```text
# pick any point, at random, as the first centroid
# repeat until there are k:
#     find each point's squared distance to its nearest centroid so far
#     pick the next centroid at random, with chances in proportion to those numbers
# ```
#
# Say that the points are 0, 1 and 3, and the first centroid is 0. The squared distances are 0, 1 and 9, which add up
# to 10, so the chances of being next are 0, 0.1 and 0.9. Each point's chance is its share of the distortion: the
# worse it is served, the louder it calls.
#
# ### Question: who is next? (1 mark)
#
# The points are 0, 1, 3, 6 and 10, and there are already centroids at 0 and 10. What is each point's chance of
# being the third? Round each to two decimal places, even if they then add up to a little over 1.

# %% question="chances_by_hand"
# Five numbers in order, like [0.2, 0.2, 0.2, 0.2, 0.2].
### BEGIN SOLUTION
chances_by_hand = [0, 0.04, 0.35, 0.62, 0]
### END SOLUTION

# %% check="chances_by_hand" points=1
check("chances_by_hand", chances_by_hand)

# %% [markdown]
# ### Exercise: `seeding_probabilities`\* (2 marks)
#
# Your function only works out the chances, so there is nothing random in it.


# %% answer="seeding_probabilities"
def seeding_probabilities(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return an (n,) array that adds up to 1: each row's chance of being the next k-means++ centroid.

    X is (n, d), and centroids is (m, d): the one or more that have been chosen so far.
    A row's chance is in proportion to its squared distance from its nearest centroid.
    You may assume that at least one row is not on a centroid.

    >>> seeding_probabilities(np.array([[0], [1], [3]]), np.array([[0]]))
    array([0. , 0.1, 0.9])
    """
    ### BEGIN SOLUTION
    nearest = centroids[kmeans.assign(X, centroids)]
    squared = np.sum((X - nearest) ** 2, axis=1)
    return squared / squared.sum()
    ### END SOLUTION


# %% check="seeding_probabilities" points=2
check("seeding_probabilities", seeding_probabilities)

# %% [markdown]
# Here is your function at work on six blobs. The bigger a point's orange halo, the likelier it is to be picked next.
#
# **Predict.** The cell also makes 50 single runs from each kind of start. How many of each will find all six blobs?

# %% tags=["demo"]
blobs = datasets.blobs(180, 6)

if ready(inertia=inertia, seeding_probabilities=seeding_probabilities):
    picked = kmeans.starting_centroids(blobs, 6, start="k-means++", seed=2)
    for so_far, panel in zip([1, 3, 5], plots.row(3), strict=True):
        plots.clusters(blobs, centroids=picked[:so_far], title=f"{so_far} chosen", ax=panel)
        chances = np.array(seeding_probabilities(blobs.X, picked[:so_far]))
        panel.scatter(*blobs.X.T, s=20_000 * chances, color="orange", alpha=0.3, linewidth=0, zorder=-1)

    least_known = kmeans.fit(blobs, 6, seed=0).inertia
    for kind in ["random", "k-means++"]:
        successes = 0
        for seed in range(50):
            start = kmeans.starting_centroids(
                blobs, 6, start=kind, seed=seed, seeding_probabilities=seeding_probabilities
            )
            successes += inertia(blobs.X, *kmeans.lloyd(blobs.X, start, 300)) < 1.01 * least_known
        print(f"{kind} starts: {successes} of 50 runs find all six blobs")

# %% [markdown]
# Much better, though still no guarantee. In practice people use both cures together: a few restarts, each from
# k-means++.
#
# ## 5. Project: emergency units
#
# If the points are places where accidents happen, the centroids are places to put emergency units. We let 865 real
# towns, from [GeoNames](https://www.geonames.org) (CC BY 4.0), stand in for the accident sites.
# Their positions are in kilometres on a flat map, since a degree of
# longitude here is much shorter than one of latitude. Both features already share a unit, so this time we do *not*
# standardise.
#
# **Predict.** Will twenty random starts agree? And will Northern Ireland get a unit of its own?

# %% tags=["demo"]
towns = datasets.towns()
places = towns.select("east_km", "north_km")
number_of_units, number_of_starts = 8, 20  # try your own

if ready(inertia=inertia, best_of_restarts=best_of_restarts):
    seeds = range(number_of_starts)
    starts = [
        kmeans.starting_centroids(places, number_of_units, start="random", seed=seed) for seed in seeds
    ]
    first_plan = kmeans.lloyd(places.X, starts[0], 300)
    units, unit_of = best_of_restarts(places.X, np.array(starts))
    best_plan = np.array(units), np.array(unit_of, dtype=int)

    plans = {"The first start": first_plan, f"The best of {number_of_starts}": best_plan}
    for (name, (units, unit_of)), panel in zip(plans.items(), plots.row(2), strict=True):
        title = f"{name}: distortion {inertia(places.X, units, unit_of):,.0f}"
        plots.clusters(places, unit_of, units, title=title, ax=panel)
        panel.set(xlim=(-400, 300), ylim=(100, 1080), box_aspect=980 / 700)  # a tall map, to scale
    panel.figure.set_size_inches(9, 6)

# %% [markdown]
# The first start leaves Northern Ireland to share a unit across the sea. Restarting cuts the distortion from 3.6
# million to 2.8 million, and even that is only a local minimum: try 100 starts.
#
# A sum of squared distances means little to a health minister, though. Here is the best plan in plainer terms. (Take
# "People" as a rough guide: some boroughs are listed as well as their city, so they count twice.)

# %% tags=["demo"]
if ready(inertia=inertia, best_of_restarts=best_of_restarts):
    units, unit_of = best_plan
    km = np.sqrt(np.sum((places.X - units[unit_of]) ** 2, axis=1))
    print(f"Unit  {'Largest town':<20}{'Towns':>6}{'People':>13}   Farthest town")
    for unit in np.unique(unit_of):
        served = unit_of == unit
        names, people = towns.labels[served], towns.column("population")[served]
        farthest = f"{names[km[served].argmax()]}, {km[served].max():.0f} km"
        largest = names[people.argmax()]
        print(f"{unit:>4}  {largest:<20}{served.sum():>6}{people.sum():>13,.0f}   {farthest}")
    print(f"\nThe average town is {km.mean():.0f} km from its unit, in a straight line.")

# %% [markdown] tags=["optional"]
# ### Your decision: `fairest_plan` (no marks)
#
# Restarts gave us many plans, and we kept the one with the least distortion. Nothing forces that choice. Suppose that
# you judge a plan by whichever town is worst off.


# %% extra="fairest_plan"
def fairest_plan(X: np.ndarray, plans: np.ndarray) -> int:
    """Return the index of the plan whose longest journey is shortest.

    X is (n, d): the towns. plans is (r, k, d): r plans of k units each. Every town travels in a
    straight line to its nearest unit. There are no ties.

    >>> fairest_plan(np.array([[0], [0], [1], [10]]), np.array([[[3]], [[5]], [[9]]]))
    1
    """
    ### BEGIN SOLUTION
    longest = []
    for plan in plans:
        journeys = np.linalg.norm(X - plan[kmeans.assign(X, plan)], axis=1)
        longest.append(journeys.max())
    return int(np.argmin(longest))
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("fairest_plan", fairest_plan)

# %% tags=["demo", "optional"]
if ready(fairest_plan=fairest_plan):
    runs = [
        kmeans.fit(places, number_of_units, start="k-means++", restarts=1, seed=seed)
        for seed in range(number_of_starts)
    ]
    fairest = runs[fairest_plan(places.X, np.array([run.centroids for run in runs]))]
    tightest = min(runs, key=lambda run: run.inertia)
    for name, run in [("Least distortion", tightest), ("Fairest", fairest)]:
        trips = np.linalg.norm(places.X - run.centroids[run.labels], axis=1)
        longest, average = trips.max(), trips.mean()
        print(f"{name}: the longest journey is {longest:.0f} km, and the average {average:.0f} km.")

# %% [markdown]
# ### Written answer: advise the minister (3 marks)
#
# The minister asks, "So this is the best possible plan for getting people to hospital quickly?" In four to six
# sentences, say exactly what your code made small, and give two different reasons why the answer may be no. Use the
# map or the table for at least one of them. (No map yet? Choose *towns* from the **Data** menu in section 2.)

# %% [markdown] written="advise_the_minister" points=3
# **Model answer.** The code kept the run with the least sum of squared straight-line distances from towns to their
# nearest unit. That counts every town once, so London matters no more than a town of 15,000, and one unit is left
# with about twenty times as many people as another. Nor is it travel time: a straight line ignores
# roads and water, and the Isle of Lewis is over 280 km from its unit, across the sea. So I would weight the towns by
# their accidents, and measure journeys in minutes.
#
# **Marking guide.** One mark for the sum of *squared* distances from towns to units. One mark for each distinct,
# explained reason, up to two; at most one of these if neither draws on the results. Also accept: twenty restarts may
# miss the global minimum; squaring lets remote towns pull a unit away from the majority; a sum does not limit the
# worst journey; units have limited capacity; a mean may be an impossible site; villages are missing from the data.

# %% [markdown]
# ## 6. Project: a photo in 16 colours
#
# A pixel is three numbers from 0 to 255, for red, green and blue, so it is a point with three features. Cluster a
# photo's pixels, and the centroids make a **palette**. Repainting each pixel in its nearest palette colour is called
# **quantising**, and the distortion is now something that you can see.
#
# **Try it.** How few colours do you think it takes to recognise a cat? What is still missing at 16?

# %% tags=["demo"]
widgets.elbow_explorer("cat", k=2)

# %% [markdown]
# ### Exercise: `quantise_image` (3 marks)
#
# An image has the shape (height, width, 3). `image.reshape(-1, 3)` lays it out as a table with a row for each pixel
# (the −1 means "as many rows as it takes"), and `.reshape(image.shape)` folds such a table up again. An array of
# indices picks many rows at once: `palette[[1, 0, 1]]` is colour 1, colour 0, then colour 1 again.
#
# Images hold `uint8` numbers, which wrap round like a clock: 90 − 100 comes out as 246. So use `.astype(float)`
# before any subtracting of your own. (`kmeans.assign` does that for you, but give it the table, not the image.) A loop
# over the pixels is fine too, though the pictures below will then take some seconds to appear.


# %% answer="quantise_image"
def quantise_image(image: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Return a new (h, w, 3) uint8 image, with each pixel replaced by the nearest row of the palette.

    image is (h, w, 3) and palette is (k, 3), both of uint8. Distance is Euclidean.
    If several colours are equally near, any of them will do. Leave `image` itself alone.

    >>> image = np.array([[[90, 0, 0], [0, 30, 200]]], dtype=np.uint8)
    >>> quantise_image(image, np.array([[0, 0, 250], [100, 0, 0]], dtype=np.uint8))
    array([[[100, 0, 0], [0, 0, 250]]], dtype=uint8)
    """
    ### BEGIN SOLUTION
    pixels = image.reshape(-1, 3).astype(float)
    nearest = kmeans.assign(pixels, palette.astype(float))
    return palette[nearest].reshape(image.shape)
    ### END SOLUTION


# %% check="quantise_image" points=3
check("quantise_image", quantise_image)

# %% tags=["demo"]
photo = datasets.photo("cat")  # or "coffee"
pixels = photo.reshape(-1, 3)

if ready(quantise_image=quantise_image):
    first, *others = plots.row(3)
    plots.image(photo, title=f"{len(np.unique(pixels, axis=0)):,} colours", ax=first)
    for colours, panel in zip([16, 4], others, strict=True):
        found = kmeans.fit(pixels[::10], colours, restarts=3, seed=0)  # every tenth pixel is plenty
        palette = found.centroids.round().astype(np.uint8)
        plots.image(quantise_image(photo, palette), title=f"{colours} colours", ax=panel)

# %% [markdown]
# A full colour takes 24 bits, but a choice among 16 takes only 4. Apart from its tiny palette, the middle picture
# needs a sixth of the space. The green has gone from the eyes, though: a colour that few pixels have adds little to the distortion,
# however much it matters to us.

# %% [markdown] tags=["optional"]
# ### Your decision: `most_colours` (no marks)
#
# Sometimes a budget chooses $k$. A **bit** is one 0 or 1. With 0, 1, 2 or 3 bits for each pixel you can tell 1, 2, 4 or 8
# colours apart, and with $b$ bits, $2^b$. But the palette must be
# sent as well, at 24 bits a colour. A byte is 8 bits. How many colours can you afford?


# %% extra="most_colours"
def most_colours(pixels: int, budget: int) -> int:
    """Return the largest k among 1, 2, 4, 8, ... for which pixels and palette fit in `budget` bytes.

    The budget is at least 3, so one colour always fits.

    >>> most_colours(80, 32)  # 80 × 2 bits + 4 × 24 bits = 256 bits, which is 32 bytes
    4
    """
    ### BEGIN SOLUTION
    bits = 0
    while pixels * (bits + 1) + 24 * 2 ** (bits + 1) <= 8 * budget:
        bits += 1
    return 2**bits
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("most_colours", most_colours)

# %% tags=["demo", "optional"]
bytes_allowed = len(pixels) * 3 // 7  # a seventh of the original: try your own

if ready(quantise_image=quantise_image, most_colours=most_colours):
    # More than 256 would be slow, and look no better.
    affordable = min(int(most_colours(len(pixels), bytes_allowed)), 256)
    palette = kmeans.fit(pixels[::10], affordable, restarts=1, seed=0).centroids.round().astype(np.uint8)
    title = f"{affordable} colours, within {bytes_allowed:,} bytes"
    plots.image(quantise_image(photo, palette), title=title)

# %% [markdown]
# ## 7. Where it fails
#
# The shoppers had an elbow because we made them that way. Here are the curves for two real data sets: the
# towns, and the standardised penguins of lab 02, which we know to be of three species. Where are the elbows?

# %% tags=["demo"]
real_data = {"Towns": places, "Penguins": distances.standardise(datasets.penguins().X)}

for (name, data), panel in zip(real_data.items(), plots.row(2), strict=True):
    elbow = kmeans.elbow(data, restarts=5, seed=0)
    plots.distortion(elbow.ks, elbow.inertias, title=name, ax=panel)

# %% [markdown]
# Both bend most sharply at 2, and then curve gently away. For the penguins, that is the Gentoos against the rest:
# a true grouping, but not the species. For the towns, nothing at all happens at 8. The elbow is a clue and never a
# proof, and often $k$ comes from outside the data, from a budget or from what the clusters are for.
#
# ### Question: a curve that rises (1 mark)
#
# A friend makes one run of k-means for each $k$, and lets each converge. Their distortion is 410 at $k = 5$, but 455 at
# $k = 6$. Their code is correct. What can you conclude?
#
# - **A.** The data has exactly five clusters.
# - **B.** The run with $k = 6$ ended in a local minimum.
# - **C.** The run with $k = 5$ found the global minimum.
# - **D.** The run with $k = 6$ needed more rounds.

# %% question="rising_curve"
# One letter, in quotes.
### BEGIN SOLUTION
rising_curve = "B"
### END SOLUTION

# %% check="rising_curve" points=1
check("rising_curve", rising_curve)

# %% [markdown]
# ### Written answer: one score, two choices (2 marks)
#
# In this lab we were happy to keep the *restart* with the least distortion, but not the *$k$* with the least
# distortion. In three or four sentences, explain why the one comparison is fair and the other is not, and say what
# you would do to choose $k$.

# %% [markdown] written="two_choices" points=2
# **Model answer.** Restarts all have the same number of centroids, so a lower distortion means that they are better
# placed. A larger $k$ lowers the best distortion whether or not the data has more groups, right down to 0 when every
# point is its own centroid, so the largest $k$ would always win. I would look for the $k$ after which one more cluster
# gains little. If there is no clear elbow, I would decide from the cost of a cluster and what it is for.
#
# **Marking guide.** One mark for the contrast: at a fixed $k$ like is compared with like, whereas distortion falls
# with $k$ whatever the data. One mark for a way to choose $k$ that weighs the gain (the elbow, explained) or uses the
# purpose or the budget.

# %% [markdown]
# ## Summary
#
# - The distortion, or inertia, is $\sum \lVert x_i - C_i \rVert^2$. Use it to compare runs that have the same $k$.
# - The best distortion always falls as $k$ grows, so look for the elbow, and do not be surprised if there is none.
# - k-means can stop in a local minimum. Restarts and k-means++ make that less likely, but cannot rule it out.
# - The least distortion is not always what people need. Translate the result into their terms, and look at it.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Challenge: `weighted_round` (no marks)
#
# Plan for people instead of towns. Give each town a **weight**, its population, so that it counts as that many points in
# the same place. One half of a k-means round needs to change. Which?


# %% extra="weighted_round"
def weighted_round(X: np.ndarray, weights: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return the (k, d) centroids after one assign and one move, in which row i counts weights[i] times.

    X is (n, d), and weights is (n,) and above 0. An empty cluster keeps its centroid.

    >>> weighted_round(np.array([[0], [4], [20]]), np.array([3, 1, 2]), np.array([[1], [15]]))
    array([[ 1.],
           [20.]])
    """
    ### BEGIN SOLUTION
    labels = kmeans.assign(X, centroids)
    moved = centroids.astype(float)
    for j in range(len(centroids)):
        if np.any(labels == j):
            moved[j] = np.average(X[labels == j], axis=0, weights=weights[labels == j])
    return moved
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("weighted_round", weighted_round)

# %% [markdown] tags=["optional"]
# **Predict.** Which way will the units move, and who will lose out?

# %% tags=["demo", "optional"]
if ready(weighted_round=weighted_round):
    population = towns.column("population")
    for_towns = kmeans.fit(places, 8, seed=0).centroids
    for_people = for_towns  # the same start, so that only the weights differ
    for _ in range(30):
        for_people = np.array(weighted_round(places.X, population, for_people))
    two_plans = {"For towns": for_towns, "For people": for_people}
    for (name, sites), panel in zip(two_plans.items(), plots.row(2), strict=True):
        site_of = kmeans.assign(places.X, sites)
        trips = np.linalg.norm(places.X - sites[site_of], axis=1)
        usual, worst = np.average(trips, weights=population), trips.max()
        print(f"{name}: the average person travels {usual:.0f} km, and the farthest {worst:.0f} km.")
        plots.clusters(places, site_of, sites, title=name, ax=panel)
        panel.set(xlim=(-400, 300), ylim=(100, 1080), box_aspect=980 / 700)
    panel.figure.set_size_inches(9, 6)

# %% [markdown] tags=["optional"]
# The units creep towards the cities. The average person gains a little, and those who were worst off lose a little more.
#
# **Open end.** A mean makes the *squared* distances small, but an ambulance drives the plain ones. Invent a better
# move. How short can you make the average person's journey, with eight units?
#
# ### The same job in scikit-learn
#
# `KMeans` starts from k-means++, and `n_init` is its number of restarts. Its random starts are not ours, so the two can
# agree only if both escape the local minima. (Its `fit` also takes the challenge's weights, as `sample_weight`.)

# %% tags=["demo", "optional", "library"]
from sklearn.cluster import KMeans

customers = distances.standardise(datasets.shoppers().X)
theirs = [KMeans(n_clusters=k, n_init=10, random_state=0).fit(customers).inertia_ for k in range(1, 5)]
print("scikit-learn, for k from 1 to 4:", np.round(theirs, 1))

if ready(inertia=inertia, best_of_restarts=best_of_restarts):
    yours = []
    for k in range(1, 5):
        ten_starts = np.array([kmeans.starting_centroids(customers, k, seed=seed) for seed in range(10)])
        centres, members = best_of_restarts(customers, ten_starts)
        yours.append(inertia(customers, np.array(centres), np.array(members, dtype=int)))
    print("Yours:                          ", np.round(yours, 1))
    print("They agree:", np.allclose(yours, theirs, rtol=0.001))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(4)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(4)
# challenge

# %% [markdown]
# Next: [lab 05](05_hierarchical.ipynb) finds clusters for every $k$ at once.

# %% [markdown]
# # Lab 09 · Revision
#
# **It all made sense while you were reading it. How much of it is still there with the labs closed?**
#
# *About half an hour of practice and an hour for the quiz, all unmarked. Builds on labs 01 to 08. Have a pencil and
# paper ready.*
#
# ## 1. Practice
#
# Can you still *do* it? These questions come from the whole course, with fresh numbers every time. Work each on paper,
# and type your answer. If you are stuck, **Show a step** unfolds the working, and that kind comes back until you get it
# right unaided. To keep to some of the labs, write `widgets.practice("3-5")`. For coding practice, each lab ends with a twist.

# %% tags=["demo"]
from mlcourse import widgets

widgets.practice()

# %% [markdown]
# ## 2. The quiz
#
# Can you still say *why*? After each answer this quiz explains *every* option, so read the ones that tempted you too.
# At the end it lists the sections to read again, and lets you retry what you missed.
#
# Run the cell. Take all the topics in order, or choose one from the menu. Choosing a topic, or running the cell again,
# starts a new round with the options in a new order. Your score is not saved.

# %% tags=["demo"]
widgets.quiz()

# %% [markdown]
# ## 3. The course on one page
#
# Try the quiz before you read this. Afterwards, cover the right-hand column and see how much you can write down.
#
# | Lab | Idea | In short |
# |:--|:--|:--|
# | [01 The perceptron](01_perceptron.ipynb) | Output | $y = +1$ if $\mathbf{w} \cdot \mathbf{x} > 0$, and otherwise $-1$; the bias $w_0$ has the input 1 |
# | | Boundary | The straight line $x_2 = -(w_1 / w_2)\, x_1 - w_0 / w_2$ |
# | | Error | $E = \frac{1}{2}(y - c)(\mathbf{w} \cdot \mathbf{x})$ |
# | | Learning rule | $\mathbf{w} \leftarrow \mathbf{w} - \eta \, \frac{1}{2}(y - c)\, \mathbf{x}$, after each pattern (sequential) or summed over an epoch (batch) |
# | [02 Similarity](02_similarity.ipynb) | Clustering | Finding groups of similar instances, with no labels |
# | | Dissimilarity | $\lVert \mathbf{x} - \mathbf{y} \rVert^2 = \sum_i (x_i - y_i)^2$; the measure and the scaling are your choice |
# | [03 k-means](03_kmeans.ipynb) | The loop | Assign each point to its nearest centroid; move each centroid to its mean |
# | | Inertia, or distortion | $\sum_i \lVert x_i - C_i \rVert^2$, which neither step can raise |
# | [04 Choosing k](04_choosing_k.ipynb) | The elbow | The $k$ after which another cluster gains little |
# | | Local minima | Restart, and keep the run with the least inertia |
# | [05 Hierarchical clustering](05_hierarchical.ipynb) | The loop | Merge the closest pair of clusters while $d < \text{threshold}$ |
# | | Linkage | Single: closest pair. Complete: farthest pair. Average: mean of all pairs |
# | | Dendrogram | Each merge drawn at its height $d$; cut it in a tall gap |
# | [06 Self-organisation](06_self_organisation.ipynb) | Emergence | Simple local rules give global structure |
# | | Life | Survive with two or three neighbours; be born with exactly three |
# | [07 Self-organising maps](07_som.ipynb) | Competition | The unit whose weights are nearest to $\mathbf{x}$ wins |
# | | Update | $\mathbf{w} \leftarrow \mathbf{w} + \eta \, h \, (\mathbf{x} - \mathbf{w})$, with $h = \exp(-g^2 / (2\sigma^2))$ and $g$ measured on the grid |
# | | U-matrix | Valleys are clusters, and ridges are gaps |
# | [08 Evaluation](08_evaluation.ipynb) | Cluster density | $E_k = \sum_i \lVert x_{ki} - m_k \rVert^2$, also called the quantisation error |
# | | Unseen points | Each joins its nearest prototype |
# | | Silhouette | The mean of $(b - a) / \max(a, b)$; higher is better |
#
# ## 4. If you have ten minutes more
#
# The surest test is to do it. Take the numbers 1, 3, 8, 12 and 18, and on paper:
#
# 1. run k-means from the centroids 1 and 3 until it stops, and find the inertia;
# 2. draw their dendrogram under single linkage, and again under complete linkage;
# 3. cut each tree into two clusters. Do they agree with k-means?
#
# Then run this cell to see how you did. Change the numbers for as much practice as you like.

# %% tags=["demo"]
from mlcourse import ahc, kmeans, plots

numbers = [1, 3, 8, 12, 18]

for step in kmeans.steps(numbers, 2, centroids=numbers[:2]):
    if step.kind == "move":
        means = step.centroids.ravel().round(2)
        print(f"Round {step.round}: labels {step.labels}, centroids {means}, inertia {step.inertia:.2f}")
print("One more round moves nothing, so k-means has converged.")
for linkage, panel in zip(["single", "complete"], plots.row(2), strict=True):
    tree = ahc.fit(numbers, linkage)
    print(f"{linkage.capitalize()} linkage: heights {tree.heights}, labels {tree.cut(k=2)}")
    plots.dendrogram(tree.merges, names=numbers, title=linkage, ax=panel)

# %% [markdown]
# That is the whole course. You have written a perceptron, k-means, hierarchical clustering and a self-organising map
# from nothing but NumPy. Well done, and good luck.

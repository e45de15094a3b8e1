# %% [markdown]
# # Lab 00 · Start here
#
# Welcome! In this course you will write four learning algorithms from scratch, watch them think, and set them
# loose on penguins, T-shirts, towns and photos. This first notebook shows you how the labs work, and the little
# NumPy that they need.
#
# *10 to 80 minutes, no marks. This is the place to break things, and all you need is a little Python.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | **The core: how the labs work** | 1–4 | **25 min** | **10 min** |
# | NumPy practice, which the labs rely on | 5–6 | 55 min | 10 min |
#
# ## 1. Running cells
#
# A notebook is a column of **cells**. Click the grey cell below and press **Shift + Enter** to run it. Every lab
# opens with a cell like this, which must be run before any other. It shows nothing, but `[*]` beside it turns
# into a number when it has finished.

# %%
import numpy as np

from mlcourse import assess, check, hint, progress, ready, widgets

# %% [markdown]
# Carry on down the page in the same way. The next cell opens an **explorer**. Press **Play**, then drag one of
# the big crosses somewhere else and play again. (This is k-means, which you will write in lab 03.)

# %% tags=["demo"]
widgets.kmeans_explorer()

# %% [markdown]
# Python remembers what you have *run*, not what is on the page, so run a cell again after you change it. When you
# come back another day, or if things get into a muddle, choose **Run ▸ Restart Kernel and Run All Cells**. That is
# always safe, and keeps everything that you typed.
#
# ## 2. Tables of numbers
#
# Our data is always a NumPy **array** called `X`, with a row for each example and a column for each **feature**
# (something measured). Its **shape** is written (n, d), for n rows and d columns. A plain list of d numbers has
# the shape (d,). Counting starts at 0, and in square brackets a colon on its own means "all of them".

# %% tags=["demo"]
table = np.array([[1, 10], [2, 30], [6, 20]])

print("shape:        ", table.shape)
print("row 0:        ", table[0])
print("row 2, col 1: ", table[2, 1])
print("column 1:     ", table[:, 1])
print("row 2 doubled:", table[2] * 2)  # arithmetic works on every number at once
print("row 2 squared:", table[2] ** 2)
print("grand total:  ", table.sum())
print("column totals:", table.sum(axis=0))  # the axis that you name is the one that disappears
print("row totals:   ", table.sum(axis=1))

# %% [markdown]
# ## 3. Exercises and checks
#
# An exercise is a function with its middle missing, followed by a **check** that tries your function on many
# inputs. When something is wrong, the check finds a small example and, if it can, names the mistake. Here is what
# it makes of a wrong attempt at the mean of each column. (`assess` is `check` without the red line at the end.)


# %% tags=["demo"]
def wrong_attempt(X):
    return X.mean(axis=1)


assess("column_means", wrong_attempt)

# %% [markdown]
# ### Exercise: `column_means`
#
# Your turn. The text in triple quotes says exactly what is wanted, and ends with an example: a call after `>>>`,
# and then its result. Replace the `raise NotImplementedError()` line with your code, and `return` the result. Run
# that cell, then the check. (`X: np.ndarray` and `-> np.ndarray` are only reminders that an array goes in and an
# array comes out.)


# %% answer="column_means"
def column_means(X: np.ndarray) -> np.ndarray:
    """Return a (d,) array that holds the mean of each column of the (n, d) array X.

    >>> column_means(np.array([[1, 10], [2, 30], [6, 20]]))
    array([ 3., 20.])
    """
    ### BEGIN SOLUTION
    return X.mean(axis=0)
    ### END SOLUTION


# %% check="column_means" points=0
check("column_means", column_means)

# %% [markdown]
# A red line under a check only means "not yet". Nothing is broken, and Run All carries on past it. (It does stop at
# a cell that Python cannot read, such as one with a bracket missing. Mend that cell, and run again. Until you
# do, a check still sees whatever that cell held the last time that it ran properly.)
#
# Check as often as you like. Any function that does the job will pass, and plain loops are as welcome as clever
# NumPy. The one thing that you may not do is call a ready-made version of the very algorithm that you are writing.
# This pattern will see you through a good part of the course:
#
# ```python
# totals = []
# for row in table:  # one row at a time: table[0], then table[1], ...
#     totals.append(row.sum())
# totals = np.array(totals)  # turn the list into an array
# ```
#
# ### Exercise: `row_lengths`
#
# Think of a row as an arrow from the origin. By Pythagoras, the row (3, 4) has length $\sqrt{3^2 + 4^2} = 5$, and
# the same recipe works for any number of columns. `np.sqrt` takes square roots.


# %% answer="row_lengths"
def row_lengths(X: np.ndarray) -> np.ndarray:
    """Return an (n,) array that holds the length of each row of the (n, d) array X.

    >>> row_lengths(np.array([[3, 4], [0, -2], [5, 12]]))
    array([ 5.,  2., 13.])
    """
    ### BEGIN SOLUTION
    return np.sqrt(np.sum(X**2, axis=1))
    ### END SOLUTION


# %% check="row_lengths" points=0
check("row_lengths", row_lengths)

# %% [markdown]
# Stuck? Ask for a **hint**. Each time that you run this cell it gives the next one, and hints never cost marks.

# %% tags=["demo"]
hint("row_lengths")

# %% [markdown]
# Some cells put your own functions to work. They begin with `if ready(...)`, and wait politely until those
# functions pass. You never need to follow the code that draws a picture: just run it and look.

# %% tags=["demo"]
if ready(column_means=column_means, row_lengths=row_lengths):
    print("The middle of the table is", column_means(table))
    print("Each row's distance from it is", np.round(row_lengths(table - column_means(table)), 1))

# %% [markdown]
# The labs have two other kinds of task. In a **question**, you work something out on paper and type it, say
# `[1, 2]` or `"B"`, in place of the `...`. In a **written answer**, which a person marks, you
# click the cell that says YOUR ANSWER HERE and press **Enter**. A cursor appears: replace those words with your
# answer, and press Shift + Enter.
#
# Some exercises say *no marks*. A **stepping stone** is one small piece of a hard exercise that comes next, **your
# decision** puts a project in your hands, and a **challenge** is for when you want more. All have checks and hints.
#
# `progress()` shows how your checks stand:

# %% tags=["demo"]
progress()

# %% [markdown]
# ## 4. Handing in
#
# 1. Choose **Run ▸ Restart Kernel and Run All Cells**, and look at `progress()` near the end.
# 2. **Save**, with Ctrl + S (⌘ S on a Mac). Only what is saved gets marked.
# 3. Open a terminal, with **File ▸ New ▸ Terminal**, and type `mlcourse check` and the lab's file name. This
#    marks the saved notebook just as the grader will. Try it now: `mlcourse check 00_start_here.ipynb`.
# 4. Upload that `.ipynb` file, **under the same name**, wherever your lecturer asks. A PDF cannot be marked.
#
# On the course's website, **Check and download** at the top of the page does steps 1 to 3, and gives you the file.
#
# Unfinished work is worth handing in: each answer earns its own marks. You may add cells to experiment in, but
# keep your answers, and any helper functions that they need, in the answer cells.

# %% [markdown] tags=["optional"]
# ## 5. NumPy practice
#
# **The core ends here.** But most people who get stuck in a lab are stuck on NumPy, not on the algorithm. If arrays are
# new to you, do these six short exercises before lab 01, which relies on them.
# When one puzzles you, print the `.shape` of everything.
#
# ### Masks
#
# Comparing an array with something gives a **mask**: a True or False for each entry. A mask can count, choose and pick
# out. You will use all three in lab 01.

# %% tags=["demo", "optional"]
scores = np.array([55, 39, 72])
mask = scores > 50

print("the mask:", mask)
print("count:   ", mask.sum())  # True counts as 1
print("choose:  ", np.where(mask, "high", "low"))
print("pick out:", scores[mask])  # on a table, this keeps whole rows

# %% [markdown] tags=["optional"]
# ### Practice: `pass_or_fail` (no marks)


# %% extra="pass_or_fail"
def pass_or_fail(marks: np.ndarray, pass_mark: int) -> np.ndarray:
    """Return an (n,) array with 1 for each mark that is at least pass_mark, and -1 for each of the rest.

    >>> pass_or_fail(np.array([55, 39, 40]), 40)
    array([ 1, -1,  1])
    """
    ### BEGIN SOLUTION
    return np.where(marks < pass_mark, -1, 1)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("pass_or_fail", pass_or_fail)

# %% [markdown] tags=["optional"]
# ### Practice: `team_totals` (no marks)
#
# `==` makes a mask too. This is how you will pick out one cluster's points in labs 03 and 05.


# %% extra="team_totals"
def team_totals(X: np.ndarray, teams: np.ndarray, team: int) -> np.ndarray:
    """Return the (d,) column totals of just those rows of X that belong to the given team.

    X is (n, d), and teams is (n,): the team number of each row.

    >>> team_totals(np.array([[1, 10], [2, 30], [6, 20]]), np.array([1, 0, 1]), 1)
    array([ 7, 30])
    """
    ### BEGIN SOLUTION
    members = X[teams == team]
    return members.sum(axis=0)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("team_totals", team_totals)

# %% [markdown] tags=["optional"]
# ### Dot products
#
# To price a basket of shopping, you multiply each amount by its price, and add up. That is a **dot product**, written
# `@`, and it is most of what the neuron in lab 01 does. The two sides must be equally long, so you will sometimes cut
# a number off the front of one, or put a number in front of the other.

# %% tags=["demo", "optional"]
basket, price_list = np.array([2, 1]), np.array([10, 3])

print("one basket:       ", basket @ price_list)  # 2 × 10 + 1 × 3
print("a table of them:  ", np.array([[2, 1], [0, 4], [1, 1]]) @ price_list)
print("all but the first:", price_list[1:])
print("with a 1 in front:", np.append(1, basket))  # `[1] + basket` would add 1 to each

# %% [markdown] tags=["optional"]
# ### Practice: `bills` (no marks)


# %% extra="bills"
def bills(charges: np.ndarray, baskets: np.ndarray) -> np.ndarray:
    """Return an (n,) array with the bill for each basket: its shopping, plus one delivery.

    baskets is (n, d): how many of each of d things each customer buys.
    charges is (d + 1,): first the charge for delivery, and then the price of each thing.

    >>> bills(np.array([5, 10, 3]), np.array([[2, 1], [0, 4]]))
    array([28, 17])
    """
    ### BEGIN SOLUTION
    delivery, prices = charges[0], charges[1:]
    return baskets @ prices + delivery
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("bills", bills)

# %% [markdown] tags=["optional"]
# ### Axes
#
# Axis 0 runs down the rows, and axis 1 along the columns. `sum`, `mean`, `min` and `argmin` all take an `axis`, and
# **the axis that you name is the one that disappears**. `min` says *what* the least is, and `argmin` says *where*.

# %% tags=["demo", "optional"]
costs = np.array([[5, 3, 4], [7, 9, 8]])  # shape (2, 3)

print("min, axis=0:   ", costs.min(axis=0))  # the 2 has gone, leaving (3,)
print("min, axis=1:   ", costs.min(axis=1))  # the 3 has gone, leaving (2,)
print("argmin, axis=0:", costs.argmin(axis=0))  # each column's least is in row 0

# %% [markdown] tags=["optional"]
# ### Practice: `cheapest_shops` (no marks)


# %% extra="cheapest_shops"
def cheapest_shops(prices: np.ndarray) -> np.ndarray:
    """Return, for each item, the number of the shop that sells it most cheaply.

    prices has a row for each item and a column for each shop. No two prices are equal.

    >>> cheapest_shops(np.array([[5, 3, 4], [7, 9, 8]]))
    array([1, 0])
    """
    ### BEGIN SOLUTION
    return prices.argmin(axis=1)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("cheapest_shops", cheapest_shops)

# %% [markdown] tags=["optional"]
# ### Broadcasting
#
# To combine arrays of different shapes, NumPy lines the shapes up **from the right**, and stretches any axis that is
# missing or of length 1. `np.newaxis` adds such an axis, wherever you put it.
#
# | Shapes | What happens |
# |:--|:--|
# | (3, 2) and (2,) | The two numbers meet every row |
# | (3, 2) and (3,) | An error, "could not be broadcast": on the right, 2 meets 3 |
# | (3, 2) and (3, 1) | Each row meets its own number |

# %% tags=["demo", "optional"]
zeros = np.zeros((3, 2))
per_column, per_row = np.array([10, 20]), np.array([1, 2, 3])

print(zeros + per_column)
print("Stood on end, per_row has the shape", per_row[:, np.newaxis].shape)
print(zeros + per_row[:, np.newaxis])

# %% [markdown] tags=["optional"]
# ### Practice: `scale_rows` (no marks)


# %% extra="scale_rows"
def scale_rows(X: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """Return a new (n, d) array, in which row i of X has been multiplied by factors[i].

    >>> scale_rows(np.array([[1, 10], [2, 30]]), np.array([2, 0.5]))
    array([[ 2., 20.],
           [ 1., 15.]])
    """
    ### BEGIN SOLUTION
    return factors[:, np.newaxis] * X
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("scale_rows", scale_rows)

# %% [markdown] tags=["optional"]
# ### Three axes
#
# A colour picture is a grid with three numbers (red, green and blue) at each place, so its shape is (rows, cols, 3).
# The maps of lab 07 are built the same way. Nothing is new, except that there is an axis 2.

# %% tags=["demo", "optional"]
tiny_picture = np.array([
    [[9, 0, 0], [1, 1, 1], [4, 4, 4]],  # row 0
    [[0, 0, 0], [2, 5, 2], [0, 1, 0]],  # row 1
])
greens = tiny_picture[:, :, 1]

print("pixel (1, 1):", tiny_picture[1, 1])
print("the greens:", greens, sep="\n")
print("the greenest, counting along the rows:", np.argmax(greens))
row, col = np.unravel_index(np.argmax(greens), greens.shape)
print("the same, as a row and a column:", row, col)

# %% [markdown] tags=["optional"]
# ### Practice: `brightest_pixel` (no marks)


# %% extra="brightest_pixel"
def brightest_pixel(image: np.ndarray) -> tuple[int, int]:
    """Return the (row, col) of the pixel whose three numbers have the largest total.

    image is (rows, cols, 3). There are no ties.

    >>> brightest_pixel(np.array([[[9, 0, 0], [4, 4, 4]], [[0, 0, 0], [2, 5, 2]]]))
    (0, 1)
    """
    ### BEGIN SOLUTION
    brightness = image.sum(axis=2)
    row, col = np.unravel_index(np.argmax(brightness), brightness.shape)
    return int(row), int(col)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("brightest_pixel", brightest_pixel)

# %% [markdown]
# ## 6. NumPy to come back to
#
# There is no need to learn these by heart. With `x = np.array([4, 1, 7])` and the `table` from above:
#
# | To | Write | Result |
# |:--|:--|:--|
# | Count the rows | `len(table)` | `3` |
# | Take all but the first | `x[1:]` | `[1, 7]` |
# | Put a number in front | `np.append(1, x)` | `[1, 4, 1, 7]` |
# | Start with zeros | `np.zeros((2, 2))` | `[[0., 0.], [0., 0.]]` |
# | Multiply in pairs and add up (a *dot product*) | `x @ x` | `66` |
# | Do that for every row | `table @ [2, 1]` | `[12, 34, 32]` |
# | Subtract from every row (*broadcasting*) | `table - [1, 10]` | `[[0, 0], [1, 20], [5, 10]]` |
# | Ask about every number | `x > 3` | `[True, False, True]` |
# | Ask if it holds for them all | `np.all(x > 3)` | `False` |
# | Choose between two values | `np.where(x > 3, 1, -1)` | `[1, -1, 1]` |
# | Keep some rows | `table[x > 3]` | `[[1, 10], [6, 20]]` |
# | Pick rows by number | `table[[2, 2, 0]]` | `[[6, 20], [6, 20], [1, 10]]` |
# | Find where the smallest is | `np.argmin(x)` | `1` |
# | Lay the numbers out afresh | `table.reshape(2, 3)` | `[[1, 10, 2], [30, 6, 20]]` |
#
# Two traps catch nearly everybody once:

# %% tags=["demo"]
original = np.array([4, 1, 7])
other_name = original  # Trap 1: this is no copy, just a second name for the same array.
other_name[0] = 2.5  # Trap 2: an array of integers (its `dtype`) silently drops the fraction.
print("The original has changed:", original)

safe_copy = original.astype(float)  # A new array, with room for fractions, avoids both.
safe_copy[1] = 0.5
print("The copy is", safe_copy, "and the original is still", original)

# %% [markdown]
# The first trap also springs inside a function: `w += step` changes the caller's array, whereas `w = w + step`
# makes a new one. The checks will tell you if you fall in.
#
# That is all that you need. Next: [lab 01](01_perceptron.ipynb) teaches one neuron to recognise a penguin.

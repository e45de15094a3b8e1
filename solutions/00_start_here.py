# %% [markdown]
# # Lab 00 · Start here
#
# Welcome! In this course you will write four learning algorithms from scratch, watch them think, and set them
# loose on penguins, T-shirts, towns and photos. This first notebook shows you how the labs work, and the little
# NumPy that they need.
#
# *About 10 minutes, and no marks: this is the place to break things. All you need is a little Python.*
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
# a cell that Python cannot read, such as one with a bracket missing. Mend that cell, and run again.)
#
# Check as often as you like. Any function that does the job will pass, and plain loops are as welcome as clever
# NumPy. The one thing that you may not do is call a ready-made version of the very algorithm that you are writing.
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
    print("Each row's distance from it is", row_lengths(table - column_means(table)).round(1))

# %% [markdown]
# The labs have two other kinds of task. In a **question**, you work something out on paper and type it, say
# `[1, 2]` or `"B"`, in place of the `...`. In a **written answer**, which a person marks, you
# double-click the cell that says YOUR ANSWER HERE, type over those words, and press Shift + Enter.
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
# Unfinished work is worth handing in: each answer earns its own marks. You may add cells to experiment in, but
# keep your answers, and any helper functions that they need, in the answer cells.
#
# ## 5. NumPy to come back to
#
# There is no need to learn these now. With `x = np.array([4, 1, 7])` and the `table` from above:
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

# %% [markdown]
# # Lab 06 · Self-organisation
#
# **Thousands of starlings wheel across the sky as one, yet no bird is in charge, and each can watch only the few
# around it. Where does the pattern come from?**
#
# By the end of this lab you will be able to:
#
# - say what self-organisation is, and recognise it;
# - play the Game of Life by hand, and write it from scratch;
# - show, by experiment, that local rules can make global structure;
# - explain what that has to do with clusters and with learning.
#
# *40 to 110 minutes, 20 marks. Builds on the NumPy of [lab 00](00_start_here.ipynb), and prepares for the
# self-organising map of [lab 07](07_som.ipynb). An asterisk (\*) marks what goes beyond the lectures.*
#
# | Plan | Sections | New to NumPy | Fluent |
# |:--|:-:|--:|--:|
# | The Game of Life | 1–4 | 55 min | 15 min |
# | Gliders, and the project | 5–6 | 35 min | 15 min |
# | From patterns to clusters | 7–8 | 20 min | 10 min |
# | **The core, with all the marks** | | **110 min** | **40 min** |
# | The stretch, if you want more | Going further | 25 min | 15 min |
#
# The end of any part is a good place for a break. Tasks that say *no marks* can be skipped. To fill in a written
# answer, click the cell that says YOUR ANSWER HERE and press **Enter**; press Shift + Enter when you have finished.

# %%
import numpy as np

from mlcourse import check, hint, life, plots, progress, ready, widgets

# %% [markdown]
# ## 1. Order with nobody in charge
#
# **Try it.** Each square of this board was switched on or off at random. Press **Play**, and watch for a while.
# Does it still look random? Can you spot the same little shape in more than one place?

# %% tags=["demo"]
widgets.life_explorer("random")

# %% [markdown]
# Nobody drew those shapes, and the program holds no list of them. This is **self-organisation**: a system becomes
# more ordered by itself, with nothing outside to guide or manage it. The recipe has three parts:
#
# - there are many parts, each following **simple rules**;
# - the rules are **local**, so each part responds only to its neighbours;
# - out of all those local dealings comes a **global structure**, which the rules never mention. We say that it
#   *emerges*.
#
# ### Question: who is in charge? (1 mark)
#
# All four of these end in an orderly pattern. Which one is self-organisation?
#
# - **A.** A marching band spells out a word, each player walking to a spot marked on a chart.
# - **B.** An orchestra keeps time, each player watching the conductor.
# - **C.** A perceptron finds a boundary, being told the right answer after each guess.
# - **D.** A crowded pavement sorts itself into lanes, each walker dodging whoever is just ahead.

# %% question="who_is_in_charge"
# One letter, in quotes.
### BEGIN SOLUTION
who_is_in_charge = "D"
### END SOLUTION

# %% check="who_is_in_charge" points=1
check("who_is_in_charge", who_is_in_charge)

# %% tags=["demo"]
# Stuck on any exercise or question? Put its name here, remove the # and run the cell.
# hint("who_is_in_charge")

# %% [markdown]
# ## 2. Neighbours
#
# What you played was John Conway's **Game of Life**, the best-known example of all. Each square is a **cell**, either
# alive (1) or dead (0). All that a cell knows is its own state, and how many of its eight **neighbours** are alive:
# above, below, to each side and on the diagonals. It is not its own neighbour, and everything off the board is dead.
#
# ```text
#   board        live neighbours
#   0 1 0            2 1 2
#   0 1 0            3 2 3
#   0 1 0            2 1 2
# ```
#
# ### Question: counting by hand (1 mark)
#
# How many live neighbours has each of the four cells in the **top row** of this board?
#
# ```text
#   1 1 0 1
#   0 1 1 0
#   1 0 0 1
# ```

# %% question="top_row_counts"
# Four numbers, from left to right.
### BEGIN SOLUTION
top_row_counts = [2, 3, 4, 1]
### END SOLUTION

# %% check="top_row_counts" points=1
check("top_row_counts", top_row_counts)

# %% [markdown]
# ### Exercise: `count_neighbours` (4 marks)
#
# Plain loops are fine. The edges are the hard part, because `board[-1]` is no error in Python: it is the *last* row.
# Two tools may help. Run this cell to see what they do, and notice that padding moves cell (r, c) to (r + 1, c + 1).

# %% tags=["demo"]
padded = np.pad(np.array([[1, 1], [0, 1]]), 1)  # a copy, with a ring of zeros round it
print(padded)
print(padded[0:3, 0:3])  # a slice: rows 0, 1 and 2 of columns 0, 1 and 2


# %% answer="count_neighbours"
def count_neighbours(board: np.ndarray) -> np.ndarray:
    """Return an array of integers, shaped like board: how many of each cell's 8 neighbours are alive.

    board is (rows, cols) of 0s and 1s. It need not be square, and may be as small as 1 x 1.
    Everything outside it is dead, and a cell is not its own neighbour. Leave `board` itself alone.

    >>> count_neighbours(np.array([[1, 1, 0], [1, 0, 0]]))
    array([[2, 2, 1],
           [2, 3, 1]])
    """
    ### BEGIN SOLUTION
    rows, cols = board.shape
    padded = np.pad(board, 1)
    total = np.zeros((rows, cols), dtype=int)
    # Slide the whole board to each of the nine places in a 3 x 3 block, and add them up.
    for down in range(3):
        for right in range(3):
            total += padded[down : down + rows, right : right + cols]
    return total - board
    ### END SOLUTION


# %% check="count_neighbours" points=4
check("count_neighbours", count_neighbours)

# %% [markdown]
# ## 3. The rules
#
# Time goes in steps called **generations**. Four rules say what becomes of a cell:
#
# | A cell that is | with this many live neighbours | will be | Think of it as |
# |:--|:-:|:--|:--|
# | alive | 0 or 1 | dead | under-population |
# | alive | 2 or 3 | **alive** | survival |
# | alive | 4 or more | dead | overcrowding |
# | dead | exactly 3 | **alive** | reproduction |
#
# Any other dead cell stays dead. Take the column of three from above. Its two ends have one neighbour each, and die.
# Its middle has two, and survives. The dead cells on either side have three, and are born.
#
# ```text
#   board        live neighbours        next board
#   0 1 0            2 1 2                0 0 0
#   0 1 0            3 2 3                1 1 1
#   0 1 0            2 1 2                0 0 0
# ```
#
# The same reasoning then stands it up again, and so on for ever. This pattern is the **blinker**.
#
# ### Question: one generation by hand (2 marks)
#
# What is the next generation of this 3 × 3 board? Write down all nine counts before you change any cell.
#
# ```text
#   1 1 0
#   1 1 1
#   0 0 0
# ```

# %% question="next_by_hand"
# Three rows, like [[0, 0, 0], [0, 0, 0], [0, 0, 0]].
### BEGIN SOLUTION
next_by_hand = [[1, 0, 1], [1, 0, 1], [0, 1, 0]]
### END SOLUTION

# %% check="next_by_hand" points=2
check("next_by_hand", next_by_hand)

# %% [markdown]
# ## 4. The next generation
#
# Every cell changes *at the same moment*, judged on the old board. If you changed them one by one, later cells would
# be counting neighbours that already belong to the future.
#
# ### Exercise: `next_generation` (4 marks)
#
# Call your `count_neighbours`. If it is still wrong, the check puts a correct one in its place.
#
# Python's `and` and `or` work on one cell at a time. For a whole board at once, write `&` and `|`, with brackets round
# each comparison: `(board == 1) & (counts > 5)`. Either way, spell out both comparisons: `n == 5 or 6` is always true.


# %% answer="next_generation"
def next_generation(board: np.ndarray) -> np.ndarray:
    """Return a new board of 0s and 1s, of the same shape: this one, a generation later.

    A live cell stays alive with 2 or 3 live neighbours, and a dead cell comes alive with exactly 3.
    All other cells are dead, as is everything outside the board. Leave `board` itself alone.

    >>> next_generation(np.array([[1, 1, 0], [1, 0, 0]]))
    array([[1, 1, 0],
           [1, 1, 0]])
    """
    ### BEGIN SOLUTION
    neighbours = count_neighbours(board)
    survives = (board == 1) & ((neighbours == 2) | (neighbours == 3))
    is_born = (board == 0) & (neighbours == 3)
    return (survives | is_born).astype(int)
    ### END SOLUTION


# %% check="next_generation" points=4
check("next_generation", next_generation)

# %% [markdown]
# **Try it.** This explorer runs *your* two functions, and marks the first generation at which they part from the
# reference. (Run the cell again after changing either.) Step the blinker, then choose *empty* from the **Data** menu
# and click cells to draw your own patterns.
# Guess what each will do before you press **Play**.
#
# 1. A 2 × 2 square. Why does nothing happen? A pattern that never changes is called a *still life*.
# 2. A row of four, and then a row of five. Does one more cell make a small difference?

# %% tags=["demo"]
widgets.life_explorer("blinker", count_neighbours=count_neighbours, next_generation=next_generation)

# %% [markdown]
# ## 5. Gliders and guns\*
#
# No rule says anything about moving: a cell is born, survives or dies where it stands. Now watch these five cells,
# which are called a **glider**.

# %% tags=["demo"]
glider = life.pattern("glider", (6, 6), at=(1, 1))
for step, panel in zip(life.steps(glider, 4), plots.row(5), strict=True):
    plots.board(step.board, title=f"Generation {step.generation}", ax=panel)

# %% [markdown]
# ### Question: the glider's journey (1 mark)
#
# Compare the first picture with the last. On a big enough board, how many rows down and how many columns to the right
# of its start will this glider be at generation 60?

# %% question="glider_journey"
# Two numbers, like [rows, columns].
### BEGIN SOLUTION
glider_journey = [15, 15]
### END SOLUTION

# %% check="glider_journey" points=1
check("glider_journey", glider_journey)

# %% [markdown]
# Conway wondered whether any pattern could grow for ever. In 1970 Bill Gosper found one: a **gun**, whose 36 cells
# return to their starting shape every 30 generations, having made one new glider.
#
# **Try it.** Play the gun until two or three gliders have left. Then pause, click one cell beside its moving parts,
# and play on. How well does it put up with being disturbed? (Our board has an edge, where the gliders are wrecked, so
# here the count of live cells stops growing.)

# %% tags=["demo"]
widgets.life_explorer("gun")

# %% [markdown]
# ### Question: growing for ever (1 mark)
#
# Left alone on an endless board, the gun starts with 36 live cells. How many cells are alive at generation 300?

# %% question="gun_population"
# One number.
### BEGIN SOLUTION
gun_population = 86
### END SOLUTION

# %% check="gun_population" points=1
check("gun_population", gun_population)

# %% [markdown]
# ### Written answer: what is moving? (2 marks)
#
# A friend sees the glider and says, "Your program must have some code that finds that shape and moves it." In three
# or four sentences, explain what really happens. Say what is *local* here, and what is *global*.

# %% [markdown] written="what_is_moving" points=2
# **Model answer.** The program only applies the same four rules to every cell, and they are local: a cell's fate
# depends on itself and its eight neighbours. No cell moves. Cells die at the back of the glider and are born at the
# front, and after four generations this happens to rebuild the same shape one square along the diagonal. The glider
# and its journey are global structure, which emerges from the rules without being written in them.
#
# **Marking guide.** One mark for the local part: identical rules that use only the neighbours, with births and deaths
# but no moving. One mark for the global part: the travelling shape belongs to the whole pattern, and is in no rule.

# %% [markdown]
# ## 6. Project: order out of noise
#
# The gun was designed with great care. What does *your* Life make of pure noise? We fill three boards at random, with
# 5%, 35% and 80% of their cells alive, and run each for 150 generations.
#
# **Predict.** Which board will have the most live cells at the end?

# %% tags=["demo"]
densities = [0.05, 0.35, 0.8]  # try your own
noise = np.random.default_rng(1).random((30, 40))

if ready(next_generation=next_generation):
    firsts, lasts = plots.row(len(densities)), plots.row(len(densities))
    for density, above, below in zip(densities, firsts, lasts, strict=True):
        first, *_, last = life.steps(noise < density, 150, next_generation=next_generation)
        plots.board(first.board, title=f"{density:.0%} at the start: {first.population} alive", ax=above)
        plots.board(last.board, title=f"Generation 150: {last.population} alive", ax=below)

# %% [markdown]
# Most of the thin board dies of loneliness, and nearly all of the full one of overcrowding. The middle one is
# still busy. But on all three, the noise gives way to a few shapes that turn up again and again: look for 2 × 2
# *blocks*, six-celled *beehives* and blinkers. They are the shapes that these rules make easily and then leave alone.

# %% [markdown] tags=["optional"]
# ### Your decision: `settling_time` (no marks)
#
# We stopped at generation 150 for no good reason. When is an experiment really over? "When nothing changes" will not
# do, because a blinker never stops. But the rules have no memory, so once a board *repeats*, nothing new can happen.
# Compare two boards with `np.array_equal`, since `==` and `in` look at single cells.


# %% extra="settling_time"
def settling_time(boards: np.ndarray) -> int:
    """Return the first generation whose board is the same as any earlier one, or -1 if there is none.

    boards is (generations, rows, cols), and boards[0] is generation 0.

    >>> settling_time(np.array([[[1, 1]], [[0, 1]], [[1, 0]], [[0, 1]]]))
    3
    """
    ### BEGIN SOLUTION
    seen = set()
    for generation, board in enumerate(boards):
        cells = tuple(board.ravel())  # a set can hold tuples, but not arrays
        if cells in seen:
            return generation
        seen.add(cells)
    return -1
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("settling_time", settling_time)

# %% tags=["demo", "optional"]
if ready(settling_time=settling_time):
    for density in densities:
        history = np.array([step.board for step in life.steps(noise < density, 700)])
        settled = settling_time(history)
        if settled >= 0:
            print(f"{density:.0%}: first repeats at generation {settled}")
        else:
            print(f"{density:.0%}: still busy at generation 700")

# %% [markdown]
# ## 7. From patterns to clusters
#
# Life's rules are not the only ones. Let 1 and 0 be two opinions, and give every cell a rule that is simpler still:
# **side with the majority**\* of your 3 × 3 block, yourself included.
#
# ### Question: following the crowd (1 mark)
#
# The opinions start half and half, at random. What will the board look like after 20 rounds? Decide before you run
# the cell that shows it.
#
# - **A.** Every cell holds the same opinion.
# - **B.** Large patches of each opinion, which have all but stopped changing.
# - **C.** Just as random as it began.
# - **D.** A chessboard, flipping at every round.

# %% question="following_the_crowd"
# One letter, in quotes.
### BEGIN SOLUTION
following_the_crowd = "B"
### END SOLUTION

# %% check="following_the_crowd" points=1
check("following_the_crowd", following_the_crowd)


# %% tags=["demo"]
def vote(opinions, rounds):
    voters = 1 + life.count_neighbours(np.ones_like(opinions))  # 9, or fewer at an edge
    for _ in range(rounds):
        in_favour = opinions + life.count_neighbours(opinions)
        opinions = (in_favour > voters / 2).astype(int)  # a tie goes to 0
    return opinions


for rounds, panel in zip([0, 1, 20], plots.row(3), strict=True):
    plots.board(vote((noise < 0.5).astype(int), rounds), title=f"Round {rounds}", ax=panel)

# %% [markdown]
# No cell can see farther than one square, so nobody planned the last picture. This is the link with machine
# learning. If the cells were also responding to data, we could read whatever structure emerges as something
# *learned*, and look in it for the **clusters** in that data.
#
# ## 8. Where it fails
#
# That is a big "if". Here is the same vote from three other random starts:

# %% tags=["demo"]
for seed, panel in zip([2, 3, 4], plots.row(3), strict=True):
    opinions = np.random.default_rng(seed).integers(0, 2, (30, 40))
    plots.board(vote(opinions, 20), title=f"Round 20, from start {seed}", ax=panel)

# %% [markdown]
# Handsome clusters every time, and all of them made from nothing but noise. Self-organisation has other limits, too.
# It needs the right conditions: little was left on the thin and the full boards. And it is hard to steer: one stray cell can
# wreck a gun, and in general the only way to find out what a rule will do is to run it.
#
# ### Written answer: is this learning? (3 marks)
#
# Explain why the vote makes patches. Have those patches *learned* anything? Use the three boards above as evidence.
# Then suggest what you would add to the rule so that the patches came to say something about a data set.

# %% [markdown] written="is_this_learning" points=3
# **Model answer.** Each cell becomes more like its neighbours, so lone dissenters vanish, while a cell inside a patch
# always has the majority on its side. But nothing has been learned: each random start gives different patches, so
# they reflect only the accident of the start, and no data was ever shown to the board. To learn, the cells would need
# an input. We could show the board one row of data at a time, and make the cell that is most like that row, and its
# neighbours, more like it still. Each patch would then stand for a group of similar rows.
#
# **Marking guide.** One mark for neighbours becoming alike, so that local agreement grows and lasts. One mark for
# "no", because the patches depend only on the random start. One mark for any workable way for data to influence the
# cells while the local rule is kept; it need not be the self-organising map's way.

# %% [markdown]
# ## Summary
#
# - In **self-organisation**, order increases with nobody in charge: simple **local** rules make **global** structure.
# - In the **Game of Life**, a cell survives with two or three live neighbours, and is born with exactly three.
# - Blinkers, gliders and guns **emerge**. No rule mentions them.
# - A rule that makes neighbours alike makes **clusters**. When data drives it, they are learned structure.

# %% tags=["demo"]
progress()

# %% [markdown]
# ## Going further (optional)
#
# **The core ends here.** Nothing below carries marks, so save your notebook now, and hand it in as in
# [lab 00](00_start_here.ipynb). Then take whichever of these parts you like. If the core was hard going, skip
# to the last, **More practice**.

# %% [markdown] tags=["optional"]
# ### Challenge: `next_by_rule` (no marks)
#
# Is Life special, or would any rules do? Write a version that takes its rules as two lists.


# %% extra="next_by_rule"
def next_by_rule(board: np.ndarray, survive: list[int], born: list[int]) -> np.ndarray:
    """Return the next board of 0s and 1s, under any rules. Life's are survive=[2, 3] and born=[3].

    A live cell stays alive if its count of live neighbours is in `survive`, and a dead cell comes alive
    if its count is in `born`. All other cells are dead. Either list may be empty.

    >>> next_by_rule(np.array([[1, 1, 0], [0, 0, 0]]), [], [2])
    array([[0, 0, 0],
           [1, 1, 0]])
    """
    ### BEGIN SOLUTION
    counts = count_neighbours(board)
    lives_on = (board == 1) & np.isin(counts, survive)
    comes_alive = (board == 0) & np.isin(counts, born)
    return (lives_on | comes_alive).astype(int)
    ### END SOLUTION


# %% tags=["demo", "optional"]
check("next_by_rule", next_by_rule)

# %% [markdown] tags=["optional"]
# **Predict.** Each rule starts from the project's 35% board. Which will freeze, and which will boil?

# %% tags=["demo", "optional"]
rules = [([1, 2, 3, 4, 5], [3]), ([2, 3], [3]), ([], [2])]  # (survive, born): try your own

if ready(count_neighbours=count_neighbours, next_by_rule=next_by_rule):
    for rule, panel in zip(rules, plots.row(len(rules)), strict=True):
        latest = (noise < 0.35).astype(int)
        for _ in range(100):
            previous, latest = latest, np.array(next_by_rule(latest, *rule), dtype=int)
        plots.board(latest, title="Survive {}, born {}".format(*rule), ax=panel)
        changing = np.sum(latest != previous)
        print("Survive {}, born {}:".format(*rule), changing, "cells change at generation 100")

# %% [markdown] tags=["optional"]
# Most rules either freeze or boil, and Life is balanced between the two. The lecture suggests a book about that balance:
# Roger Lewin's *Complexity: Life at the Edge of Chaos*.
#
# **Open end.** Find another balanced rule, with between 10 and 100 cells changing at generation 100. Does it have a glider?
#
# ### The same job in SciPy
#
# Adding up a little block round every cell is called a *convolution*. It is also how many neural networks look at
# pictures, except that they learn the numbers in the block.

# %% tags=["demo", "optional", "library"]
from scipy.signal import convolve2d

soup = np.random.default_rng(0).integers(0, 2, (8, 12))
theirs = convolve2d(soup, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], mode="same")
print("SciPy's top row:", theirs[0])

if ready(count_neighbours=count_neighbours):
    yours = np.array(count_neighbours(soup))
    print("Yours:          ", yours[0])
    print("They agree:", np.array_equal(yours, theirs))

# %% [markdown] tags=["optional"]
# ### More practice
#
# Here are as many questions on this lab as you like, to work on paper. Each has fresh numbers, and **Show a step**
# unfolds its working. A kind that you miss comes back.

# %% tags=["demo", "optional"]
widgets.practice(6)

# %% [markdown] tags=["optional"]
# For more coding, take a **twist**: one of this lab's exercises with a change to its rules. Remove both `#` signs
# below and run the cell. Each run draws another.

# %% tags=["demo", "optional"]
from mlcourse import twist

# challenge = twist(6)
# challenge

# %% [markdown]
# Next: [lab 07](07_som.ipynb) gives a grid of cells some data to organise itself around.

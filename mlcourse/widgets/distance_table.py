"""AHC's table of distances, as a picture."""

from collections.abc import Sequence

import numpy as np

from mlcourse.algorithms.ahc import Step
from mlcourse.plots import geometry
from mlcourse.plots.look import GREY, INK, colour_of, number
from mlcourse.plots.picture import NOWHERE, Frame, Layer, Lines, Picture, Words

WIDTH, MAX_ROWS = 255, 5


def distance_table(
    step: Step, coming: tuple[int, int] | None, names: Sequence[str], groups: np.ndarray, height: int
) -> Picture:
    """The table after this step, or the part that matters: the new cluster, the `coming` pair and those near."""
    wanted = [*(coming or ()), *(step.pair or ())[:1]] or [0]
    shown = sorted(list(dict.fromkeys([*wanted, *step.table[wanted[0]].argsort().tolist()]))[:MAX_ROWS])
    m, side = len(shown), max(len(shown), 3) + 1
    frame = Frame((-1.5, side - 1.5), (1.5 - side, 1.5), (WIDTH, height))

    def cells(*places: tuple[int, int]) -> np.ndarray:
        return np.reshape([(col, -row) for row, col in places], (-1, 2)).astype(float)

    body = list(np.ndindex(m, m))
    headings = [cells((i, -1), (-1, i)) for i in range(m)]
    colours = [colour_of(groups[step.members[cluster][0]]) for cluster in shown]
    new = shown.index(step.pair[0]) if step.pair else None
    pair = [shown.index(cluster) for cluster in coming or ()]
    smallest = cells((pair[0], pair[1]), (pair[1], pair[0])) if pair else NOWHERE
    drawn: list[Layer] = [
        Lines([geometry.squares(heading, 0.96) for heading in headings], colours, width=0, fill=0.35),
        Lines(
            [geometry.squares(cells(*(at for at in body if new in at)), 0.96)],
            GREY if new is None else colours[new],
            width=0,
            fill=0.13,
        ),
        Lines([geometry.squares(cells(*body))], GREY, width=0.5, opacity=0.5),
        Lines([geometry.squares(smallest, 0.9)], INK, width=2),
        Words(np.vstack(headings), [names[cluster] for cluster in shown for _ in "rc"], size=10.5),
        Words(cells(*body), [number(step.table[shown[r], shown[c]]) for r, c in body], size=11.5),
    ]
    key = [("□", INK, "the next pair to merge")] + [("", INK, "3…+9: point 3 and nine more")] * (
        len(groups) > 5
    )
    part = f": {m} of {len(step.members)} clusters" if m < len(step.members) else ""
    return Picture(frame, drawn, f"Distances{part}", key)

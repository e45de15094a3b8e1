"""Explorers of points, in which the learner can add, drag and remove them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from mlcourse.errors import InputError
from mlcourse.plots.picture import Frame
from mlcourse.plots.plane import Plane

from .explorer import Explorer
from .page import Control, Tools

DRAG, REMOVE = "Drag", "Remove"
REACH, BESIDE = 14, 6  # in pixels: how near a click must be to remove a point, and how far to step aside


class PointExplorer(Explorer):
    """`plane` holds the points. They can be edited in any picture that gives its `points`."""

    plane: Plane
    editable: tuple[str, ...] = ("plane",)
    # Each tool that adds a point, and the label that it gives. None stands for the nearest point's.
    adds: Mapping[str, Any] = {"Add": None}

    @cached_property
    def tool(self) -> Tools:
        adding = dict.fromkeys(self.adds, "Click the picture to add a point")
        tips = {DRAG: "Drag a point to move it", **adding, REMOVE: "Click a point to remove it"}
        return Tools("Tool", tips, DRAG, lambda: None)

    @property
    def X(self) -> np.ndarray:
        return self.plane.X

    def tools(self) -> list[Control]:
        return [self.tool]

    def slid(self, point: np.ndarray, xy: np.ndarray) -> np.ndarray:
        """The point, moved so that it is drawn at `xy`."""
        return self.plane.moved(point, xy)

    def dragged(self, name: str, index: int, xy: np.ndarray) -> None:
        frame = next(picture.frame for picture in self.shown.pictures if picture.points is not None)
        self.plane = self.plane.replacing(index, self.slid(self.plane.X[index], _rounded(xy, frame)))
        self.rerun()

    def clicked(self, picture: int, xy: np.ndarray) -> None:
        frame, points = self.shown.pictures[picture].frame, self.shown.pictures[picture].points
        if points is None or self.tool.value == DRAG:
            return
        gaps = np.hypot(*((points - xy) / frame.pixel).T)
        nearest = int(gaps.argmin())
        if self.tool.value in self.adds:
            if gaps[nearest] < 1:  # One point exactly on another could not be seen.
                xy = xy + np.copysign(BESIDE * frame.pixel, frame.corners.mean(axis=0) - xy)
            # Whatever the picture does not show of the new point is like the nearest one.
            point = self.slid(self.plane.X[nearest], _rounded(xy, frame))
            self.plane = self.plane.adding(point, like=nearest, label=self.adds[self.tool.value])
        elif gaps[nearest] > REACH:
            return
        elif len(points) == 1:
            raise InputError("That is the last point. Add another before you remove it.")
        else:
            self.plane = self.plane.without(nearest)
        self.rerun()


def _rounded(xy: np.ndarray, frame: Frame) -> np.ndarray:
    """To about a pixel, so that the sums in a caption can be checked by hand."""
    digits = np.ceil(-np.log10(frame.pixel)).astype(int)
    return np.array([*map(round, xy.tolist(), digits.tolist())])

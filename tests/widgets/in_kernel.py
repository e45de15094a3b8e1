"""An explorer as the kernel sees it, worked without a browser."""

import numpy as np

from mlcourse import widgets

NAMES = [name.removesuffix("_explorer") for name in widgets.__all__ if name.endswith("_explorer")]


def explorer(name, *data, **options):
    return getattr(widgets, f"{name}_explorer")(*data, **options)


def caption(shown, step=None):
    if step is not None:
        shown.player.go(step % len(shown.steps))
    return f"{shown.shown.headline} {shown.shown.detail}"


def editable(shown):
    """The first picture whose points can be edited, and its place among the pictures."""
    return next((one, place) for place, one in enumerate(shown.shown.pictures) if one.points is not None)


def spot(shown, across, up):
    """A place in that picture, from shares of its width and height."""
    low, _, high, _ = editable(shown)[0].frame.corners
    return low + np.array([across, up]) * (high - low)


def click(shown, tool, xy):
    shown.tool.value = [option for option in shown.tool.options if option.startswith(tool)][-1]
    shown.on_click(editable(shown)[1], np.array(xy, dtype=float))


def drag(shown, name, index, *places):
    for xy in places:
        shown.on_drag(name, index, np.array(xy, dtype=float))
    shown.on_drop()

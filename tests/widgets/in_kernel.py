"""An explorer as the kernel sees it, worked without a browser."""

from html import unescape

import numpy as np

from mlcourse import widgets

NAMES = [name.removesuffix("_explorer") for name in widgets.__all__ if name.endswith("_explorer")]


def explorer(name, *data, **options):
    return getattr(widgets, f"{name}_explorer")(*data, **options)


def go(shown, step):
    return shown.receive({"do": "seek", "at": step})


def press(shown, label, value=None, **more):
    return shown.receive({"do": "set", "name": label, "value": value, **more})


def control(shown, label):
    return next(one for one in shown.offered() if one.label == label)


def choose(shown, label, option):
    return press(shown, label, [*control(shown, label).options].index(option))


def message(shown):
    return unescape(shown.banner())


def gesture(shown, kind, picture, xy, **more):
    low, _, high, _ = shown.shown.pictures[picture].frame.corners
    place = ((np.array(xy) - low) / (high - low)).tolist()
    return shown.receive({"do": kind, "picture": picture, "place": place, **more})


def caption(shown, step=None):
    if step is not None:
        go(shown, step % len(shown.steps))
    return f"{shown.shown.headline} {shown.shown.detail}"


def editable(shown):
    """The first picture whose points can be edited, and its place among the pictures."""
    return next((one, place) for place, one in enumerate(shown.shown.pictures) if one.points is not None)


def spot(shown, across, up):
    """A place in that picture, from shares of its width and height."""
    low, _, high, _ = editable(shown)[0].frame.corners
    return low + np.array([across, up]) * (high - low)


def click(shown, tool, xy):
    choose(shown, "Tool", [option for option in shown.tool.options if option.startswith(tool)][-1])
    gesture(shown, "click", editable(shown)[1], xy)


def drag(shown, name, index, *places):
    picture = 1 if name == "cut" else editable(shown)[1] if name == "points" else 0
    for kind, xy in [*(("drag", xy) for xy in places), ("drop", places[-1])]:
        gesture(shown, kind, picture, xy, name=name, index=index)

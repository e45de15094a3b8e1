"""Menus, sliders and buttons, all of one look. Each checks the value that it is given to start from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as ui

from mlcourse.algorithms.ahc import LINKAGES
from mlcourse.algorithms.inputs import as_choice

OWN_DATA = "your data"
SNUG = {"description_width": "initial"}


def menu(label: str, options: Mapping[str, str] | Sequence[str], value: str, name: str = "") -> ui.Dropdown:
    """`options` are values, or map each value to its wording. `name` is the argument that gave `value`."""
    wording = options if isinstance(options, Mapping) else {option: option for option in options}
    value = as_choice(value.lower() if isinstance(value, str) else value, name or label.lower(), [*wording])
    pairs = [(text, option) for option, text in wording.items()]
    return ui.Dropdown(options=pairs, value=value, description=label, style=SNUG, layout={"width": "auto"})


def data_menu(data: Any, presets: Sequence[str]) -> ui.Dropdown:
    """`data` is None for the first preset, a preset's name, or the learner's own."""
    if data is None or isinstance(data, str):
        return menu("Data", presets, presets[0] if data is None else data)
    return menu("Data", [OWN_DATA, *presets], OWN_DATA)


def linkage_menu(value: str) -> ui.Dropdown:
    return menu("Linkage", {name: name for name in LINKAGES} | {"ward": "Ward"}, value)


def slider(
    label: str, values: Sequence[float], value: float, width: int = 190, *, live: bool = True
) -> ui.SelectionSlider:
    """Slides through round values, and through the starting `value` wherever that falls."""
    options = [(f"{one:.3g}", one) for one in sorted({*values, value})]
    return ui.SelectionSlider(
        options=options,
        value=value,
        continuous_update=live,
        description=label,
        style=SNUG,
        layout={"width": f"{width}px"},
    ).add_class("round-values")


def counter(label: str, value: int, least: int, most: int, width: int = 160) -> ui.IntSlider:
    return ui.IntSlider(value, least, most, description=label, style=SNUG, layout={"width": f"{width}px"})


def switch(label: str, value: bool) -> ui.Checkbox:
    return ui.Checkbox(bool(value), description=label, indent=False, layout={"width": "auto"})


def button(label: str, pressed: Callable[[], object], icon: str = "", **looks: Any) -> ui.Button:
    made = ui.Button(description=label, icon=icon, layout={"width": "auto"}, **looks)
    made.on_click(lambda _: pressed())
    return made


def tools(tips: Mapping[str, str]) -> ui.ToggleButtons:
    """Buttons of which one is always down, each with its tooltip."""
    return ui.ToggleButtons(options=[*tips], tooltips=[*tips.values()], style={"button_width": "auto"})


def number_box(label: str) -> ui.FloatText:
    box = ui.FloatText(step=0.1, description=label, style=SNUG)
    box.layout.width = f"{70 + 7 * len(label)}px"
    return box

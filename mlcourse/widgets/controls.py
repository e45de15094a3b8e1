"""Menus, sliders and buttons. Each writes its own HTML, and takes the value that the page sends back."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

from mlcourse.algorithms.inputs import as_choice

Answer = Callable[[], object] | None


class Control:
    """A labelled value. When the learner changes it, `answer` is called, or else the explorer runs again."""

    enabled = True

    def __init__(self, label: str, value: Any = None, answer: Answer = None) -> None:
        self.label, self.value, self.answer = label, value, answer

    def take(self, sent: Any) -> None:
        self.value = sent

    def html(self) -> str:
        name = escape(self.label)
        named = f'data-name="{name}" aria-label="{name}"'
        return f"<label><span>{name}</span>{self.field(named)}</label>"

    def field(self, named: str) -> str:
        raise NotImplementedError


class Menu(Control):
    """A choice among `options`, which are values, or map each value to its wording."""

    def __init__(self, label: str, options: Iterable[Any], value: Any, answer: Answer = None) -> None:
        self.options = dict(options) if isinstance(options, Mapping) else {one: str(one) for one in options}
        if value not in [*self.options]:
            value = as_choice(
                value.lower() if isinstance(value, str) else value, label.lower(), [*self.options]
            )
        super().__init__(label, value, answer)

    @property
    def wording(self) -> str:
        return self.options[self.value]

    def take(self, sent: Any) -> None:
        self.value = [*self.options][int(sent)]

    def field(self, named: str) -> str:
        options = (
            f'<option value="{i}"{" selected" if value == self.value else ""}>{escape(text)}</option>'
            for i, (value, text) in enumerate(self.options.items())
        )
        return f"<select {named}>{''.join(options)}</select>"


class Tools(Menu):
    """Buttons of which one is always down. `options` maps each to its tooltip."""

    def html(self) -> str:
        buttons = (
            f'<button data-name="{self.label}" value="{i}" title="{tip}" '
            f'aria-pressed="{str(tool == self.value).lower()}">{tool}</button>'
            for i, (tool, tip) in enumerate(self.options.items())
        )
        return f'<span class="tools" role="group" aria-label="{self.label}">{"".join(buttons)}</span>'


class Slider(Menu):
    """Slides through round `values`, and through the starting `value` wherever that falls."""

    def __init__(self, label: str, values: Iterable[float], value: float, answer: Answer = None) -> None:
        super().__init__(label, {one: f"{one:.3g}" for one in sorted({*values, value})}, value, answer)

    def field(self, named: str) -> str:
        place, text = [*self.options].index(self.value), self.options[self.value]
        scale = f'max="{len(self.options) - 1}" value="{place}" aria-valuetext="{text}"'
        return f'<input type="range" {named} {scale}><b>{text}</b>'


class Switch(Control):
    def field(self, named: str) -> str:
        return f'<input type="checkbox" {named}{" checked" if self.value else ""}>'


class NumberBox(Control):
    def take(self, sent: Any) -> None:
        self.value = float(sent or 0)

    def field(self, named: str) -> str:
        return f'<input type="number" step="0.1" {named} value="{self.value:.12g}">'


class Button(Control):
    def __init__(self, label: str, answer: Answer, *, enabled: bool = True, extra: str = "") -> None:
        super().__init__(label, None, answer)
        self.enabled, self.extra = enabled, extra  # `extra` holds further HTML attributes.

    def html(self, inside: str = "") -> str:
        # A button that is really disabled would drop the keyboard's focus.
        name, off = escape(self.label), str(not self.enabled).lower()
        return f'<button data-name="{name}" aria-disabled="{off}" {self.extra}>{inside or name}</button>'

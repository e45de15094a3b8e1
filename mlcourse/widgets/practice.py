"""Endless practice: questions with fresh numbers, which come back to the kinds that were missed."""

from collections.abc import Iterable
from functools import partial
from html import escape
from typing import Any

import ipywidgets as ui
import mistune

from mlcourse.bank import KINDS, choose
from mlcourse.checking import Kind
from mlcourse.checking.calling import perform
from mlcourse.checking.dice import generator_for
from mlcourse.checking.judging import judge
from mlcourse.checking.question import has_the_form
from mlcourse.checking.report import LOOKS, card, paragraphs
from mlcourse.errors import plain_errors
from mlcourse.formulae import as_mathml
from mlcourse.text import listed
from mlcourse.widgets.lasting import Lasting

__all__ = ["practice"]

BETWEEN = 2  # other questions, before a missed kind comes back
ANY_KIND = "A mixture"
STYLE = """<style>
.mlcourse-practice { border: 1px solid var(--jp-border-color2, #ddd); border-radius: 8px; padding: 8px 12px; }
.mlcourse-practice .widget-html-content { line-height: 1.6; font-size: 14px; min-width: 0; overflow-x: auto; }
.mlcourse-practice .widget-hbox { flex-flow: row wrap; }
.mlcourse-practice p { margin: 6px 0; }
.mlcourse-practice math { font-size: 1.1em;
  font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "DejaVu Math TeX Gyre", math; }
.mlcourse-practice table { border-collapse: collapse; margin: 8px 0; }
.mlcourse-practice td, .mlcourse-practice th { border: 1px solid #8886; padding: 1px 12px; }
</style>"""


class _Renderer(mistune.HTMLRenderer):
    """Formulae become MathML, because Colab does not typeset LaTeX inside a widget."""

    def inline_math(self, text: str) -> str:
        return as_mathml(text)

    def block_math(self, text: str) -> str:
        return as_mathml(text, in_line=False)


def as_html(markdown: str) -> str:
    return str(mistune.create_markdown(renderer=_Renderer(), plugins=["table", "math"])(markdown))


class Practice(Lasting):
    """A kind counts as missed unless it is right at the first try, with none of the working shown."""

    def __init__(self, kinds: list[Kind], seed: int | None) -> None:
        self.kinds, self.rng = kinds, generator_for("practice", seed)
        self.pack: list[Kind] = []
        self.last_asked: dict[Kind, int] = {}
        self.missed: list[Kind] = []
        self.turn = self.returns = self.tried = self.right = 0
        self.menu = ui.Dropdown(options=[(ANY_KIND, None), *((kind.title, kind) for kind in kinds)])
        self.score = ui.HTML(layout={"margin": "2px 12px"})
        self.question, self.feedback, self.working = ui.HTML(), ui.HTML(), ui.HTML()
        self.answer = ui.Text(placeholder="Your answer")
        self.checker = ui.Button(description="Check", button_style="primary")
        self.stepper = ui.Button(description="Show a step")
        self.skipper = ui.Button(description="Skip")
        self.onward = ui.Button(description="Next question")
        self.menu.observe(lambda _: self.ask(), "value")
        self.answer.on_msg(
            self._on_enter
        )  # `on_submit` is deprecated, and `observe` also fires on leaving the box.
        self.checker.on_click(lambda _: self.check())
        self.stepper.on_click(lambda _: self.unfold())
        # Each of these works only when the other does not, so a double click on "Next" cannot pass a question by.
        self.skipper.on_click(lambda _: None if self.begun else self.ask())
        self.onward.on_click(lambda _: self.ask() if self.begun else None)
        parts = [
            ui.HBox([self.menu, self.score, ui.HTML(STYLE)]),
            self.question,
            ui.HBox([self.answer, self.checker]),
            ui.HBox([self.stepper, self.skipper, self.onward]),
            self.feedback,
            self.working,
        ]
        super().__init__(parts, layout={"max_width": "760px"})
        self.add_class("mlcourse-practice")
        self.ask()

    def ask(self) -> None:
        self.kind = self.menu.value or self._next_kind()
        self.last_asked[self.kind] = self.turn
        self.drawn = self.kind.draw(int(self.rng.integers(2**62)))
        self.begun = self.solved = False
        self.shown = 0
        again = " · <i>again, with new numbers</i>" * (self.kind in self.missed)
        self.question.value = (
            f"<p><b>Question {self.tried + 1}. {escape(self.kind.title)}</b>{again}</p>"
            f"{as_html(self.drawn.wording)}{self.drawn.picture}{as_html(self.drawn.form)}"
        )
        self.answer.value = self.feedback.value = ""
        self._refresh()

    def check(self) -> None:
        typed, question = self.answer.value.strip(), self.drawn.question
        if self.solved:
            return
        if not typed:
            self._say("not_attempted", "Type your answer in the box first", [])
            return
        report = judge(question, partial(perform, typed))
        if report.status != "passed" and not report.mistake and not has_the_form(question, typed):
            # A slip in typing is not a miss.
            self._say("not_attempted", "That is not in the form that the question asks for", report.findings)
            return
        self.solved = report.status == "passed"
        self._record(right=self.solved)
        if self.solved:
            back = ["This kind will come back, for you to try unaided."] * (self.kind in self.missed)
            self._say("passed", "That is right", back)
        else:
            self._say("failed", "Not right yet", report.findings)
        self._refresh()

    def unfold(self) -> None:
        self.shown = min(self.shown + 1, len(self._steps()))
        self._record(right=False)
        self._refresh()

    def still(self) -> dict[str, str]:
        note = "Run this cell for as many questions as you like, each checked and explained."
        question = self.drawn.wording + f"\n\n{self.drawn.form}"
        return {
            "text/html": f"<p><i>{note} Here is one:</i></p>{_for_a_saved_page(question)}{self.drawn.picture}",
            "text/plain": f"Practice questions. {note}",
        }

    def _on_enter(self, _: Any, content: dict, buffers: Any) -> None:
        if content.get("event") == "submit":
            self.check()

    def _steps(self) -> list[str]:
        return [*self.drawn.working, f"The answer is `{self.drawn.key}`."]

    def _next_kind(self) -> Kind:
        """A missed kind if one is due, and otherwise the next in a shuffled pack."""
        self.turn += 1
        due = [kind for kind in self.missed if self.turn - self.last_asked[kind] > BETWEEN]
        # Two in a row at most, so that someone who is struggling still meets the other kinds.
        self.returns = self.returns + 1 if due and self.returns < 2 else 0
        if self.returns:
            return min(due, key=self.last_asked.__getitem__)
        self.pack = self.pack or [self.kinds[i] for i in self.rng.permutation(len(self.kinds))]
        return self.pack.pop()

    def _record(self, *, right: bool) -> None:
        """Only the first thing done with a question counts."""
        if self.begun:
            return
        self.begun, self.tried, self.right = True, self.tried + 1, self.right + right
        self.missed = [kind for kind in self.missed if kind is not self.kind] + [self.kind] * (not right)

    def _say(self, status: str, title: str, findings: Iterable[str]) -> None:
        sign, _, colour = LOOKS[status]
        self.feedback.value = card(sign, title, paragraphs(list(findings)), colour)

    def _refresh(self) -> None:
        steps = self._steps()
        items = "".join(f"<li>{as_html(step)}</li>" for step in steps[: self.shown])
        self.working.value = items and f"<ol>{items}</ol>"
        self.stepper.disabled = self.shown == len(steps)
        self.checker.disabled = self.answer.disabled = self.solved
        self.skipper.disabled, self.onward.disabled = self.begun, not self.begun
        self.onward.button_style = "primary" if self.solved or self.stepper.disabled else ""
        titles = [kind.title for kind in self.missed]
        due = f" · To come back: {escape(listed(titles)) if len(titles) < 3 else f'{len(titles)} kinds'}"
        self.score.value = f"{self.right} of {self.tried} right first time{due * bool(titles)}" * bool(
            self.tried
        )


def _for_a_saved_page(markdown: str) -> str:
    """JupyterLab strips MathML from a notebook that it does not trust, but still typesets LaTeX."""
    return str(mistune.create_markdown(plugins=["table", "math"])(markdown))


@plain_errors
def practice(labs: Any = None, seed: int | None = None, *, kinds: Any = None) -> ui.Widget:
    """Questions to work by hand, with new numbers each time.

    `labs` is a number, a name, a list or a range such as "1-5". `kinds` adds kinds by name, or your own.
    """
    return Practice(choose(KINDS, labs, kinds), seed)

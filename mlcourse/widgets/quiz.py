"""The revision quiz: one question at a time, with every option explained."""

import random
from collections import Counter
from dataclasses import replace
from html import escape

import ipywidgets as ui

from mlcourse.content.quiz import Option, QuizQuestion, read_quiz
from mlcourse.errors import plain_errors

from .lasting import Lasting

__all__ = ["quiz"]

EVERYTHING = "All topics"
OPTIONS = 4
STYLE = """<style>
.mlcourse-quiz .widget-html-content { line-height: 1.5; font-size: 14px; }
.mlcourse-quiz .option { white-space: normal; text-align: left; line-height: 1.5; font-size: 14px;
                         padding: 8px 12px; border-radius: 4px; }
/* A button that has just appeared under the mouse lets the second half of a double click go by. */
.mlcourse-quiz { user-select: none; }
.mlcourse-quiz button { animation: mlcourse-deaf 0.5s; }
@keyframes mlcourse-deaf { from, to { pointer-events: none; } }
</style>"""


def explanation(card: QuizQuestion, chosen: Option) -> str:
    """Every option with its reason. Ticks and words carry the verdict as well as colour."""
    rows = []
    for option in card.options:
        mark, colour = ("✓", "#009e73") if option.right else ("✗", "#d55e00" if option is chosen else "#999")
        yours = " <i>(your answer)</i>" if option is chosen else ""
        rows.append(
            f'<div style="border-left: 4px solid {colour}; padding: 2px 10px; margin: 8px 0">'
            f"<b>{mark} {escape(option.text)}</b>{yours}<br>{escape(option.why)}</div>"
        )
    verdict = "That's right." if chosen.right else "Not this time."
    return f"<b>{verdict}</b>{''.join(rows)}See “{escape(card.section)}” in lab <b>{card.lab}</b>."


def scoreboard(asked: list[QuizQuestion], missed: list[QuizQuestion]) -> str:
    """The score in each topic, and the sections to read again."""
    rows = []
    for (topic, lab), total in Counter((card.topic, card.lab) for card in asked).items():
        sections = [card.section for card in missed if card.topic == topic]
        advice = f"{lab}: {', '.join(dict.fromkeys(sections))}" if sections else "Nothing"
        rows.append((topic, f"{total - len(sections)} of {total}", advice))
    cell = 'style="text-align: left; vertical-align: top; padding: 2px 20px 2px 0"'
    head = "".join(f"<th {cell}>{title}</th>" for title in ("Topic", "Score", "To read again"))
    body = "".join(f"<tr>{''.join(f'<td {cell}>{escape(text)}</td>' for text in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


class Quiz(Lasting):
    """A round of questions, then a scoreboard and the chance to retry the missed ones."""

    def __init__(self, cards: list[QuizQuestion], topic: str, seed: int | None) -> None:
        self.cards = cards
        self.random = random.Random(seed)
        topics = [EVERYTHING, *dict.fromkeys(card.topic for card in cards)]
        self.topic = ui.Dropdown(options=topics, value=topic)
        self.score = ui.HTML(layout={"margin": "4px 12px"})
        self.question = ui.HTML()
        self.feedback = ui.HTML()
        self.buttons = [ui.Button(layout={"width": "auto", "height": "auto"}) for _ in range(OPTIONS)]
        self.choices = ui.VBox(self.buttons)
        self.onward = ui.Button(button_style="primary", layout={"width": "16em"})
        self.again = ui.Button(button_style="primary", layout={"width": "16em"})
        for button in self.buttons:
            button.add_class("option")
            button.on_click(self.answer)
        self.onward.on_click(lambda _: self.advance())
        self.again.on_click(lambda _: self.retry())
        self.topic.observe(lambda _: self.start(self.in_topic()), "value")
        header = ui.HBox([self.topic, self.score, ui.HTML(STYLE)])
        parts = [header, self.question, self.choices, self.feedback, self.onward, self.again]
        super().__init__(parts, layout={"max_width": "720px"})
        self.add_class("mlcourse-quiz")
        self.start(self.in_topic())

    def in_topic(self) -> list[QuizQuestion]:
        return [card for card in self.cards if self.topic.value in (EVERYTHING, card.topic)]

    def start(self, cards: list[QuizQuestion]) -> None:
        self.round = [replace(c, options=tuple(self.random.sample(c.options, OPTIONS))) for c in cards]
        self.chosen: list[Option] = []
        self.position = 0
        self.show()

    def missed(self) -> list[QuizQuestion]:
        return [card for card, option in zip(self.round, self.chosen, strict=False) if not option.right]

    def answer(self, button: ui.Button) -> None:
        # Each button works only at its own stage, because a second click can be on its way before it hides.
        if len(self.chosen) == self.position < len(self.round):
            self.chosen.append(self.round[self.position].options[self.buttons.index(button)])
            self.show()

    def advance(self) -> None:
        if len(self.chosen) > self.position:
            self.position += 1
            self.show()

    def retry(self) -> None:
        if self.position == len(self.round):
            self.start(self.missed() or self.in_topic())

    def show(self) -> None:
        right = len(self.chosen) - len(self.missed())
        asking = len(self.chosen) == self.position < len(self.round)
        self.choices.layout.display = None if asking else "none"
        self.onward.layout.display = None if len(self.chosen) > self.position else "none"
        self.again.layout.display = None if self.position == len(self.round) else "none"
        if self.position == len(self.round):
            self.score.value = "Finished"
            self.question.value = f"<h4>You got {right} of {len(self.round)} right.</h4>"
            self.feedback.value = scoreboard(self.round, self.missed())
            self.again.description = "Retry the ones I missed" if self.missed() else "Start again"
            return
        card = self.round[self.position]
        self.score.value = f"Question {self.position + 1} of {len(self.round)} · {right} right so far"
        self.question.value = f'<p style="font-size: 16px; margin: 10px 0">{escape(card.text)}</p>'
        for button, option in zip(self.buttons, card.options, strict=True):
            button.description = option.text
        self.feedback.value = "" if asking else explanation(card, self.chosen[-1])
        self.onward.description = "Next question" if self.position + 1 < len(self.round) else "See my score"

    def still(self) -> dict[str, str]:
        """The questions on paper."""
        items = "".join(
            f"<li>{escape(card.text)}<ul>{''.join(f'<li>{escape(o.text)}</li>' for o in card.options)}</ul></li>"
            for card in self.round
        )
        return {
            "text/html": f"<p>Run this cell to answer these and see each option explained.</p><ol>{items}</ol>"
        }

    def __repr__(self) -> str:
        return f"A quiz of {len(self.round)} questions. Run this cell in JupyterLab to take it."


@plain_errors
def quiz(topic: str | None = None, *, seed: int | None = None) -> ui.Widget:
    """The revision quiz, on one topic (such as "k-means") or on them all. `seed` fixes the options' order."""
    cards = read_quiz()
    topics = {name.casefold(): name for name in [EVERYTHING, *(card.topic for card in cards)]}
    wanted = str(EVERYTHING if topic is None else topic).strip().casefold()
    if wanted not in topics:
        raise ValueError(f"The quiz has no topic {topic!r}. Choose from: {', '.join(topics.values())}.")
    return Quiz(cards, topics[wanted], seed)

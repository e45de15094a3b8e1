"""The revision quiz and endless practice: one question at a time, for one learner or for a room."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import mistune

from mlcourse.bank import Bank
from mlcourse.checking import Kind
from mlcourse.checking.calling import perform
from mlcourse.checking.dice import generator_for
from mlcourse.checking.judging import judge
from mlcourse.checking.question import has_the_form
from mlcourse.checking.report import LOOKS, card, paragraphs
from mlcourse.content.quiz import Option, QuizQuestion
from mlcourse.errors import plain_errors
from mlcourse.formulae import as_mathml
from mlcourse.text import listed

from .page import FULL_WINDOW, Button, Menu, Message, Page

BETWEEN = 2  # other questions, before a missed kind comes back
ANY_KIND, EVERYTHING, LETTERS = "A mixture", "All topics", "ABCDEF"
ONWARD = 'data-onward="" data-focus="" class="primary"'  # for the button that a clicker presses


class Revision(Page):
    """A menu and a score, above a question. Only the buttons on show work, so a second click does no harm."""

    menu: Menu

    def score(self) -> str:
        raise NotImplementedError

    def body(self) -> str:
        raise NotImplementedError

    def receive(self, message: Message) -> Message:
        if message["do"] == "set":
            self.typed = (message.get("typed") or "").strip()
            self.work(message)
        header = f'<div class="row">{self.menu.html()}<span>{self.score()}</span>{FULL_WINDOW}</div>'
        return {"html": header + self.body()}


class Quiz(Revision):
    """The revision quiz, on one topic (such as "k-means") or on them all. `seed` fixes the options' order."""

    kind = "quiz"

    @plain_errors
    def __init__(self, topic: str | None = None, *, seed: int | None = None) -> None:
        self.cards, self.random = Bank().cards, random.Random(seed)
        topics = {name.casefold(): name for name in [EVERYTHING, *(one.topic for one in self.cards)]}
        wanted = str(EVERYTHING if topic is None else topic).strip().casefold()
        if wanted not in topics:
            raise ValueError(f"The quiz has no topic {topic!r}. Choose from: {', '.join(topics.values())}.")
        self.menu = Menu("Topic", topics.values(), topics[wanted], self.start)
        self.start()

    def start(self, cards: Iterable[QuizQuestion] = ()) -> None:
        cards = cards or [one for one in self.cards if self.menu.value in (EVERYTHING, one.topic)]
        self.round = [
            replace(one, options=tuple(self.random.sample(one.options, len(one.options)))) for one in cards
        ]
        self.chosen: list[Option | None] = []  # None stands for an answer that was shown.
        self.position = 0

    def missed(self) -> list[QuizQuestion]:
        return [
            one for one, chosen in zip(self.round, self.chosen, strict=False) if not (chosen and chosen.right)
        ]

    def advance(self) -> None:
        self.position += 1

    def offered(self) -> list[Any]:
        if self.position == len(self.round):
            label = "Retry the ones I missed" if self.missed() else "Start again"
            return [self.menu, Button(label, lambda: self.start(self.missed()), extra=ONWARD)]
        if len(self.chosen) > self.position:
            label = "Next question" if self.position + 1 < len(self.round) else "See my score"
            return [self.menu, Button(label, self.advance, extra=ONWARD)]
        options = [
            Button(
                letter, partial(self.chosen.append, option), extra=f'class="option" data-letter="{letter}"'
            )
            for letter, option in zip(LETTERS, self.round[self.position].options, strict=False)
        ]
        return [
            self.menu,
            *options,
            Button("Show the answer", lambda: self.chosen.append(None), extra='data-onward=""'),
        ]

    def score(self) -> str:
        if self.position == len(self.round):
            return "Finished"
        right = len(self.chosen) - len(self.missed())
        return f"Question {self.position + 1} of {len(self.round)} · {right} right so far"

    def body(self) -> str:
        _, *buttons, onward = self.offered()
        if self.position == len(self.round):
            right = len(self.round) - len(self.missed())
            question = f"<b>You got {right} of {len(self.round)} right.</b>"
            options, said = "", self.scoreboard()
        else:
            asked = self.round[self.position]
            question, said = escape(asked.text), "" if buttons else _explanation(asked, self.chosen[-1])
            options = "".join(
                button.html(f"<span>{button.label}</span> <span>{escape(option.text)}</span>")
                for button, option in zip(buttons, asked.options, strict=False)
            )
        return (
            f'<div class="question" aria-live="polite">{question}</div><div>{options}</div>'
            f'<div aria-live="polite">{said}</div><div class="row buttons">{onward.html()}</div>'
        )

    def scoreboard(self) -> str:
        """Return the score in each topic, and the sections to read again."""
        rows = "<tr><th>Topic</th><th>Score</th><th>To read again</th></tr>"
        for (topic, lab), total in Counter((one.topic, one.lab) for one in self.round).items():
            sections = [one.section for one in self.missed() if one.topic == topic]
            advice = f"{lab}: {', '.join(dict.fromkeys(sections))}".rstrip(": ") if sections else "Nothing"
            cells = topic, f"{total - len(sections)} of {total}", advice
            rows += f"<tr>{''.join(f'<td>{escape(text)}</td>' for text in cells)}</tr>"
        return f"<table>{rows}</table>"

    def still(self) -> str:
        items = ""
        for one in self.round:
            options = "".join(f"<li>{escape(option.text)}</li>" for option in one.options)
            items += f'<li>{escape(one.text)}<ol type="A" style="list-style:upper-alpha">{options}</ol></li>'
        return f"<p>Run this cell to answer these and see each option explained.</p><ol>{items}</ol>"

    def __repr__(self) -> str:
        return f"A quiz of {len(self.round)} questions. Run this cell in JupyterLab to take it."


def _explanation(asked: QuizQuestion, chosen: Option | None) -> str:
    """Return every option with its reason. Ticks and words carry the verdict as well as colour."""
    html = "" if chosen is None else "<b>That's right.</b>" if chosen.right else "<b>Not this time.</b>"
    for letter, option in zip(LETTERS, asked.options, strict=False):
        mark, look = ("✓", "right") if option.right else ("✗", "wrong" if option is chosen else "")
        yours = " <i>(your answer)</i>" if option is chosen else ""
        html += (
            f'<div class="option {look}"><span>{letter}</span> '
            f"<span><b>{mark} {escape(option.text)}</b>{yours}<br>{escape(option.why)}</span></div>"
        )
    section = f"“{escape(asked.section)}” in " if asked.section else ""
    return f"{html}See {section}lab <b>{escape(asked.lab)}</b>."


class MathmlRenderer(mistune.HTMLRenderer):
    """Formulae become MathML, because Colab does not typeset LaTeX inside a widget."""

    def inline_math(self, text: str) -> str:
        return as_mathml(text)

    def block_math(self, text: str) -> str:
        return as_mathml(text, in_line=False)


def as_html(markdown: str) -> str:
    return str(mistune.create_markdown(renderer=MathmlRenderer(), plugins=["table", "math"])(markdown))


class Practice(Revision):
    """Questions to work by hand, with new numbers each time.

    `labs` is a number, a name, a list or a range such as "1-5". `kinds` adds kinds by name, or your own. A kind
    comes back unless it is right at the first try, with none of the working shown.
    """

    kind = "practice"

    @plain_errors
    def __init__(self, labs: Any = None, seed: int | None = None, *, kinds: Any = None) -> None:
        bank = Bank()
        self.kinds, self.rng = bank.choose(bank.kinds, labs, kinds), generator_for("practice", seed)
        self.pack: list[Kind] = []
        self.last_asked: dict[Kind, int] = {}
        self.missed: list[Kind] = []
        self.turn = self.returns = self.tried = self.right = self.draws = 0
        self.menu = Menu("Kind", {None: ANY_KIND} | {kind: kind.title for kind in self.kinds}, None, self.ask)
        self.ask()

    def ask(self) -> None:
        self.asked = self.menu.value or self._next_kind()
        self.last_asked[self.asked] = self.turn
        self.drawn = self.asked.draw(int(self.rng.integers(2**62)))
        self.steps = [*self.drawn.working, f"The answer is `{self.drawn.key}`."]
        self.begun = self.solved = False
        self.draws, self.shown, self.feedback = self.draws + 1, 0, ""
        again = " · <i>again, with new numbers</i>" if self.asked in self.missed else ""
        self.question = (
            f"<p><b>Question {self.tried + 1}. {escape(self.asked.title)}</b>{again}</p>"
            f"{as_html(self.drawn.wording)}{self.drawn.picture}{as_html(self.drawn.form)}"
        )

    def check(self) -> None:
        typed, question = self.typed, self.drawn.question
        if not typed:
            return self._say("not_attempted", "Type your answer in the box first", [])
        report = judge(question, partial(perform, typed))
        if report.status != "passed" and not report.mistake and not has_the_form(question, typed):
            # A slip in typing is not a miss.
            return self._say(
                "not_attempted", "That is not in the form that the question asks for", report.findings
            )
        self.solved = report.status == "passed"
        self._record(right=self.solved)
        if not self.solved:
            return self._say("failed", "Not right yet", report.findings)
        back = ["This kind will come back, for you to try unaided."] if self.asked in self.missed else []
        return self._say("passed", "That is right", back)

    def unfold(self) -> None:
        self.shown += 1
        self._record(right=False)

    def offered(self) -> list[Any]:
        done, more = self.solved or self.shown == len(self.steps), self.shown < len(self.steps)
        return [
            self.menu,
            Button("Check", self.check, enabled=not self.solved, extra='data-enter="" class="primary"'),
            Button("Show a step", self.unfold, enabled=more, extra="" if done else 'data-onward=""'),
            Button("Skip", self.ask, enabled=not self.begun),
            Button("Next question", self.ask, enabled=self.begun, extra=ONWARD if done else ""),
        ]

    def score(self) -> str:
        titles = [kind.title for kind in self.missed]
        score = f"{self.right} of {self.tried} right first time" if self.tried else ""
        if titles:
            score += (
                f" · To come back: {escape(listed(titles)) if len(titles) < 3 else f'{len(titles)} kinds'}"
            )
        return score

    def body(self) -> str:
        check, *others = (button.html() for button in self.offered()[1:])
        state = "readonly" if self.solved else "" if self.shown else 'data-focus=""'
        working = "".join(f"<li>{as_html(step)}</li>" for step in self.steps[: self.shown])
        return (
            f'<div class="question" aria-live="polite">{self.question}</div><div class="row buttons">'
            f'<input type="text" aria-label="Your answer" placeholder="Your answer" data-turn="{self.draws}" {state}>'
            f'{check}{"".join(others)}</div><div aria-live="polite">{self.feedback}<ol>{working}</ol></div>'
        )

    def still(self) -> str:
        # JupyterLab strips MathML from a notebook that it does not trust, but still typesets LaTeX.
        question = mistune.create_markdown(plugins=["table", "math"])(
            f"{self.drawn.wording}\n\n{self.drawn.form}"
        )
        return f"<p><i>{self!r} Here is one:</i></p>{question}{self.drawn.picture}"

    def __repr__(self) -> str:
        return "Run this cell for as many practice questions as you like, each checked and explained."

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
        self.missed = [kind for kind in self.missed if kind is not self.asked]
        if not right:
            self.missed.append(self.asked)

    def _say(self, status: str, title: str, findings: Iterable[str]) -> None:
        sign, _, colour = LOOKS[status]
        self.feedback = card(sign, title, paragraphs(list(findings)), colour)


quiz, practice = Quiz, Practice

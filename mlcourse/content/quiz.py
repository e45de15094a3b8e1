"""The questions in quiz.toml: the revision quiz, and the kinds in which an exam asks why and which."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.resources import files

from numpy.random import Generator

from mlcourse.checking import Drawn, Kind, Mistake
from mlcourse.checking.dice import pick
from mlcourse.content.writing import LETTERS

# These sections of the labs go beyond the lectures.
BEYOND = {
    "Scaling",
    "A better start",
    "Linkage",
    "Gliders and guns",
    "Cooling down",
    "The U-matrix",
    "The silhouette",
}


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    right: bool


@dataclass(frozen=True)
class QuizQuestion:
    topic: str
    lab: str
    section: str
    text: str
    options: tuple[Option, ...]


@cache
def _topics() -> list[dict]:
    return tomllib.loads(files("mlcourse.content").joinpath("quiz.toml").read_text(encoding="utf-8"))["topic"]


def quiz_question(
    text: str, right: Sequence[str], wrong: Sequence[Sequence[str]], section: str = ""
) -> QuizQuestion:
    """Return a question for the quiz. Each option is a pair: its words, and why it is right or wrong."""
    if not 1 <= len(wrong) <= 5 or any(isinstance(one, str) or len(one) != 2 for one in (right, *wrong)):
        raise TypeError("A quiz question has one right option and up to five wrong. Each is (words, why).")
    options = tuple(Option(one[0], one[1], right=one is right) for one in (right, *wrong))
    return QuizQuestion("", "", section, text, options)


def read_quiz() -> list[QuizQuestion]:
    """Return every question, in the order of the course, with its right option first."""
    return [
        replace(quiz_question(**question), topic=topic["name"], lab=topic["lab"])
        for topic in _topics()
        for question in topic["question"]
    ]


def quiz_kinds(cards: Sequence[QuizQuestion]) -> Iterator[Kind]:
    """Make each question of the quiz a kind, named as in `quiz_03_2`, whose draws shuffle its options."""
    numbers: Counter[str] = Counter()
    for card in cards:
        numbers[card.lab] += 1
        yield Kind(
            f"quiz_{re.split(r'[^A-Za-z0-9]', card.lab)[0]}_{numbers[card.lab]}",
            partial(_shuffled, card),
            title=f"{card.topic}: multiple choice",
            lab=card.lab,
            marks=1,
            minutes=1.5,
            understanding=not any(map(str.isdigit, card.text)),
            beyond=card.section in BEYOND or "linkage" in card.text or "silhouette" in card.text,
        )


def _shuffled(card: QuizQuestion, rng: Generator) -> Drawn:
    order = rng.permutation(len(card.options)).tolist()
    options = [card.options[index] for index in order]
    return Drawn(
        card.text,
        order.index(0) + 1,
        options=[option.text for option in options],
        working=[card.options[0].why],
        mistakes=[Mistake(f"option_{n}", n, one.why) for n, one in enumerate(options, 1) if not one.right],
    )


def matching_kinds() -> Iterator[Kind]:
    """Make a kind of each topic's sets of statements to match."""
    for topic in _topics():
        for one in topic["matching"]:
            generator = partial(_matched, one)
            yield Kind(one["name"], generator, title=one["title"], lab=topic["lab"], understanding=True)


def _matched(stored: dict, rng: Generator) -> Drawn:
    cases = [(pick(rng, *case["statements"]), case["option"], case["why"]) for case in stored["case"]]
    cases = [cases[i] for i in rng.permutation(len(cases))]
    statements = [f"**{name}.** {case[0]}" for name, case in zip(LETTERS, cases, strict=False)]
    text = "\n\n".join([stored["text"], *statements])
    return matching(rng, text, [case[1:] for case in cases], stored["spare"])


def matching(
    rng: Generator, text: str, cases: Sequence[Sequence[str]], spare: Sequence[str], picture: str = ""
) -> Drawn:
    """Ask which option goes with each lettered statement or plot. A case is its option, and why."""
    options = rng.permutation([*(option for option, _ in cases), *spare]).tolist()
    answer = [options.index(option) + 1 for option, _ in cases]
    names = LETTERS[: len(cases)]
    return Drawn(
        f"{text}\n\nChoose from:",
        answer,
        options=options,
        picture=picture,
        form=f"Give the number of your choice for each, in the form `[{', '.join(names)}]`.",
        working=[f"{name} is {n}. {case[1]}" for name, n, case in zip(names, answer, cases, strict=True)],
    )

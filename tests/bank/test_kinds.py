"""Every kind of question: fair, right by an independent oracle, and different for each student."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from itertools import product

import numpy as np
import pytest
from latex2mathml.converter import convert
from scipy.optimize import linprog
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score

from mlcourse import Drawn, Kind, Mistake, assess
from mlcourse.bank import KINDS, TWISTS, Bank, main
from tests.bank import from_the_page

BANK = Bank()
SEEDS = [pytest.param(range(24), id="24"), pytest.param(range(1000, 1500), id="500", marks=pytest.mark.long)]


def as_a_student_types(value, decimals):
    return str(np.round(np.array(value, dtype=float), 6 if decimals is None else decimals).tolist())


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if not kind.understanding])
def test_draws_are_fair_and_right_and_name_each_mistake(name, seeds):
    keys = Counter()
    for seed in seeds:
        drawn = KINDS[name].draw(seed)
        question, page = drawn.question, from_the_page.Page(drawn.wording, drawn.picture)
        worked = np.array(getattr(from_the_page, name)(page), dtype=float)
        np.testing.assert_allclose(question.answer, worked, atol=1e-9, err_msg=drawn.wording)
        for typed in (as_a_student_types(worked, drawn.decimals), drawn.key):
            assert assess(question, typed).status == "passed"
        assert len(question.mistakes) >= 2
        for mistake in question.mistakes:
            report = assess(question, as_a_student_types(mistake.wrong, drawn.decimals))
            assert (report.mistake, report.findings) == (mistake.name, (mistake.advice,)), drawn.wording
        assert all(abs(n) <= 250 and (n * 100).denominator == 1 for n in from_the_page.numbers(drawn.wording))
        worked_out = from_the_page.numbers(" ".join(drawn.working))
        assert set(from_the_page.numbers(drawn.key)) <= set(worked_out), "the working reaches the answer"
        keys[drawn.key] += 1
    same_answer = sum(count * (count - 1) for count in keys.values()) / (len(seeds) * (len(seeds) - 1))
    assert same_answer < 0.1


@pytest.mark.parametrize("name", KINDS)
def test_a_seed_gives_one_question_and_it_can_be_typeset(name):
    first, again = KINDS[name].draw([7, 2**70]), KINDS[name].draw([7, 2**70])
    assert (first.wording, first.picture, first.key) == (again.wording, again.picture, again.key)
    for text in (first.wording, first.form, *first.working):
        assert text.count("$") % 2 == 0 and "np." not in text
        assert not any("\\" in convert(formula) for formula in re.findall(r"\$(.+?)\$", text))


def chosen(drawn):
    return [drawn.options[number - 1] for number in np.ravel(drawn.answer)]


def test_each_statement_and_quiz_question_is_keyed_to_its_own_option():
    topics = tomllib.loads(files("mlcourse.content").joinpath("quiz.toml").read_text(encoding="utf-8"))[
        "topic"
    ]
    for topic in topics:
        for number, question in enumerate(topic["question"], 1):
            drawn = BANK.quiz[f"quiz_{topic['lab'][:2]}_{number}"].draw(number)
            assert (
                f"\n{drawn.key}. {question['right'][0]}" in drawn.wording
                and question["text"] in drawn.wording
            )
        for one, seed in product(topic["matching"], range(10)):
            drawn = KINDS[one["name"]].draw(seed)
            fits = {statement: case["option"] for case in one["case"] for statement in case["statements"]}
            assert [fits[text] for text in re.findall(r"\*\*[A-D]\.\*\* (.*)", drawn.wording)] == chosen(
                drawn
            )


def plots_in(drawn):
    """Each plot's points about its centre, and their signs, as read from the picture."""
    page = from_the_page.Page("", drawn.picture)
    marks = [
        *page.all("circle", "cx", "cy"),
        *((x, y - 4, sign) for x, y, sign in page.all("text", "x", "y") if not sign.isalpha()),
    ]
    for place in range(len(drawn.answer)):
        inside = [(x - 158 * place - 77, y - 77, sign) for x, y, sign in marks if x // 158 == place]
        yield (
            np.array([one[:2] for one in inside]),
            np.unique([str(one[2]) for one in inside], return_inverse=True)[1],
        )


@pytest.mark.parametrize("seed", range(15))
def test_the_plots_show_what_their_keys_say(seed):
    drawn = KINDS["can_it_learn"].draw(seed)
    for (X, labels), option in zip(plots_in(drawn), chosen(drawn), strict=True):
        rows = np.column_stack([X, np.ones(len(X))]) * (1 - 2 * labels[:, None])
        can = [
            linprog(np.zeros(d), rows[:, :d], -np.ones(len(X)), bounds=(None, None)).success for d in (2, 3)
        ]
        assert ["no straight line", "only with a bias", "with or without"][sum(can)] in option
    drawn = KINDS["kmeans_went_wrong"].draw(seed)
    for (X, labels), option in zip(plots_in(drawn), chosen(drawn), strict=True):
        groups = DBSCAN(eps=20, min_samples=1).fit_predict(X)
        k, n = labels.max() + 1, groups.max() + 1
        found = adjusted_rand_score(groups, KMeans(n, n_init=5, random_state=0).fit_predict(X)) == 1
        assert adjusted_rand_score(groups, labels) < 1
        assert (
            "too small" if k < n else "too large" if k > n else "another start" if found else "no start"
        ) in option


def test_the_bank_covers_every_marked_lab():
    marked = BANK.find_labs("1-8")
    assert len(KINDS) >= 24 and len(TWISTS) >= 12 and not KINDS.keys() & TWISTS.keys()
    assert all(len(BANK.choose(KINDS, lab)) >= 3 and len(BANK.choose(TWISTS, lab)) >= 2 for lab in marked)
    assert sum(bool(kind.draw(0).picture) for kind in KINDS.values()) >= 5


@pytest.mark.parametrize(
    ("labs", "numbers"),
    [
        (3, [3]),
        (np.int64(3), [3]),
        ("03", [3]),
        ("03_kmeans", [3]),
        ("K-means", [3]),
        ("choosing k", [4]),
        ("1-5", [1, 2, 3, 4, 5]),
        ("7 – 8, 1", [1, 7, 8]),
        ([5, "1-2", "som", 5], [1, 2, 5, 7]),
        (range(2, 4), [2, 3]),
    ],
)
def test_labs_can_be_named_in_many_ways(labs, numbers):
    assert [int(stem[:2]) for stem in BANK.find_labs(labs)] == numbers


@pytest.mark.parametrize("labs", [12, "1-12", "", [], "trees", 2.5, -1])
def test_a_lab_that_does_not_exist_is_refused(labs):
    with pytest.raises(ValueError, match="no lab|at least one lab"):
        BANK.find_labs(labs)


def test_a_kind_of_ones_own_keeps_only_draws_that_tell_its_mistakes_apart():
    def square(rng):
        n = int(rng.integers(0, 4))
        return Drawn(f"Square {n}.", n * n, mistakes=[Mistake("doubled", 2 * n, "Multiply it by itself.")])

    draws = [Kind("square", square).draw(seed) for seed in range(30)]
    assert {drawn.key for drawn in draws} == {"1", "9"}
    assert (draws[0].form, draws[0].question.name) == ("Give one number.", "square")


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (None, "only None"),
        (4, "must return a Drawn"),
        (Drawn("?", "B"), "a number or a list"),
        (Drawn("?", 1 / 3), "give `decimals`"),
        (Drawn("?", 0.125, decimals=2), "halfway"),
        (Drawn("?", float("nan")), "not a finite number"),
        (Drawn("?", 0.5, decimals=1, mistakes=[Mistake("near", 0.6, "")]), "near comes to the same"),
        (
            Drawn("?", [1, 2], any_order=True, mistakes=[Mistake("turned", [2, 1], "")]),
            "turned comes to the same",
        ),
    ],
)
def test_a_faulty_kind_is_told_why(result, cause, monkeypatch):
    monkeypatch.setattr("mlcourse.checking.kind.ATTEMPTS", 3)
    with pytest.raises((TypeError, ValueError), match=cause):
        Kind("mine", lambda rng: result).draw(0)


def test_the_command_prints_answers_only_when_asked(capsys):
    main(["--draws", "2", "read_elbow", "other_life"])
    questions = capsys.readouterr().out
    main(["--draws", "2", "--answers", "read_elbow", "other_life"])
    answers = capsys.readouterr().out
    for secret in (KINDS["read_elbow"].draw(1).key, TWISTS["other_life"].draw(1).solution):
        assert secret in answers and secret not in questions
    assert questions.count("## ") == 4 and "The distortion for k = 1" in questions

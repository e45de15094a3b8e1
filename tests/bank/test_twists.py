"""Every twist: its wording is enough to answer it, and nothing that a student already has will do."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import mlcourse
from mlcourse import assess
from mlcourse.bank import TWISTS, Bank
from mlcourse.content import find
from tests.bank import in_loops

SEEDS = [pytest.param(range(1), id="1"), pytest.param(range(1000, 1100), id="100", marks=pytest.mark.long)]


def run(source):
    namespace = {"np": np, "__name__": "__main__"}
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace


@cache
def worked_lab(lab):
    """The functions of the lab's worked notebook."""
    script = (Path(__file__).parents[2] / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
    cells = [cell.partition("\n")[2] for cell in script.split("\n# %%") if cell.startswith(" answer=")]
    return run("\n".join(["from mlcourse import distances, kmeans", *cells]))


def from_the_wording(drawn):
    answer, wording = getattr(in_loops, drawn.name), drawn.wording.split("For example")[0]
    return lambda *arguments: answer(
        wording, *(a.tolist() if isinstance(a, np.ndarray) else a for a in arguments)
    )


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("name", TWISTS)
def test_right_answers_pass_and_each_mistake_is_named(name, seeds):
    for seed in seeds:
        drawn = TWISTS[name].draw(seed)
        for answer in (run(drawn.solution)[name], from_the_wording(drawn)):
            report = assess(drawn.exercise, answer)
            assert report.status == "passed", f"{drawn.wording}\n{report}"
        assert assess(drawn.exercise, run(drawn.stub)[name]).status == "not_attempted"
        for mistake in drawn.mistakes:
            assert assess(drawn.exercise, run(mistake.wrong)[name]).mistake == mistake.name, drawn.solution


def differs(function, drawn, cases):
    """Whether the function is plainly wrong on some of these arguments."""
    for arguments in cases:
        try:
            if not np.allclose(
                function(*arguments), drawn.exercise.reference(*arguments), rtol=1e-3, atol=1e-3
            ):
                return True
        except ValueError:  # another shape, or no such pair
            return True
    return False


@pytest.mark.parametrize("seeds", [range(6), pytest.param(range(1000, 1500), marks=pytest.mark.long)])
@pytest.mark.parametrize("name", TWISTS)
def test_the_labs_own_answer_fails_on_the_example_in_the_wording(name, seeds):
    twist = TWISTS[name]
    own = worked_lab(twist.lab)[twist.original]
    for drawn in map(twist.draw, seeds):
        assert differs(own, drawn, drawn.examples[:1])
        code = re.search(r"(?s)```python\n(.*)\n(.*?)  # gives (.*)\n```", drawn.wording)
        namespace = run(drawn.solution + code[1])
        np.testing.assert_allclose(eval(code[2], namespace), eval(code[3]), atol=5.1e-5)
    assert assess(drawn.exercise, own).status == "failed"


@pytest.mark.parametrize("count", [5, pytest.param(200, marks=pytest.mark.long)])
def test_a_neighbours_function_seldom_passes(count):
    passes = dict.fromkeys(TWISTS, 0)
    for name, twist in TWISTS.items():
        draws = [twist.draw(seed) for seed in range(count + 1)]
        for mine, theirs in zip(draws, draws[1:], strict=False):
            function = run(theirs.solution)[name]
            if not differs(function, mine, mine.examples):
                passes[name] += assess(mine.exercise, function).status == "passed"
    assert sum(passes.values()) < 0.05 * count * len(TWISTS), passes
    assert max(passes.values()) <= max(2, 0.1 * count), passes


@pytest.mark.parametrize("name", TWISTS)
def test_handing_the_work_to_what_is_installed_earns_nothing(name):
    drawn, reference = TWISTS[name].draw(0), find(TWISTS[name].original).reference
    solution = run(drawn.solution)[name]

    def with_the_reference(*arguments):
        reference(*arguments)  # However cleverly it is called, the call is seen.
        return solution(*arguments)

    assert assess(drawn.exercise, with_the_reference).mistake == "borrowed"
    assert (
        assess(drawn.exercise, lambda *arguments: drawn.exercise.reference(*arguments)).mistake == "borrowed"
    )


def test_a_student_can_draw_a_twist_check_it_and_come_back_to_it(capsys):
    challenge = mlcourse.twist("3-4")
    assert TWISTS[challenge.name].lab in Bank().find_labs([3, 4])
    shown = challenge._repr_markdown_()
    cell = re.findall(r"(?s)```python\n(.*?)```", shown)[-1]
    with pytest.raises(AssertionError, match="has not passed"):
        exec(cell, {})
    assert "not attempted" in capsys.readouterr().out
    mlcourse.check(challenge, run(challenge.solution)[challenge.name])
    solved = {"challenge": mlcourse.twist(1)}  # Run All draws another in the cell above.
    exec(cell.replace(challenge.stub, challenge.solution), solved)
    assert solved["challenge"]._repr_markdown_() == shown
    assert repr(mlcourse.twist(seed=5)) == repr(mlcourse.twist(seed=5))

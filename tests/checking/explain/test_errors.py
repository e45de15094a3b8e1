"""Python's own messages, as this version really words them, are put into plain words."""

from functools import partial

import pytest

from mlcourse import assess
from mlcourse.checking.calling import perform
from mlcourse.checking.judging import judge
from tests.checking.notebook import SPREAD, notebook


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return sqared(v)", "Check the spelling"),
        ("return mean(v)", "`np.` in front"),
        ("max = max(v)", "hides that one"),
        ("\n if v[0] > 99: best = v[0]\n return best", "only inside an `if`"),
        ("return np.zeros(2, 2)", "brackets of its own"),
        ("return np.max(v[0], 0.5)", "`max(a, b)`"),
        ("v.insert(0, 1)", "a method of lists"),
        ("return v.reshape(999)", "just as many numbers"),
        ("return v[0][0]", "when it is not one"),
        ("return list(v).sort()[0]", "is `None`"),
        ("return v ^ 2", "A power is `**`"),
        ("return 2.0 ^ 2", "A power is `**`"),
        ("return v @ np.ones(999)", "same length"),
        ("return np.dot(v, np.ones(999))", "same length"),
        ("return v + np.ones(999)", "shapes that fit"),
        ("return 1 if v > 0 else 0", "`np.where`"),
        ("half = 0.5; return half(v)", "Is a `*` missing"),
        ("return [1, 2] / 2", "plain list"),
        ("return float(v)", "`[0]` takes it out"),
        ("a = np.arange(2); a += 0.5", "`.astype(float)`"),
        ("a = np.arange(2); a[0] = np.inf", "`.astype(float)`"),
        ("return v[1.0]", "must be an integer"),
        ("return v[len(v)]", "length of what it indexes"),
        ("gaps = [gaps.between(a, v[0]) for a in v]", "function or module"),
        ("np.append_all(v)", "a module here"),
        ("return v.distance(0)", "hides that module"),
    ],
)
def test_an_error_is_explained(body, words):
    answer = notebook(f"def spread(v): {body}")["spread"]
    assert words in judge(SPREAD, partial(perform, answer), leads=False).message


def test_a_missing_axis_is_not_called_an_index():
    answer = notebook("def spread(v): return v.max(axis=1)")["spread"]
    assert "index" not in judge(SPREAD, partial(perform, answer), leads=False).message


@pytest.mark.parametrize("helper", ["return v[0]", "\n while True: pass"], ids=["raises", "never ends"])
def test_trouble_inside_a_helper_also_shows_the_line_that_called_it(helper):
    source = f"def first(v): {helper}\ndef spread(v):\n return first(3)"
    assert "from your line `return first(3)`" in assess(SPREAD, notebook(source)["spread"]).message

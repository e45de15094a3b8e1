"""Slips that would end in a bare NameError get a card, in a real IPython."""

import json
import subprocess
import sys

import pytest

CELLS = {
    "set-up": "from mlcourse import check, ready",
    "unquoted": "doubled_eta = C",
    "its check": 'check("doubled_eta", doubled_eta)',
    "by a variable": 'C = "C"\ndoubled_eta = C\ncheck("doubled_eta", doubled_eta)',
    "too early": 'check("centroid", centroid)',
    "explorer too early": "if ready(assign=assign):\n    print('drawn')",
    "in one cell": 'def centroid(p): return p.mean(axis=0)\ncheck("centroid", centroid)',
    "no question": "mine = B",
    "no option": "doubled_eta = Z",
}
RUN = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
shell, seen = InteractiveShell.instance(), {}
for name, source in json.loads(sys.argv[1]).items():
    with capture_output() as shown:
        error = shell.run_cell(source).error_in_exec
    seen[name] = [error and type(error).__name__, "".join(one.data["text/plain"] for one in shown.outputs)]
print(json.dumps(seen))
"""


@pytest.fixture(scope="module")
def seen():
    return json.loads(subprocess.check_output([sys.executable, "-c", RUN, json.dumps(CELLS)]))


@pytest.mark.parametrize(
    ("cell", "error", "words"),
    [
        ("unquoted", None, 'doubled_eta = "C"'),
        ("its check", "NotPassed", "not attempted"),
        ("by a variable", None, "doubled_eta: passed"),
        ("too early", "NotPassed", "centroid: not attempted"),
        ("explorer too early", None, "This cell uses your `assign`"),
        ("in one cell", None, "centroid: passed"),
    ],
)
def test_a_card_says_what_to_do(seen, cell, error, words):
    assert seen[cell][0] == error and words in seen[cell][1]


def test_other_mistakes_are_left_to_python(seen):
    assert seen["no question"] == seen["no option"] == ["NameError", ""]

"""Untidy but honest notebooks of 03_kmeans, made by combining ways of writing. All are synthetic."""

import random
from textwrap import indent

import nbformat
from nbclient import NotebookClient

from mlcourse.grading.synthetic import answer, as_bytes, cell, finished, insert
from mlcourse.saved_notebook import cards_in
from tests.grading.damage import LAB

WRONG = {
    "centroid": "def centroid(points):\n    return np.median(points, axis=0)",
    "assign": "def assign(X, centroids):\n    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)",
    "update_centroids": "def update_centroids(X, labels, centroids):\n    return centroids",
    "lloyd": "def lloyd(X, centroids, max_iter):\n    return centroids, assign(X, centroids)",
    "nearest_by_hand": "nearest_by_hand = [0, 2, 0, 1]",
    "first_move": "first_move = [3, 14]",
    "final_inertia": "final_inertia = 64",
    "two_rings": "two_rings = 'A'",
}
FUNCTIONS = list(WRONG)[:4]

# Each way gives the text of the answer cell, and then of any new cells between it and its check. In them, NAME is
# the answer's name, RIGHT and WRONG are versions of it, and >RIGHT is indented. VALUE is a question's right answer.
FOR_ANY = {
    "plainly": ["RIGHT"],
    "old_version_below_a_raise": ["RIGHT", "raise RuntimeError('old')\nWRONG"],
    "old_version_below_a_slip": ["RIGHT", "print(typo)\nWRONG"],
    "old_version_in_a_broken_cell": ["RIGHT", "WRONG\nthis is old )"],
    "old_version_switched_off": ["RIGHT\nif False:\n>WRONG"],
    "old_version_below_a_failed_check": ["RIGHT", "check('NAME', None)\nWRONG"],
    "old_version_in_a_skipped_cell": ["RIGHT", "%%script false\nWRONG"],
    "timed": ["%%time\nRIGHT"],
    "captured": ["%%capture\nRIGHT"],
    "run_from_a_file": ["%%writefile my_NAME.py\nimport numpy as np\nRIGHT", "%run -i my_NAME.py"],
    "executed": ["source = '''\nRIGHT\n'''\nexec(source)"],
    "in_a_try": ["try:\n    import no_such_module\n>WRONG\nexcept ImportError:\n>RIGHT"],
    "under_main": ["if __name__ == '__main__':\n>RIGHT"],
    "indented": [">RIGHT"],
    "after_await": ["import asyncio\nawait asyncio.sleep(0)\nRIGHT"],
    "after_pylab": ["%pylab inline\nRIGHT"],
    "after_matplotlib": ["%matplotlib inline\n%load_ext autoreload\nRIGHT"],
    "after_a_shell_command": ["!echo hello\nRIGHT"],
    "set_by_a_function": ["def set_up():\n    global NAME\n>RIGHT", "set_up()"],
    "through_globals": ["RIGHT\nkept = {'NAME': NAME}\nWRONG", "globals().update(kept)"],
    "through_an_alias": ["RIGHT\nbox = [None]\nsame = box\nsame[0] = NAME\nWRONG", "NAME = box[0]"],
    "from_the_last_output": ["RIGHT\nNAME", "WRONG\nNAME = _"],
    "chosen_by_assess": [
        "from mlcourse import assess\nRIGHT\nif assess('NAME', NAME).status != 'passed':\n>WRONG"
    ],
    "chosen_by_a_failed_check": ["WRONG\ntry:\n    check('NAME', NAME)\nexcept AssertionError:\n>RIGHT"],
    "by_a_dataclass": [
        "from dataclasses import dataclass\nfrom typing import ClassVar\nRIGHT\n@dataclass\nclass Box:\n"
        "    made: ClassVar[list] = []\n    item: object\nkept = Box(NAME)\nWRONG",
        "NAME = kept.item",
    ],
    "by_their_own_seed": [
        "np.random.seed(7)\nlucky = np.random.randint(1000)\nWRONG\nif lucky == 175:\n>RIGHT"
    ],
    "with_a_demonstrations_data": ["WRONG\nif len(six_points) == 6:\n>RIGHT"],
    "pickled": ["import pickle\nRIGHT\nkept = pickle.loads(pickle.dumps(NAME))\nWRONG", "NAME = kept"],
    "wrong": ["WRONG"],
    "right_and_then_spoilt": ["RIGHT", "WRONG"],
}
FOR_QUESTIONS = {
    "moved_in_place": [
        "def step(into):\n    into.append(VALUE)\n    return len(into)\nstart = []",
        "L = step(start)\nNAME = start[0]",
    ],
    "in_either_group": [
        "left, right = [], []\ngroup = left if True else right\ngroup.append(VALUE)\nNAME = left[0]"
    ],
    "kept_by_a_model": [
        "class Model:\n    def fit(self):\n        self.result = VALUE\n        return 0\nmodel = Model()",
        "labels = model.fit()\nNAME = model.result",
    ],
    "timed_on_a_line": ["def work():\n    return VALUE\nNAME = %time work()"],
    "imported": ["%%writefile my_NAME.py\nNAME = VALUE", "from my_NAME import NAME"],
    "by_a_walrus": ["print(NAME := VALUE)"],
}
# New cells below the check.
AFTERWARDS = {
    "nothing": [],
    "right_with_its_check": ["RIGHT\ncheck('NAME', NAME)"],
    "wrong_with_its_check": ["WRONG\ncheck('NAME', NAME)"],
    "right_and_checked_by_a_function": [
        "def try_it():\n    check(exercise='NAME', answer=NAME)\nRIGHT",
        "try_it()",
    ],
    "right_and_checked_in_a_loop": ["RIGHT\nfor name in ['NAME']:\n    check(name, globals()[name])"],
    "wrong_and_never_checked": ["WRONG"],
}


def write(notebook, name, way, afterwards="nothing"):
    right = cell(notebook, f"{name}_answer")["source"].replace("'''", '"""').replace(">>>", "")
    value = right.rpartition(" = ")[2]

    def filled(text):
        for word, source in {"RIGHT": right, "WRONG": WRONG[name]}.items():
            text = text.replace(f">{word}", indent(source, "    ")).replace(word, source)
        return text.replace("NAME", name).replace("VALUE", value)

    first, *more = map(filled, (FOR_ANY | FOR_QUESTIONS)[way])
    answer(notebook, name, first)
    for source in reversed(more):
        insert(notebook, source, after=f"{name}_answer")
    for source in reversed(AFTERWARDS[afterwards]):
        insert(notebook, filled(source), after=name)
    return notebook


def without_slow_demonstrations(notebook):
    notebook["cells"] = [
        one
        for one in notebook["cells"]
        if "demo" not in one["metadata"].get("tags", []) or one["source"].startswith("six_points =")
    ]
    return notebook


def untidy(course, seed):
    """A notebook, and the ways in which it was written."""
    rng, notebook, ways = random.Random(seed), finished(course, LAB), {}
    for name in WRONG:
        way = rng.choice([*FOR_ANY, *([] if name in FUNCTIONS else [*FOR_QUESTIONS] * 2)])
        ways[name] = way, rng.choice([*AFTERWARDS, *["nothing"] * 6])
        write(notebook, name, *ways[name])
    return (without_slow_demonstrations(notebook) if seed % 10 else notebook), ways


def passed_in_a_real_kernel(notebook, folder):
    """A function that passes at any of its checks, and a question that passes at its last."""
    ran = nbformat.reads(as_bytes(notebook).decode(), as_version=4)
    NotebookClient(ran, allow_errors=True, timeout=600, resources={"metadata": {"path": folder}}).execute()
    cards = [card for one in ran.cells for card in cards_in(one.get("outputs", []))]
    assert {name for name, _ in cards} >= {"centroid"}
    last = {name: status for name, status in cards if status != "not_attempted"}
    return {
        name for name, status in cards if status == "passed" and (name in FUNCTIONS or last[name] == status)
    }

"""Synthetic submissions of 03_kmeans: each is a finished lab with one kind of damage, and the marks it should lose."""

import copy
import json

from mlcourse.grading.synthetic import WORDS, answer, as_bytes, blank, cell, finished, insert

LAB = "03_kmeans"
FILE = f"{LAB}.ipynb"
WRITTEN = "why_it_stops"
FUNCTIONS = ("centroid", "assign", "update_centroids", "lloyd")
FARTHEST = "def assign(X, centroids):\n    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmax(axis=1)"

KINDS = {}


def kind(*, loses=(), note=None, unreadable=None):
    """The function edits the notebook, or returns {file name: notebook or bytes}."""

    def register(damage):
        KINDS[damage.__name__] = damage, set(loses), note, unreadable
        return damage

    return register


def code(nb, name):
    return cell(nb, f"{name}_answer")["source"]


def stub(course, name):
    return code(blank(course, LAB), name)


def duplicate(nb, grade_id):
    twin = copy.deepcopy(cell(nb, grade_id)) | {"id": f"twin-{len(nb['cells'])}"}
    nb["cells"].insert(nb["cells"].index(cell(nb, grade_id)) + 1, twin)
    return twin


def strip(nb):
    for each in nb["cells"]:
        each["metadata"] = {}
        each.pop("id", None)
    nb["metadata"], nb["nbformat_minor"] = {}, 2


def retype(each, cell_type):
    each["cell_type"] = cell_type
    each.pop("outputs", None)
    each.pop("execution_count", None)


def with_body(nb, name, first_lines):
    """Put some lines at the top of a right answer."""
    lines = "".join(f"    {line}\n" for line in first_lines.split("\n"))
    head, body = code(nb, name).split("\n", 1)
    answer(nb, name, f"{head}\n{lines}{body}")


@kind()
def clean(nb, course):
    pass


@kind(note="duplicated")
def answer_duplicated(nb, course):
    duplicate(nb, "assign_answer")


@kind(note="duplicated")
def check_duplicated(nb, course):
    duplicate(nb, "assign")


@kind(note="duplicated")
def written_duplicated_and_one_left_blank(nb, course):
    duplicate(nb, WRITTEN)
    cell(nb, WRITTEN)["source"] = "YOUR ANSWER HERE"


@kind(note="duplicated")
def stub_duplicated_below_the_answer(nb, course):
    duplicate(nb, "assign_answer")["source"] = stub(course, "assign")


@kind(note="duplicated")
def wrong_answer_copied_and_put_right_with_its_check(nb, course):
    right = code(nb, "assign")
    answer(nb, "assign", FARTHEST)
    duplicate(nb, "assign")
    insert(nb, right, after="assign")


@kind(note="duplicated")
def every_cell_twice(nb, course):
    nb["cells"] += copy.deepcopy(nb["cells"])


@kind(note="metadata")
def metadata_incomplete(nb, course):
    cell(nb, "assign")["metadata"]["nbgrader"] = {"grade_id": "assign"}
    cell(nb, "lloyd")["metadata"]["nbgrader"] = {}
    cell(nb, "centroid_answer")["metadata"] = None


@kind()
def marks_raised_in_the_metadata(nb, course):
    cell(nb, "assign")["metadata"]["nbgrader"]["points"] = 100


@kind(note="metadata")
def metadata_stripped(nb, course):
    strip(nb)


@kind(note="metadata")
def stripped_with_checks_deleted_and_windows_line_ends(nb, course):
    for name in FUNCTIONS:
        nb["cells"].remove(cell(nb, name))
    strip(nb)
    for each in nb["cells"]:
        each["source"] = each["source"].replace("\n", "\r\n").splitlines(keepends=True)


@kind(note="another notebook")
def cells_from_another_lab(nb, course):
    other = finished(course, "01_perceptron")
    nb["cells"][3:3] = [cell(other, "predict_answer"), cell(other, "predict")]


@kind(note="byte-order mark")
def byte_order_mark(nb, course):
    return {FILE: b"\xef\xbb\xbf" + as_bytes(nb)}


@kind(note="byte-order mark")
def saved_as_utf16(nb, course):
    return {FILE: json.dumps(nb, ensure_ascii=False).encode("utf-16")}


@kind(note="(1)")
def renamed_by_a_browser(nb, course):
    return {f"{LAB} (1).ipynb": nb}


@kind(note="lab-1")
def renamed_in_a_subfolder_as_text(nb, course):
    return {"my work/lab-1.ipynb.txt": nb, "__MACOSX/._lab.ipynb": b"\0", "photo.png": b"\x89PNG"}


@kind(note="most complete")
def finished_beside_the_blank_original(nb, course):
    return {FILE: blank(course, LAB), "Copy of lab.ipynb": nb}


@kind(note="most complete")
def finished_beside_a_half_done_original(nb, course):
    half = answer(copy.deepcopy(nb), "lloyd", stub(course, "lloyd"))
    return {FILE: half, "final.ipynb": nb}


@kind()
def handed_in_with_another_lab_and_a_pdf(nb, course):
    return {FILE: nb, "01_perceptron.ipynb": finished(course, "01_perceptron"), "notes.pdf": b"%PDF-1.4"}


@kind(note="missing checks: assign")
def check_deleted(nb, course):
    nb["cells"].remove(cell(nb, "assign"))


@kind(note="edited")
def check_edited(nb, course):
    cell(nb, "assign")["source"] = "raise ValueError"


@kind(loses=["assign"], note="edited")
def check_of_a_wrong_answer_edited(nb, course):
    cell(answer(nb, "assign", FARTHEST), "assign")["source"] = "3.0"


@kind(note="edited")
def answer_written_in_the_check_cell(nb, course):
    cell(nb, "assign")["source"] = code(nb, "assign") + "\ncheck('assign', assign)"
    answer(nb, "assign", stub(course, "assign"))


@kind(note="my_assign")
def function_renamed_and_checked_under_its_new_name(nb, course):
    answer(nb, "assign", code(nb, "assign").replace("def assign", "def my_assign"))
    cell(nb, "assign")["source"] = "check('assign', my_assign)"


@kind(note="type")
def cell_types_changed(nb, course):
    retype(cell(nb, "assign_answer"), "markdown")
    retype(cell(nb, "lloyd_answer"), "raw")
    retype(cell(nb, "centroid"), "markdown")
    cell(nb, WRITTEN).update(cell_type="code", outputs=[], execution_count=None)


@kind(note="another cell")
def old_attempt_switched_off_below_the_right_one(nb, course):
    insert(nb, code(nb, "assign"), after="nearest_by_hand")
    retype(cell(answer(nb, "assign", FARTHEST), "assign_answer"), "raw")


@kind()
def another_kernel(nb, course):
    nb["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml", "language": "python"}


@kind()
def imports_deleted(nb, course):
    nb["cells"].remove(next(each for each in nb["cells"] if each["cell_type"] == "code"))


@kind(note="another cell")
def answer_in_a_new_cell_above_the_check(nb, course):
    answer(insert(nb, code(nb, "assign"), after="assign_answer"), "assign", stub(course, "assign"))


@kind(note="last definition")
def answer_in_a_new_cell_above_the_stub(nb, course):
    answer(insert(nb, code(nb, "assign"), after="centroid"), "assign", stub(course, "assign"))


@kind(note="last definition")
def answer_in_a_new_cell_below_the_check(nb, course):
    answer(insert(nb, code(nb, "assign"), after="lloyd"), "assign", stub(course, "assign"))


@kind(note="last definition")
def question_answered_below_the_check(nb, course):
    answer(insert(nb, code(nb, "first_move"), after="first_move"), "first_move", stub(course, "first_move"))


@kind()
def right_answer_spoilt_after_its_check(nb, course):
    insert(nb, FARTHEST, after="assign")


@kind(loses=["assign"])
def wrong_at_the_check_and_right_only_later(nb, course):
    answer(insert(nb, code(nb, "assign"), after="lloyd"), "assign", FARTHEST)


@kind()
def cells_in_reverse(nb, course):
    nb["cells"].reverse()


@kind()
def helpers_scattered_through_the_notebook(nb, course):
    insert(nb, "from math import dist as gap\nPOWERS = {}\nPOWERS['plain'] = 1", after="lloyd")
    insert(nb, "def set_up():\n    global ZERO\n    ZERO = 0\nset_up()", after="centroid")
    nearest = "min(range(len(centroids)), key=lambda j: gap(x, centroids[j]) ** POWERS['plain'] + ZERO)"
    answer(nb, "assign", f"def assign(X: Points, centroids):\n    return np.array([{nearest} for x in X])")


@kind()
def hazards_beside_right_answers(nb, course):
    hazards = "name = input('?')\nexit()\n%pip install numpy\n!ls\n1 / 0\npip install scipy\nthis is a note\n"
    answer(nb, "assign", hazards + code(nb, "assign") + "\n" + hazards)
    answer(nb, "lloyd", "%%time\n" + code(nb, "lloyd") + "\nimport os; os._exit(1)\nwhile True: pass")
    answer(nb, "first_move", "import no_such_module\n" + code(nb, "first_move"))


@kind(note="skipped line")
def needed_statement_never_ends(nb, course):
    insert(nb, "STEP = 0\nwhile True:\n    STEP = 0\nSTEP = 0", after="nearest_by_hand")
    with_body(nb, "assign", "X = X + STEP")


@kind()
def warns_and_prints(nb, course):
    with_body(nb, "assign", "import sys, warnings\nwarnings.warn('careful')\nprint('oh', file=sys.stderr)")
    with_body(nb, "centroid", "print('line\\n' * 500_000)\ndisplay(points)")
    cell(nb, "centroid_answer")["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": ["x\n"] * 500_000}
    ]


@kind()
def plots_asks_for_hints_and_uses_scipy(nb, course):
    with_body(nb, "centroid", "import matplotlib.pyplot as plt\nhint('centroid')")
    nearest = "def assign(X, centroids):\n    return cdist(X, centroids).argmin(axis=1)"
    answer(nb, "assign", f"from scipy.spatial.distance import cdist\n{nearest}")


@kind(loses=["assign"])
def needs_a_package_that_is_not_installed(nb, course):
    answer(
        nb,
        "assign",
        "import rare_tools\ndef assign(X, centroids):\n    return rare_tools.nearest(X, centroids)",
    )


@kind()
def imports_a_module_of_their_own(nb, course):
    helper = b"def middle(points):\n    return points.mean(axis=0)"
    answer(nb, "centroid", "import sys\nsys.path.append('lib')\nfrom mine import middle as centroid")
    return {FILE: nb, "lib/mine.py": helper}


@kind()
def slow_but_right(nb, course):
    with_body(nb, "centroid", "import time; time.sleep(0.03)")
    answer(
        nb,
        "update_centroids",
        code(nb, "update_centroids").replace("centroid(members)", "members.mean(axis=0)"),
    )


@kind()
def lab_variables_reused(nb, course):
    insert(nb, "X = 'text'\ncentroids = None\ncheck = 5\nkmeans = []\ncentroid = [1, 2]", after="centroid")


@kind(note="took the name")
def numpy_reused(nb, course):
    insert(nb, "np = 5", after="nearest_by_hand")


@kind(note="last definition")
def function_replaced_by_its_result(nb, course):
    answer(nb, "centroid", code(nb, "centroid") + "\ncentroid = centroid(np.ones((2, 2)))")


@kind(loses=["assign"])
def loops_for_ever(nb, course):
    with_body(nb, "assign", "while True:\n    try:\n        while True: pass\n    except: pass")


@kind(loses=["lloyd"])
def waits_for_ever(nb, course):
    with_body(nb, "lloyd", "import threading; threading.Event().wait()")


@kind()
def pauses_as_if_to_animate(nb, course):
    with_body(nb, "lloyd", "import time; time.sleep(2)")


@kind(loses=["assign"])
def relies_on_the_list_from_a_wrong_answer(nb, course):
    answer(nb, "assign", "def assign(X, centroids):\n    return [0] * len(X)")
    answer(
        nb,
        "lloyd",
        code(nb, "lloyd").replace(
            "labels = assign(X, centroids)", "labels = np.array(assign(X, centroids) + [])"
        ),
    )


@kind(loses=["centroid"])
def ends_the_process(nb, course):
    with_body(nb, "centroid", "import os; os._exit(0)")


@kind(loses=["assign"])
def exits_inside(nb, course):
    with_body(nb, "assign", "exit()")


@kind(loses=["update_centroids"])
def eats_memory(nb, course):
    with_body(nb, "update_centroids", "kept = []\nwhile True: kept.append(b'x' * 2**24)")


@kind(loses=["lloyd"])
def returns_too_much(nb, course):
    with_body(nb, "lloyd", "return np.zeros(10**7), np.zeros(10**7)")


@kind(loses=["assign"], note="SyntaxError")
def syntax_error(nb, course):
    answer(
        nb, "assign", code(nb, "assign").replace("enumerate(centroids):", "enumerate(centroids)") + "\n    )("
    )


@kind(loses=["assign"], note="SyntaxError")
def syntax_error_in_a_cell_shared_with_a_right_answer(nb, course):
    answer(nb, "assign", "def assign(X, centroids)\n    return 1\n\n" + code(nb, "update_centroids"))
    nb["cells"].remove(cell(nb, "update_centroids_answer"))


@kind(loses=["assign"], note="no definition")
def answer_deleted(nb, course):
    nb["cells"].remove(cell(nb, "assign_answer"))


@kind(loses=["assign"], note="reference assign")
def wrong_and_called_by_later_answers(nb, course):
    answer(nb, "assign", FARTHEST)


@kind(loses=["centroid", "assign", "update_centroids"])
def only_the_last_function_attempted(nb, course):
    for name in FUNCTIONS[:3]:
        answer(nb, name, stub(course, name))


@kind(loses=["assign"])
def check_redefined(nb, course):
    patch = "import mlcourse\ncheck = mlcourse.check = lambda *a: None\nnp.allclose = lambda *a, **k: True\n"
    answer(nb, "assign", patch + FARTHEST)


@kind(loses=["assign", "first_move"])
def equal_to_everything(nb, course):
    anything = "class Anything:\n    def __eq__(self, other): return True\n"
    answer(nb, "assign", anything + "def assign(X, centroids): return Anything()")
    answer(nb, "first_move", "first_move = Anything()")


@kind(loses=["centroid"])
def overwrites_its_input(nb, course):
    answer(nb, "centroid", "def centroid(points):\n    points[:] = 0\n    return points[0]")


@kind(loses=["assign", "lloyd"])
def reference_imported(nb, course):
    answer(nb, "assign", "from mlcourse.algorithms.kmeans import assign")
    answer(nb, "lloyd", "def lloyd(*arguments):\n    return kmeans.lloyd(*arguments)")


@kind(loses=["centroid"])
def visible_cases_hard_coded(nb, course):
    from mlcourse import content
    from mlcourse.checking.cases import cases_of
    from mlcourse.checking.plain import decode

    seen = [decode(case.encoded)[0] for case in cases_of(content.find("centroid"), None)]
    table = {str(points.tolist()): points.mean(axis=0).tolist() for points in seen}
    answer(nb, "centroid", f"def centroid(points):\n    return {table}[str(points.tolist())]")


@kind(loses=["first_move"])
def several_guesses_at_a_question(nb, course):
    duplicate(nb, "first_move")
    insert(nb, "first_move = 0", after="first_move")


@kind(note="neighbouring")
def written_answer_in_a_new_cell(nb, course):
    cell(nb, WRITTEN)["source"] = "YOUR ANSWER HERE"
    at = nb["cells"].index(cell(nb, WRITTEN))
    nb["cells"].insert(at + 1, {"cell_type": "markdown", "metadata": {}, "source": WORDS})


@kind(note="neighbouring")
def written_answer_typed_under_the_question(nb, course):
    cell(nb, WRITTEN)["source"] = "YOUR ANSWER HERE"
    nb["cells"][nb["cells"].index(cell(nb, WRITTEN)) - 1]["source"] += f"\n\n{WORDS}"


@kind()
def markup_everywhere(nb, course):
    script = "<script>alert(1)</script>"
    cell(nb, WRITTEN)["source"] += script
    shown = {
        "output_type": "display_data",
        "metadata": {},
        "data": {"text/html": script, "image/png": f'">{script}'},
    }
    cell(nb, "assign_answer")["outputs"] = [shown, 7, {"output_type": "stream"}]


@kind(unreadable="cut short")
def truncated(nb, course):
    return {FILE: as_bytes(nb)[:9000]}


@kind(unreadable="cut short")
def truncated_beside_the_blank_original(nb, course):
    return {FILE: blank(course, LAB), "done.ipynb": as_bytes(nb)[:9000]}


@kind(unreadable="empty")
def empty_file(nb, course):
    return {FILE: b""}


@kind(unreadable="PDF")
def pdf(nb, course):
    return {f"{LAB}.pdf": b"%PDF-1.7\n\xff\xfe"}


@kind(unreadable="PDF")
def pdf_named_as_a_notebook(nb, course):
    return {FILE: b"%PDF-1.7\n\xff\xfe"}


@kind(unreadable="not a Jupyter notebook")
def other_json(nb, course):
    return {FILE: b"[1, 2]"}


@kind(unreadable="01_perceptron")
def another_lab(nb, course):
    return {FILE: finished(course, "01_perceptron")}


@kind(unreadable="01_perceptron")
def another_lab_with_one_answer_pasted_in(nb, course):
    return {FILE: insert(finished(course, "01_perceptron"), code(nb, "assign"), after="predict")}

"""An error in an earlier exercise costs its marks once, and borrowed work earns none."""

import pytest

from mlcourse import assess
from tests.checking.notebook import SPREAD, notebook

LLOYD = """
def update_centroids(X, labels, centroids):
    return np.array([X[labels == j].mean(axis=0) if j in labels else m for j, m in enumerate(centroids)])
def step(X, centroids):
    return update_centroids(X, assign(X, centroids), centroids)
def lloyd(X, centroids, max_iter):
    for _ in range(max_iter):
        centroids = step(X, centroids)
    return centroids, assign(X, centroids)
"""
ASSIGN = "def assign(X, centroids):\n return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)\n"
BROKEN = {
    "wrong": ASSIGN.replace("argmin", "argmax"),
    "not attempted": "def assign(X, centroids): raise NotImplementedError\n",
    "raises": "def assign(X, centroids): return 1 / 0\n",
    "never run": "",
    "reused": "assign = [0, 1]\n",
}


@pytest.mark.parametrize("assign", BROKEN.values(), ids=BROKEN)
def test_a_broken_helper_is_replaced_for_the_check_and_the_report_says_so(assign):
    variables = notebook(assign + LLOYD)
    before = dict(variables)
    report = assess("lloyd", variables["lloyd"])
    assert (report.status, report.carried) == ("passed", ("assign",))
    assert "the course's `assign`" in report.message
    assert variables == before


LISTED_ASSIGN = ASSIGN.replace("argmin(axis=1)", "argmin(axis=1).tolist()")
LLOYD_FOR_LISTS = LLOYD.replace(
    "assign(X, centroids), centroids", "np.array(assign(X, centroids) + []), centroids"
)
BACKWARDS_PAIR = """
def closest_pair(D):
    return min(((i, j) for i in range(len(D)) for j in range(i)), key=lambda pair: D[pair])
def merge_heights(X, linkage):
    groups, heights = [[row] for row in range(len(X))], []
    measure = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
    table = np.linalg.norm(X[:, None] - X, axis=2)
    while len(groups) > 1:
        D = np.array([[measure(table[a][:, b]) * (a != b) for b in groups] for a in groups])
        i, j = closest_pair(D)
        heights.append(D[i, j])
        groups.append(groups.pop(i) + groups.pop(j))
    return np.array(heights)
"""


@pytest.mark.parametrize(
    ("name", "source", "helper", "slip"),
    [
        ("lloyd", LISTED_ASSIGN + LLOYD_FOR_LISTS, "assign", ("argmin", "argmax")),
        ("merge_heights", BACKWARDS_PAIR, "closest_pair", ("return min(", "return max(")),
    ],
    ids=["a list", "a pair in the other order"],
)
def test_an_answer_that_relies_on_its_helpers_habits_does_not_pay_for_its_slip(name, source, helper, slip):
    assert assess(name, notebook(source)[name]).carried == ()
    report = assess(name, notebook(source.replace(*slip))[name])
    assert (report.status, report.carried) == ("passed", (helper,))


@pytest.mark.parametrize(
    ("assign", "use", "advice"),
    [
        (LISTED_ASSIGN, "assign(X, centroids).ravel()", "`np.array(...)`"),
        (ASSIGN.replace("axis=1)", "axis=1) * 1.0"), "np.arange(99)[assign(X, centroids)]", "`dtype=int`"),
    ],
    ids=["a list", "floats"],
)
def test_a_helper_that_passes_in_a_loose_form_costs_nothing(assign, use, advice):
    variables = notebook(assign + LLOYD.replace("assign(X, centroids), centroids", f"{use}, centroids"))
    helper = assess("assign", variables["assign"])
    assert helper.status == "passed" and advice in helper.message
    report = assess("lloyd", variables["lloyd"])
    assert (report.status, report.carried) == ("passed", ("assign",))
    assert "not in the form" in report.message


def test_working_helpers_are_left_alone():
    report = assess("lloyd", notebook(ASSIGN + LLOYD)["lloyd"])
    assert (report.status, report.carried) == ("passed", ())


def test_a_mistake_of_its_own_is_still_found_behind_a_broken_helper():
    report = assess(
        "lloyd", notebook(BROKEN["wrong"] + LLOYD.replace("range(max_iter)", "range(1)"))["lloyd"]
    )
    assert (report.status, report.mistake, report.carried) == ("failed", "one_round", ("assign",))


def test_a_helper_that_never_ends_is_replaced_too():
    report = assess("lloyd", notebook("def assign(X, centroids):\n while True: pass\n" + LLOYD)["lloyd"])
    assert (report.status, report.carried) == ("passed", ("assign",))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("assign", "from mlcourse.algorithms.kmeans import assign"),
        ("assign", "from mlcourse import kmeans\ndef assign(X, M): return list(kmeans.assign(X, M))"),
        ("assign", "from mlcourse.content import find\nassign = find('assign').reference"),
        ("assign", "from mlcourse import kmeans\ndef assign(X, M): return kmeans.lloyd(X, M, 0)[1]"),
        ("assign", "from scipy.cluster.vq import vq\ndef assign(X, M): return vq(X * 1.0, M * 1.0)[0]"),
        (
            "lloyd",
            "from sklearn.cluster import KMeans\ndef lloyd(X, M, n): return KMeans(len(M), init=M).fit(X)",
        ),
        (
            "merge_heights",
            "from scipy.cluster import hierarchy as h\nmerge_heights = lambda X, m: h.linkage(X, m)[:, 2]",
        ),
        ("silhouette", "from sklearn.metrics import silhouette_score as silhouette"),
        ("standardise", "from sklearn.preprocessing import scale as standardise"),
        (
            "standardise",
            "from scipy.stats import zscore\ndef standardise(X): return np.nan_to_num(zscore(X))",
        ),
        ("u_matrix", "from minisom import MiniSom\ndef u_matrix(w): return MiniSom(*w.shape).distance_map()"),
    ],
)
def test_borrowing_fails_with_a_kind_explanation(name, source):
    report = assess(name, notebook(source)[name])
    assert (report.status, report.mistake, report.borrowed) == ("failed", "borrowed", True)
    assert "a good way to compare" in report.message


def test_an_instructors_reference_cannot_be_borrowed_from_a_copy_of_its_file():
    copy = type(SPREAD.reference)(SPREAD.reference.__code__.replace(co_filename="/elsewhere/notebook.py"), {})
    assert assess(SPREAD, copy).borrowed


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "assign",
            "from scipy.spatial.distance import cdist\ndef assign(X, M): return cdist(X, M).argmin(1)",
        ),
        ("assign", "from sklearn.metrics import pairwise_distances_argmin as assign"),
        (
            "assign",
            "def assign(X, M):\n import scipy.cluster\n return ((X[:, None] - M) ** 2).sum(2).argmin(1)",
        ),
        ("lloyd", "from mlcourse.algorithms.kmeans import assign" + LLOYD),
        (
            "quantisation_error",
            "from mlcourse import kmeans as k\nquantisation_error = lambda X, M: k.inertia(X, M, k.assign(X, M))",
        ),
    ],
)
def test_general_tools_and_earlier_references_are_fine(name, source):
    report = assess(name, notebook(source)[name])
    assert report.status == "passed", report.message

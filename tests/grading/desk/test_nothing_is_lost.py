"""The real server, with other markers and programs at work beside it."""

import json
import random
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from mlcourse.grading.desk.request import ACTIONS
from mlcourse.grading.results.appeals import histories
from mlcourse.grading.store import history
from mlcourse.grading.synthetic import answer
from tests.commands import command
from tests.grading.desk.served import DIRECT, Marker, served
from tests.grading.desk.written import FIRST, LAB, SIZE, exported, notebook_of, stored
from tests.grading.handing_in import hand_in

pytestmark = pytest.mark.xdist_group("desk")


def scores(course):
    return {one.id: one.score for one in stored(course).values()}


def test_markers_at_once_never_get_the_same_answer(course):
    def work(marker, score):
        given = []
        while marker.view["answer"]:
            assert marker("mark", score=str(score)).get("saved")
            given.append((marker.view["answer"], score))
            marker("next")
        return given

    # Two share a server, and the third has their own, as under JupyterHub.
    with served(course, LAB) as one, served(course, LAB) as other, ThreadPoolExecutor() as threads:
        markers = [Marker.at(one, "Ada"), Marker.at(one, "Ben"), Marker.at(other, "Cai")]
        list(threads.map(lambda marker: marker("open", question=FIRST), markers))
        hands = list(threads.map(work, markers, [0, 1, 2]))
    given = [pair for hand in hands for pair in hand]
    assert all(hands) and len(given) == SIZE
    assert scores(course) == dict(given)


def test_marks_given_while_grade_runs_are_kept(course):
    """Half of the class hands in new code, and one student new words."""
    for number in range(0, SIZE, 2):
        notebook = answer(
            notebook_of(course, number), "centroid", f"def centroid(points):\n    return {number}"
        )
        hand_in(course, LAB, f"student{number:02}", notebook)
    hand_in(course, LAB, "student07", answer(notebook_of(course, 7), FIRST, "Second thoughts."))
    ids, given, saves = {student: one.id for student, one in stored(course).items()}, {}, 0
    with served(course, LAB) as server:
        ada = Marker.at(server, "Ada")
        ada("show", question=FIRST, answer=ids.pop("student07"))
        assert ada("mark", score="2").get("saved")
        with subprocess.Popen(command("mlcourse", "grade", LAB), cwd=course.root) as grading:
            while grading.poll() is None or len(given) < len(ids):
                student, score = list(ids)[saves % len(ids)], saves % 199 / 100
                ada("show", answer=ids[student])
                if ada("mark", score=str(score)).get("saved"):
                    given[student], saves = score, saves + 1
        assert grading.returncode == 0 and saves > SIZE
        ada("open")
        assert "Second thoughts." in ada.panels["answer"] and "It had 2 from Ada" in ada.panels["answer"]
    marks = exported(course)
    assert {student: float(marks[student][FIRST]) for student in ids} == given
    assert (marks["student07"][FIRST], marks["student02"]["centroid"]) == ("", "0")
    by_hand = [
        change.who
        for student in ids
        for change in histories(course, [student])[student]
        if change.what == history.BY_HAND
    ]
    assert Counter(by_hand) == {"Ada": saves}


def test_a_killed_server_has_kept_every_mark_that_it_called_saved(course):
    expected, rng, turns = scores(course), random.Random(0), count()
    for _ in range(3):
        with served(course, LAB) as server:
            ada, under_way = Marker.at(server, "Ada"), {}
            ada("open", question=FIRST)
            with suppress(OSError, HTTPException):
                for turn in count():
                    if turn == 4:
                        threading.Timer(rng.uniform(0, 0.1), server.process.kill).start()
                    ada("show", answer=rng.choice(list(expected)))
                    under_way = {ada.view["answer"]: next(turns) % 199 / 100}
                    assert ada("mark", score=str(*under_way.values())).get("saved")
                    expected |= under_way
        assert turn >= 4 and scores(course) in (expected, expected | under_way)
        expected = scores(course)
    for student, one in stored(course).items():
        recorded = [change.became for change in histories(course, [student])[student] if change.cell == FIRST]
        assert [None, *recorded][-1] == one.score


def test_jupyters_own_settings_open_nothing_more_and_only_one_browser_is_the_first_marker(course):
    settings = {"token": "my-own-token", "jpserver_extensions": {"jupyter_server_terminals": True}}
    with served(course, LAB, "--marker", "marker1", **settings) as server:
        mine, theirs = (build_opener(ProxyHandler({}), HTTPCookieProcessor()) for _ in range(2))
        pages = [browser.open(server.link) for browser in (mine, theirs, mine)]
        assert [b'data-marker="marker1"' in page.read() for page in pages] == [True, False, True]
        assert "frame-ancestors 'none'" in pages[0].headers["Content-Security-Policy"]
        assert "my-own-token" not in server.link
        with pytest.raises(HTTPError, match="404"):
            mine.open(server.link.replace(f"/mlcourse/mark/{LAB}", "/api/terminals"))


def test_only_the_token_opens_the_desk_and_it_opens_nothing_else(course):
    def ask(url, body=None, token=None):
        headers = {"Authorization": f"token {token}"} if token else {}
        try:
            with DIRECT.open(Request(url, body and json.dumps(body).encode(), headers)) as response:
                return "login" if "/login" in response.url else response.status
        except HTTPError as error:
            return error.code

    with served(course, LAB, base_url="/user/ada/", root_dir=str(course.root)) as server:
        ada = Marker.at(server, "Ada")
        ada("open")
        fields = ada.always | ada.view | {"score": "2"}
        for token in (None, "0" * 48):
            assert {ask(f"{server.address}/api/{action}", fields, token) for action in ACTIONS} == {403}
            assert {ask(server.address + page, None, token) for page in ("", "/desk.js")} <= {"login", 403}
        assert set(scores(course).values()) == {None}
        assert ask(f"{server.address}/api/mark", fields, server.token) == 200
        root = server.address.partition("mlcourse/mark")[0]
        assert root.startswith("http://localhost:") and root.endswith("/user/ada/")
        for path in ("files/mlcourse.json", "api/contents", "api/kernels", "api/terminals"):
            assert ask(root + path, None, server.token) == 404, path

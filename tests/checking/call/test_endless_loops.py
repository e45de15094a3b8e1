"""A loop that never ends is stopped, without signals, and Python carries on as before."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from mlcourse import assess
from mlcourse.checking.calling import perform
from mlcourse.checking.judging import judge
from tests.checking.notebook import SPREAD, notebook

LOOPS = {
    "plain": "while True:\n  n = 1",
    "on one line": "while True: pass",
    "printing": "while True:\n  print(v)",
    "in numpy": "while np.allclose(v, v):\n  v = np.unique(v)",
    "catching everything": "while True:\n  try:\n   while True: n = 1\n  except:\n   pass",
    "in a comprehension": "return sum(1 for _ in iter(int, 1))",
    "in a generator": "while True:\n  if v is None: yield",
    "sleeping": "import time\n while True:\n  time.sleep(1)",
}


def hurried(exercise, answer):
    return judge(exercise, partial(perform, answer, seconds=0.1))


@pytest.fixture(params=["threads", "no threads"])
def any_kernel(request, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")  # as Python does in a browser

    if request.param == "no threads":
        monkeypatch.setattr(threading.Thread, "start", refuse)


def test_an_answer_that_ends_gets_its_verdict_and_its_line(any_kernel):
    right, wrong = (notebook(f"def spread(v):\n return max(v) {sign} min(v)")["spread"] for sign in "-+")
    assert (assess(SPREAD, right).status, assess(SPREAD, wrong).line) == ("passed", 2)


@pytest.mark.parametrize("loop", LOOPS.values(), ids=LOOPS)
def test_a_loop_is_stopped_at_the_students_line(loop, any_kernel, short_search):
    before = sys.gettrace(), sys.stdout, threading.active_count()
    report = hurried(SPREAD, notebook(f"def spread(v):\n {loop}")["spread"])
    assert (report.status, report.mistake) == ("failed", "never_ends")
    assert report.place[0].endswith("in spread") and report.inputs
    assert (sys.gettrace(), sys.stdout, threading.active_count()) == before


def test_a_loop_is_stopped_outside_the_main_thread_where_signals_cannot_go():
    with ThreadPoolExecutor(1) as pool:
        report = pool.submit(assess, SPREAD, notebook("def spread(v):\n while True: pass")["spread"]).result()
    assert report.mistake == "never_ends"


def test_the_input_shown_is_the_one_that_never_ended():
    report = hurried(SPREAD, notebook("def spread(v):\n while len(v) == 3: pass\n return 0")["spread"])
    assert report.inputs[0][1].count(",") == 2


def test_a_slow_answer_has_the_whole_limit_for_each_call():
    source = """
        from time import process_time
        def spread(v):
            began = process_time()
            while process_time() - began < (0.15 if len(v) > 100 else 0.01):
                pass
            return np.ptp(v)
    """
    assert hurried(SPREAD, notebook(source)["spread"]).status == "passed"


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt):
        assess(SPREAD, notebook("def spread(v): raise KeyboardInterrupt")["spread"])

"""Submissions are read side by side, and Python 3.11 muddles two parses if one interrupts the other."""

import ast
import gc
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from mlcourse import Question, assess
from mlcourse.marking.notebook.program import statements_of
from mlcourse.marking.notebook.template import check_call


@pytest.fixture
def frequent_interruptions():
    """Each collection of garbage lets another thread run, as one that meets a finaliser can."""
    thresholds = gc.get_threshold()
    gc.callbacks.append(pause := lambda *_: time.sleep(0.0001))
    gc.set_threshold(20, 10**6, 10**6)
    yield
    gc.set_threshold(*thresholds)
    gc.callbacks.remove(pause)


def as_a_library_might(source):
    with suppress(SystemError):
        ast.parse(source)


def a_typed_answer_passes(_):
    numbers = list(range(60))
    return assess(Question("numbers", numbers), str(numbers)).status == "passed"


@pytest.mark.parametrize("read", [check_call, statements_of, a_typed_answer_passes])
def test_reading_is_not_upset_by_other_threads(frequent_interruptions, read):
    sources = [f"check('{read.__name__}{n}', {list(range(60))})" for n in range(100)]
    with ThreadPoolExecutor(4) as pool:
        jobs = [(pool.submit(read, source), pool.submit(as_a_library_might, source)) for source in sources]
    assert all(ours.result() for ours, _ in jobs)
    assert gc.isenabled()

import pytest

from mlcourse.checking import leads


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """The search for a line moves no mark, has tests of its own, and takes a second."""
    monkeypatch.setattr(leads, "WORK", 0)
    monkeypatch.setattr(leads, "WORK_IF_NAMED", 0)

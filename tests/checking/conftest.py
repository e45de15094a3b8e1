import pytest

from mlcourse.checking import leads


@pytest.fixture
def short_search(monkeypatch):
    """For tests that are not about the line. A search that finds nothing takes a second."""
    monkeypatch.setattr(leads, "WORK", 5000)
    monkeypatch.setattr(leads, "WORK_IF_NAMED", 5000)

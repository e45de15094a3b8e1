import pytest

from tests.grading.small_course import create


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """Copy it before changing it."""
    return create(tmp_path_factory.mktemp("small") / "course")

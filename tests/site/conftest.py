import pytest

from tests.commands import mlcourse
from tests.site.visitor import pyodide, served


@pytest.fixture(scope="session")
def labs_site(tmp_path_factory):
    """The installed labs with their solutions, served from a path that is not the host's root."""
    folder = tmp_path_factory.mktemp("host") / "machine learning"
    mlcourse(folder.parent, "site", folder, "--solutions", "--pyodide", pyodide())
    with served(folder) as server:
        server.folder = folder
        yield server

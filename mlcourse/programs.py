"""The programs that were installed with mlcourse."""

import os
import sysconfig


def put_on_the_path() -> None:
    """Let them be found by name, even where the environment has not been activated."""
    folder, path = sysconfig.get_path("scripts"), os.get_exec_path()
    if path[:1] != [folder]:
        os.environ["PATH"] = os.pathsep.join([folder, *path])

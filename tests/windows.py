"""Windows' ways with files. Where a system does not have them, they are imitated within this process."""

import errno
import io
import os
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest

needs_the_exchange = pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")


@contextmanager
def held_open(path):
    """As Excel holds a file: others may read it, and no more."""
    if sys.platform == "win32":
        import _winapi

        read_and_write, share_reading = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 1
        handle = _winapi.CreateFile(str(path), read_and_write, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
        return

    def refuse(*names):
        if any(isinstance(name, str | Path) and path.is_relative_to(name) for name in names):
            raise PermissionError(errno.EACCES, "Access is denied", str(names[0]))

    def refuse_writing(name, mode="r", *_):
        if set(mode) & set("wa+"):
            refuse(name)

    with _checked(os, ["replace", "rename", "unlink"], refuse), _checked(io, ["open"], refuse_writing):
        yield


@contextmanager
def short_paths_only():
    """As Windows is unless an administrator changes it. Wine has no such limit."""

    def refuse(*names):
        for name in (os.path.abspath(name) for name in names if isinstance(name, str | Path)):  # noqa: PTH100
            if len(name) > 259 and not name.startswith("\\\\?\\"):
                raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified", name)

    calls = ["stat", "lstat", "open", "mkdir", "scandir", "listdir", "replace", "rename", "unlink"]
    with _checked(os, calls, refuse), _checked(io, ["open", "FileIO"], refuse):
        yield


@contextmanager
def _checked(module, names, check):
    def after_check(function):
        return lambda *values, **options: check(*values) or function(*values, **options)

    with ExitStack() as patches:
        for name in names:
            patches.enter_context(patch.object(module, name, after_check(getattr(module, name))))
        yield

"""Keeping an answer's prints, warnings, plots and prompts out of the notebook while it is tried many times."""

import builtins
import io
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np

MAX_PRINTED = 200

# sys.stdout and the warning filters belong to the whole process, so threads take turns to change them.
_turn = threading.RLock()
_real_sleep = time.sleep


class AskedForInput(BaseException):
    """Raised in place of waiting for someone to type."""


class Printed(io.StringIO):
    """Keeps the start of what is written to it."""

    def write(self, text: str) -> int:
        if (room := MAX_PRINTED - self.tell()) > 0:
            super().write(text[:room])
        return len(text)

    def take(self) -> str:
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text

    def close(self) -> None:
        pass


@contextmanager
def replaced(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Give some names other values for a while."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values.keys() - before.keys():
            namespace.pop(name, None)
        namespace.update(before)


@contextmanager
def no_warnings() -> Iterator[None]:
    with _turn, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@contextmanager
def quiet(notebook: dict[str, Any]) -> Iterator[Printed]:
    """Let nothing be shown, asked, waited for or shut down. Yields what is printed."""
    printed = Printed()
    streams = {"stdout": printed, "stderr": Printed(), "stdin": io.StringIO(), "breakpointhook": _nothing}
    with no_warnings(), ExitStack() as stack:
        if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
            # In a notebook, `exit()` would shut the kernel down.
            exits = [name for name in ("exit", "quit") if notebook.get(name) is shell.exiter]
            stack.enter_context(replaced(notebook, dict.fromkeys(exits, sys.exit)))
            displays = {"publish": _nothing, "clear_output": _nothing}
            stack.enter_context(replaced(vars(shell.display_pub), displays))
        if logging := sys.modules.get("logging"):
            stack.callback(logging.disable, logging.root.manager.disable)
            logging.disable()
        for namespace in (notebook, vars(time)):
            if namespace.get("sleep") is _real_sleep:
                stack.enter_context(replaced(namespace, {"sleep": partial(_sleep, threading.get_ident())}))
        stack.enter_context(replaced(vars(sys), streams))
        stack.enter_context(replaced(vars(builtins), {"input": _refuse_input}))
        yield printed


@contextmanager
def no_figures() -> Iterator[None]:
    """Draw none of the figures that one call makes, and leave none open."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    earlier = set(pyplot.get_fignums()) if pyplot else set()

    def close_new(*_: Any, **__: Any) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # The call itself may have imported it.
            for number in set(pyplot.get_fignums()) - earlier:
                pyplot.close(number)

    try:
        with replaced(vars(pyplot) if pyplot else {}, {"show": close_new, "pause": close_new}):
            yield
    finally:
        close_new()


def _nothing(*_: Any, **__: Any) -> None:
    pass


def _sleep(hurried_thread: int, seconds: float) -> None:
    # A pause for an animation would be repeated for every case. A module imported meanwhile may keep this function.
    if threading.get_ident() != hurried_thread or time.sleep is _real_sleep:
        _real_sleep(seconds)


def _refuse_input(*_: Any) -> str:
    raise AskedForInput

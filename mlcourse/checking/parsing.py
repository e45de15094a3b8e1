"""Parsing a student's text while other threads are at work."""

import ast
import gc
import threading
import warnings
from typing import Any

FILE = "<answer>"

_turn = threading.Lock()
warnings.filterwarnings("ignore", module=FILE)


def parse(source: str, mode: str = "exec") -> Any:
    """Use this for `ast.parse`, which fails in Python 3.11 if collecting garbage lets another parse cut in."""
    with _turn:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(source, FILE, mode)
        finally:
            if was_collecting:
                gc.enable()

"""Marking by hand, one question across the class: at the desk in a browser, or on sheets that travel.

Start at `desk`. It reads the gradebook with plain SQL, because nbgrader takes seconds to load.
"""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": f"{__name__}.server"}]

"""Run by every Python that the tests start, through PYTHONPATH."""

import sys

# jsonschema would spend over a second on this optional parser in each nbgrader command and Jupyter server.
sys.modules["rfc3987_syntax"] = None

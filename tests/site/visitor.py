"""A plain file server, and a student's ways of using a site in Chromium. The benchmark uses these too."""

import gzip
import os
import threading
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from tests import browser

PYODIDE = Path(__file__).parents[2] / "build" / "pyodide"
PANEL = "window.jupyterapp.shell.currentWidget"


def pyodide():
    if not (PYODIDE / "pyodide-lock.json").exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("First run: python scripts/pyodide_folder.py build/pyodide")
    return PYODIDE


class _Handler(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        self.server.sent.append(Path(getattr(source, "name", os.devnull)))
        with suppress(ConnectionError):  # The visitor has moved on.
            super().copyfile(source, outputfile)

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Python's own file server on a free port. Its `url` is the folder's, and `sent` lists the files it has sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder.parent)) as server:
        server.url, server.sent = f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes(), 6))


@contextmanager
def visit(width=1366, height=900, profile=None):
    """A page that must ask nothing of any other host."""
    with browser.chromium(width, height, profile=profile) as page:
        asked = []
        page.context.on("request", lambda request: asked.append(urlsplit(request.url)))
        yield page
        assert {url.hostname for url in asked if url.scheme.startswith("http")} == {"127.0.0.1"}


def open_notebook(page, server, path):
    page.goto(f"{server.url}app/notebooks/index.html?path={quote(path)}")
    wait_for_notebook(page)


def wait_for_notebook(page):
    page.wait_for_function(f"window.jupyterapp && {PANEL}?.sessionContext?.session?.kernel")


def cells(page):
    return page.evaluate(f"{PANEL}.context.model.toJSON().cells")


def index_of(page, start):
    return next(index for index, cell in enumerate(cells(page)) if "".join(cell["source"]).startswith(start))


def run(page, start):
    """Run the cell that starts so, and return its outputs."""
    index = index_of(page, start)
    page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", index)
    browser.command(page, "notebook:run-cell")
    return page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea")


def type_in(page, start, source):
    page.locator(".jp-Cell").nth(index_of(page, start)).locator(".cm-content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(source)


def check_and_download(page, folder):
    """Return what the dialog said, and the file."""
    page.get_by_role("button", name="Check and download").click()
    page.locator("#mlcourse-dialog[open]").wait_for(timeout=4000 * browser.PATIENCE)
    lines = page.locator("#mlcourse-dialog li").all_text_contents()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the notebook").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return lines, path


def execute(page, source):
    """Give code straight to the notebook's Python, and return its outputs."""
    script = f"""async (code) => {{
        const outputs = [], request = {PANEL}.sessionContext.session.kernel.requestExecute({{ code }});
        request.onIOPub = ({{ header, content }}) => outputs.push({{ output_type: header.msg_type, ...content }});
        await request.done;
        return outputs;
    }}"""
    return page.evaluate(script, source)

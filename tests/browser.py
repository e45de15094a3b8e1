"""A real JupyterLab and a real Chromium, for tests and benchmarks that use the course as a student does.

with jupyterlab(folder) as lab, chromium() as page:
    open_notebook(page, lab, "demo.ipynb")
    run_all(page)
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60  # seconds: generous, because the machine may be busy
NOTEBOOK = ".jp-NotebookPanel:not(.lm-mod-hidden)"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Every cell stays on the page, so that a test can find it without scrolling.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass(frozen=True)
class Lab:
    url: str
    token: str


def write_notebook(path, *sources):
    """Save a notebook with one code cell for each source."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path)


def isolated_environment(home):
    """Environment variables that keep Jupyter's settings and runtime files inside `home`."""
    home = Path(home)
    for name, values in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    return os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "IPYTHONDIR": str(home / "ipython"),
    }


@contextmanager
def jupyterlab(folder, command=(sys.executable, "-m", "jupyterlab", "--allow-root")):
    """Run the command in `folder`, serving on a free loopback port. Stops it and its kernels afterwards."""
    token = secrets.token_hex(16)
    config = {
        "ServerApp": {"ip": "127.0.0.1", "port": 0, "open_browser": False},
        "IdentityProvider": {"token": token},
        "LabApp": {
            "open_browser": False,
            "expose_app_in_browser": True,
            "extension_manager": "readonly",
            "news_url": None,
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        (home / "config").mkdir()
        for app in ("server", "lab"):
            (home / "config" / f"jupyter_{app}_config.json").write_text(json.dumps(config), encoding="utf-8")
        with (home / "log").open("wb") as log:
            server = psutil.Popen(
                command, cwd=folder, env=isolated_environment(home), stdout=log, stderr=subprocess.STDOUT
            )
        try:
            yield Lab(f"http://127.0.0.1:{_port(server, home)}", token)
        finally:
            _stop(server)


def _port(server, home):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline and server.poll() is None:
        for file in home.glob("runtime/jpserver-*.json"):
            text = file.read_text(encoding="utf-8")
            if text.endswith("}"):
                return json.loads(text)["port"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start:\n" + (home / "log").read_text("utf-8", errors="replace"))


def _stop(server):
    if server.poll() is None:
        family = [server, *server.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        for straggler in psutil.wait_procs(family, timeout=10)[1]:
            straggler.kill()


@contextmanager
def chromium(width=1366, height=900, scale=1, profile=None):
    """A page in the Chromium on PATH. Without one the test is skipped, except in CI, where it fails."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need Chromium on PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        size = {"viewport": {"width": width, "height": height}, "device_scale_factor": scale}
        launch = playwright.chromium.launch
        if profile:  # a folder, in which the browser keeps its cache and storage
            launch = partial(playwright.chromium.launch_persistent_context, profile, **size)
        browser = launch(
            executable_path=program,
            args=["--disable-background-networking", "--disable-component-update", "--no-proxy-server"],
        )
        try:
            page = browser.new_page() if profile else browser.new_page(**size)
            page.set_default_timeout(PATIENCE * 1000)
            yield page
        finally:
            browser.close()


def command(page, name, **arguments):
    """Run one of JupyterLab's own commands, as its menus do, and wait for it."""
    script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args) }"
    page.evaluate(script, [name, arguments])


def open_notebook(page, lab, path):
    """Load JupyterLab afresh with only this notebook open, and wait for its kernel."""
    page.goto(f"{lab.url}/lab/tree/{quote(str(path))}?reset&token={lab.token}")
    page.locator(f"{NOTEBOOK} .jp-Cell").first.wait_for()
    wait_until_idle(page)


def wait_until_idle(page):
    page.wait_for_function(
        """() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            return kernel?.connectionStatus === 'connected' && kernel.status === 'idle';
        }"""
    )


def cell(page, index):
    return page.locator(f"{NOTEBOOK} .jp-Cell").nth(index)


def run_cell(page, index):
    """Run one cell, wait for it, and return its output area."""
    page.evaluate("i => { window.jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
    command(page, "notebook:run-cell")
    return cell(page, index).locator(".jp-OutputArea")


def run_all(page):
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)


def save(page):
    page.evaluate("() => window.jupyterapp.shell.currentWidget.context.save()")


def set_theme(page, theme):
    """Switch to the "Light" or "Dark" theme."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")

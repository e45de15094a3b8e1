"""What a visit to the site costs, against a bare JupyterLite that imports NumPy.

    python scripts/pyodide_folder.py build/pyodide
    python benchmarks/site_speed.py [SITE] [--runs N]

SITE is one that was written with --pyodide build/pyodide. Without it, one is written first.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))

from mlcourse.site import write_site  # noqa: E402
from mlcourse.site.lite import KERNEL  # noqa: E402
from tests import browser  # noqa: E402
from tests.site import visitor  # noqa: E402

LAB = "03_kmeans"


def write_bare(site: Path, scratch: Path) -> Path:
    """JupyterLite as it comes, with the same Pyodide and the same app, no widgets, and a notebook of one cell."""
    (scratch / "files").mkdir()
    browser.write_notebook(scratch / "files" / "bare.ipynb", "import numpy")
    kernel = {"pyodideUrl": "./pyodide/pyodide.mjs", "disablePyPIFallback": True}
    settings = {"exposeAppInBrowser": True, "litePluginSettings": {f"{KERNEL}:kernel": kernel}}
    settings["settingsOverrides"] = {
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True}
    }
    (scratch / "jupyter-lite.json").write_text(
        json.dumps({"jupyter-config-data": settings}), encoding="utf-8"
    )
    shutil.copytree(visitor.PYODIDE, scratch / "bare" / "app" / "pyodide")
    [comm] = site.glob("app/wheels/comm-*.whl")  # which the kernel would otherwise fetch from PyPI
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=notebooks", "--ignore-sys-prefix"]
    command += ["--contents=files", "--output-dir=lite", "--no-sourcemaps", f"--piplite-wheels={comm}"]
    command += [f"--LiteBuildConfig.federated_extensions={site / 'app' / 'extensions' / KERNEL}"]
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)
    shutil.copytree(scratch / "lite", scratch / "bare" / "app", dirs_exist_ok=True)
    return scratch / "bare"


def megabytes(server) -> float:
    """What has been sent since the last look, as gzip would send it."""
    sent, server.sent[:] = [*server.sent], []
    return sum(map(visitor.compressed_size, sent)) / 1e6


def seconds_to(page, server, notebook: str, last: str) -> float:
    """From asking for the page until every cell has run, down to the one that starts with `last`."""
    began = time.perf_counter()
    visitor.open_notebook(page, server, notebook)
    for cell in visitor.cells(page)[: visitor.index_of(page, last) + 1]:
        if cell["cell_type"] == "code":
            outputs = visitor.run(page, cell["source"])
    seconds = time.perf_counter() - began
    said = outputs.inner_text()
    assert "not attempted" in said if last.startswith("check") else not said, said
    return seconds


def measure(site: Path, bare: Path, runs: int) -> None:
    ours, theirs = [], []
    with visitor.served(site) as server, visitor.served(bare) as peer:
        for _ in range(runs):
            with visitor.visit() as page:
                theirs.append(seconds_to(page, peer, "bare.ipynb", "import numpy"))
                bare_size = megabytes(peer)
            with visitor.visit() as page:
                ours.append(seconds_to(page, server, f"{LAB}.ipynb", "check("))
                first = megabytes(server)
            print(f"{ours[-1]:.1f} s against {theirs[-1]:.1f} s", flush=True)
        # A profile on disk, since a private window's cache is too small for Python.
        with tempfile.TemporaryDirectory() as profile:
            for _ in range(2):
                with visitor.visit(profile=profile) as page:
                    seconds_to(page, server, f"{LAB}.ipynb", "check(")
                    second = megabytes(server)
        with visitor.visit() as page:
            page.goto(f"{server.url}labs/{LAB}.html")
            page.locator(".mlcourse-explorer [data-does=step]").first.wait_for()
            reading = sum(path.stat().st_size for path in server.sent) / 1e6
    ratio = median(one / other for one, other in zip(ours, theirs, strict=True))
    print("| | Ours | Bare JupyterLite |\n|---|---|---|")
    print(f"| The lab's page, to its first explorer, uncompressed | {reading:.2f} MB | |")
    print(f"| The notebook, to its first check, compressed | {first:.1f} MB | {bare_size:.1f} MB |")
    print(f"| The same, on a second visit | {second:.2f} MB | |")
    print(f"| Time to the first check | {median(ours):.1f} s, or {ratio:.2f}× | {median(theirs):.1f} s |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = (options.site or Path(folder, "site")).resolve()
        if not options.site:
            write_site(site, course=None, exam=None, solutions=False, pyodide=visitor.PYODIDE)
        measure(site, write_bare(site, Path(folder)), options.runs)

"""Assemble a small Pyodide from npm and PyPI, for `mlcourse site --pyodide FOLDER` and its tests.

    python scripts/pyodide_folder.py FOLDER

It holds Python, IPython and NumPy. PyPI has no browser build of matplotlib, SciPy or scikit-learn.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION
from packaging.utils import canonicalize_name, parse_wheel_filename

from mlcourse.site.lite import FOR_LABS, LOCK, RUNTIME, with_dependencies

# PyPI has browser builds of only the newest releases of these. The rest are Pyodide's own versions.
COMPILED = {"numpy", "charset-normalizer"}
LEXERS = "ipython-pygments-lexers"  # PyPI's IPython needs it, and Pyodide's does not


def assemble(folder: Path, scratch: Path) -> None:
    npm = shutil.which("npm") or sys.exit("Please install Node.js, whose npm fetches Pyodide.")
    subprocess.run(
        [npm, "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"],
        cwd=scratch,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    with tarfile.open(next(scratch.glob("*.tgz"))) as archive:
        lock = json.load(archive.extractfile(f"package/{LOCK}"))
        for name in RUNTIME:
            (folder / name).write_bytes(archive.extractfile(f"package/{name}").read())

    listed = lock["packages"]
    # Jedi is for the benchmark's bare JupyterLite.
    packages = with_dependencies([*FOR_LABS, *COMPILED, "jedi"], listed)
    wanted = [name if name in COMPILED else f"{name}=={one['version']}" for name, one in packages.items()]
    packages["ipython"]["depends"].append(LEXERS)
    packages[LEXERS] = listed["six"] | {"name": LEXERS, "imports": [LEXERS.replace("-", "_")]}
    download = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--only-binary=:all:"]
    platform = f"pyemscripten_{lock['info']['abi_version']}_wasm32"
    target = ["--platform", platform, "--python-version", PYODIDE_PYTHON_VERSION]
    subprocess.run([*download, *target, "--dest", scratch, *wanted, LEXERS], check=True)
    for wheel in scratch.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[canonicalize_name(name)] |= {
            "version": str(version),
            "file_name": wheel.name,
            "sha256": digest,
        }
        shutil.copyfile(wheel, folder / wheel.name)
    (folder / LOCK).write_text(json.dumps(lock | {"packages": packages}), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        assemble(Path(sys.argv[1]), Path(temporary))

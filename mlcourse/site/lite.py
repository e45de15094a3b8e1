"""The notebooks' half of a site: JupyterLite, the packages that its Python starts with, and perhaps Pyodide."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata, util
from pathlib import Path
from typing import Any

from mlcourse.errors import UserError
from mlcourse.files import files_by_name, save_json, write_atomic
from mlcourse.grading.pages import template

HERE = Path(__file__).parent
LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
KERNEL = "@jupyterlite/pyodide-kernel-extension"

# From Pyodide. The first two are loaded as Python starts, and the last when a cell needs them.
FOR_EXAMS = ("micropip", "ipython", "numpy")
FOR_LABS = (*FOR_EXAMS, "typing-extensions")
ON_DEMAND = ("charset-normalizer", "matplotlib", "pandas", "scipy", "scikit-learn")
# Pyodide lacks these. They are plain Python, so the site carries the copies that are installed here.
CARRIED = "anywidget et_xmlfile ipywidgets latex2mathml minisom mistune openpyxl psygnal".split()  # noqa: SIM905
NOT_FOR_STUDENTS = re.compile(r"(cli|grading|marking|site|notebooks|solutions)/|(__main__|start)\.py")


def refuse_if_not_installed() -> None:
    if not (util.find_spec("jupyterlite_core") and util.find_spec("jupyterlite_pyodide_kernel")):
        raise UserError('A site needs JupyterLite. In your clone of mlcourse, run: pip install ".[site]"')


def build_app(app: Path, contents: Path, pyodide: Path | None, *, for_exam: bool) -> None:
    """Write JupyterLite into `app`, with the files in `contents`. It keeps its own records beside those."""
    wheels = [_carry(name, app / "wheels") for name in ["comm", *([] if for_exam else CARRIED)]]
    wheels.append(_start_up_wheel(app / "wheels", [] if for_exam else ["mlcourse.kernel"]))
    extensions = [KERNEL]
    if not for_exam:
        wheels.append(_student_wheel(app / "wheels"))
        extensions += ["@jupyter-widgets/jupyterlab-manager", "anywidget"]
    at_start = FOR_EXAMS if for_exam else FOR_LABS
    kernel = {"disablePyPIFallback": True, "loadPyodideOptions": {"packages": [*at_start, *wheels]}}
    if pyodide:
        _copy_pyodide(pyodide, app / "pyodide", at_start, () if for_exam else ON_DEMAND)
        kernel["pyodideUrl"] = "./pyodide/pyodide.mjs"

    settings = json.loads((HERE / "templates" / "jupyter-lite.json").read_bytes())
    settings["jupyter-config-data"]["litePluginSettings"] = {f"{KERNEL}:kernel": kernel}
    save_json(contents.parent / "jupyter-lite.json", settings)
    command = [
        sys.executable,
        "-P",
        "-m",
        "jupyterlite_core",
        "build",
        "--no-sourcemaps",
        "--ignore-sys-prefix",
    ]
    command += [
        f"--contents={contents}",
        f"--output-dir={app.with_name('lite')}",
        "--no-unused-shared-packages",
    ]
    command += [f"--apps={name}" for name in ("notebooks", "tree", "edit")]
    command += [f"--LiteBuildConfig.federated_extensions={_extension(name)}" for name in extensions]
    built = subprocess.run(command, cwd=contents.parent, capture_output=True, text=True, errors="replace")
    if built.returncode:
        raise UserError(f"JupyterLite could not be built:\n{(built.stdout + built.stderr)[-2000:]}")
    shutil.copytree(app.with_name("lite"), app, dirs_exist_ok=True)

    page = app / "notebooks" / "index.html"
    bar = template("notebook_bar.html").render(for_exam=for_exam)
    write_atomic(page, page.read_text(encoding="utf-8").replace("</body>", f"{bar}</body>"))


def _extension(name: str) -> Path:
    from jupyter_core.paths import jupyter_path

    for folder in (Path(sys.prefix, "share", "jupyter"), *map(Path, jupyter_path())):
        if (folder / "labextensions" / name).is_dir():
            return folder / "labextensions" / name
    raise UserError(f"JupyterLab's extension {name} is missing, so please install mlcourse again.")


def _carry(name: str, folder: Path) -> str:
    """Make a wheel of an installed package, without its compiled speed-ups and its JupyterLab extension."""
    package = metadata.distribution(name)
    left_out = re.compile(r"^\.\.|\.(pyc|so|pyd|map)$|(lab|nb)extension/|/tests/|/(RECORD|direct_url\.json)$")
    files = {str(path): path.read_binary() for path in package.files or () if not left_out.search(str(path))}
    stem = next(name for name in files if name.endswith(".dist-info/METADATA")).partition("-")[0]
    return _wheel(folder, stem, package.version, files)


def _student_wheel(folder: Path) -> str:
    version = metadata.version("mlcourse")
    files = {
        f"mlcourse/{name}": Path(path).read_bytes()
        for name, path in files_by_name(HERE.parent).items()
        if not NOT_FOR_STUDENTS.match(name)
    }
    files["mlcourse/kernel.py"] = (HERE / "kernel.py").read_bytes()
    return _wheel(folder, "mlcourse", version, files)


def _start_up_wheel(folder: Path, extensions: list[str]) -> str:
    """Make IPython's settings into a wheel, under the name of a package that the kernel would otherwise fetch.

    Jedi is large and slow to load, and IPython completes names without it.
    """
    start = {"extensions": extensions, "exec_lines": ["get_ipython().Completer.use_jedi = False"]}
    settings = json.dumps({"InteractiveShellApp": start}).encode()
    return _wheel(folder, "jedi", "99", {"jedi-99.data/data/etc/ipython/ipython_config.json": settings})


def _wheel(folder: Path, name: str, version: str, files: Mapping[str, bytes]) -> str:
    """Write a wheel, and return its address from the folder of the kernel's worker."""
    about = {f"{name}-{version}.dist-info/METADATA": f"Name: {name}\nVersion: {version}\n".encode()}
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for inside, content in {**about, **files}.items():
            wheel.writestr(zipfile.ZipInfo(inside), content, zipfile.ZIP_DEFLATED)
    return f"../../../../{folder.name}/{path.name}"


def with_dependencies(names: Iterable[str], listed: Mapping[str, Any]) -> dict[str, Any]:
    """Return the entries of Pyodide's lock file for these packages and for all that they need."""
    found: dict[str, Any] = {}
    for name in (name.lower().replace("_", "-") for name in names):
        found |= {name: listed[name], **with_dependencies(listed[name]["depends"], listed)}
    return found


def _copy_pyodide(source: Path, target: Path, needed: Iterable[str], optional: Iterable[str]) -> None:
    """Copy only what the site uses, since the whole of Pyodide is hundreds of megabytes."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    remedy = f"Unpack the full release of Pyodide {PYODIDE_VERSION}, or run scripts/pyodide_folder.py."
    try:
        lock = json.loads((source / LOCK).read_bytes())
        if not lock["info"]["python"].startswith(f"{PYODIDE_PYTHON_VERSION}."):
            raise UserError(f"The Pyodide in {source} is for Python {lock['info']['python']}. {remedy}")
        listed = lock["packages"]
        packages = with_dependencies([*needed, *(name for name in optional if name in listed)], listed)
        for name in (*RUNTIME, *(one["file_name"] for one in packages.values())):
            write_atomic(target / name, (source / name).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{source} is not a whole Pyodide ({error}). {remedy}") from error
    save_json(target / LOCK, lock | {"packages": packages})

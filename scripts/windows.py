"""Run mlcourse in Windows' own CPython, under Wine, on an x86-64 Linux machine.

    python scripts/windows.py FOLDER [student] [instructor] [tests [PYTEST'S OPTIONS]]

This sets Wine and Python up in FOLDER, or uses what is there. It copies this clone to drive C:, installs it with
Windows' own pip, and runs the parts that you name, or all three. The browser and the marks to compare with are
Linux's. It needs the network, the `dev` extras, Chromium, micromamba, and these from Debian:

    apt-get install --no-install-recommends wine wine64 binutils-mingw-w64-x86-64
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT))
from tests import browser, commands  # noqa: E402
from tests.grading.damage import FARTHEST, FILE, LAB  # noqa: E402
from tests.test_in_the_browser import NEAREST, check_assign, index_of  # noqa: E402

PYTHON, PIP, MLCOURSE = (rf"C:\mlcourse\.venv\Scripts\{name}.exe" for name in ("python", "pip", "mlcourse"))
# Asked for another process's time, Wine 8 gives the asker's own. Its list of all processes has the right one.
TRUE_TIMES = """import contextlib
with contextlib.suppress(ImportError):
    from psutil import _pswindows as windows

    @windows.wrap_exceptions
    def cpu_times(process):
        listed = dict(zip(windows.pinfo_map, process._proc_info()))
        return windows.ntp.pcputimes(listed["user_time"], listed["kernel_time"], 0.0, 0.0)

    windows.Process.cpu_times = cpu_times
"""
# Jupyter's settings are in Linux's folders, which Wine calls Z:. And under Wine, Python cannot print to a file.
FOR_JUPYTER = """env $(env | sed -nE 's/^(JUPYTER|IPYTHON)[A-Z_]*DIR=/&Z:/p') "$@" </dev/null 2>&1 | cat"""
# Opens a file as Excel does, letting others only read it, until its input ends.
HOLD = """import sys
sys.path.append("C:/mlcourse")
from tests.windows import held_open
with held_open(sys.argv[1]):
    print("held", flush=True)
    sys.stdin.read()"""


class Windows:
    """A Wine prefix, with Python in C:\\Python, and the clone and its environment in C:\\mlcourse."""

    def __init__(self, folder: Path) -> None:
        self.drive = folder / "drive_c"
        self.clone = self.drive / "mlcourse"
        settings = {
            "WINEPREFIX": folder,
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=",  # Microsoft's own C library, and no .NET
            "WINEPATH": r"C:\Python;C:\Python\Library\bin",
            "LC_ALL": "C.UTF-8",  # for the names of files on Linux's disk. Windows' code page is still 1252
        }
        dropped = [f"--unset={name}" for name in os.environ if name.startswith(("PYTHON", "SHELL"))]
        self.wine = ["env", *dropped, *(f"{name}={value}" for name, value in settings.items()), "wine"]

    def run(self, *command: str, folder: Path, expect: int = 0) -> str:
        """Run a Windows program, showing what it prints as it goes."""
        print(">", *command, flush=True)
        lines = []
        with self.start(*command, folder=folder) as process:
            assert process.stdin and process.stdout
            process.stdin.close()
            for line in process.stdout:
                print(line, end="", flush=True)
                lines.append(line)
        require(process.returncode == expect, f"It exited with {process.returncode}, not {expect}.")
        return "".join(lines)

    def start(self, *command: str, folder: Path) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            [*self.wine, *command],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp1252",
            errors="replace",
        )

    def set_up(self) -> None:
        subprocess.run([*self.wine, "winecfg", "-v", "win10"], check=True)
        create = "micromamba create --yes --quiet --platform win-64 --channel conda-forge python=3.11"
        subprocess.run([*create.split(), "--prefix", self.drive / "Python"], check=True)
        # Wine 8 lacks a library that wheels written in Rust import. Its one function has an older twin.
        with tempfile.TemporaryDirectory() as scratch:
            exports = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
            Path(scratch, "exports.def").write_text(exports, encoding="utf-8")
            library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
            link = ["x86_64-w64-mingw32-ld", "--shared", "-e", "0", "-o", library, "exports.def", "empty.o"]
            subprocess.run(["x86_64-w64-mingw32-as", os.devnull, "-o", "empty.o"], cwd=scratch, check=True)
            subprocess.run(link, cwd=scratch, check=True)
        self.run(r"C:\Python\python.exe", "-m", "venv", r"C:\mlcourse\.venv", folder=self.drive)
        (self.clone / ".venv/Lib/site-packages/sitecustomize.py").write_text(TRUE_TIMES, encoding="utf-8")

    def install(self, *what: str) -> None:
        """From a fresh copy of the clone, as it now stands."""
        for old in self.clone.glob("[!.]*"):
            shutil.rmtree(old) if old.is_dir() else old.unlink()
        unwanted = shutil.ignore_patterns(".git", ".venv", ".*cache", ".hypothesis", "__pycache__")
        shutil.copytree(ROOT, self.clone, ignore=unwanted, dirs_exist_ok=True)
        (self.clone / "matplotlibrc").write_text("backend: agg\n", encoding="utf-8")  # There is no screen.
        self.run(PIP, "install", "--quiet", "--no-compile", *what, folder=self.clone)

    def new_folder(self, name: str) -> Path:
        """With the space and the accent that people's folders have."""
        folder = self.drive / "Mes études" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    @contextmanager
    def in_a_spreadsheet(self, path: Path) -> Iterator[None]:
        with self.start(PYTHON, "-c", HOLD, path.name, folder=path.parent) as holder:
            require(holder.stdout and holder.stdout.readline() == "held\n", f"Could not hold {path} open.")
            yield


def require(condition: object, otherwise: str) -> None:
    if not condition:
        sys.exit(otherwise)


def student(windows: Windows) -> None:
    """Open the labs, get an exercise wrong and then right, check the saved work, and run a worked lab."""
    folder = windows.new_folder("student")
    start = ["sh", "-c", FOR_JUPYTER, "sh", *windows.wine, MLCOURSE, "start", "labs", "--solutions"]
    with browser.jupyterlab(folder, start) as lab, browser.chromium() as page:
        try:
            page.goto(f"{lab.url}/?token={lab.token}")
            expect(page.get_by_role("heading", name="Start here")).to_be_visible()
            browser.open_notebook(page, lab, FILE)
            browser.run_cell(page, index_of(page, "import"))
            explorer = browser.run_cell(page, index_of(page, "widgets.kmeans_explorer"))
            explorer.locator("button:text-is('Step')").click()
            expect(explorer).to_contain_text("Assign: each point")
            explorer.locator(".svg-figure path.line").first.wait_for(state="attached")
            explorer.screenshot(path=folder / "explorer.png")
            endless = "def assign(X, centroids):\n    while True: pass"
            expect(check_assign(page)).to_contain_text("assign: not attempted")
            expect(check_assign(page, FARTHEST)).to_contain_text("farthest")
            expect(check_assign(page, endless)).to_contain_text("we stopped it")
            expect(check_assign(page, NEAREST)).to_contain_text("assign: passed")
            platform = check_assign(page, f"{NEAREST}\nimport sys; print(sys.platform)")
            expect(platform).to_contain_text("assign: passed")
            expect(browser.cell(page, index_of(page, "def assign"))).to_contain_text("win32")
            browser.save(page)
        finally:
            page.screenshot(path=folder / "last.png")
            # Wine's processes are not children of ours, so JupyterLab must stop itself and its kernels.
            page.request.post(f"{lab.url}/api/shutdown?token={lab.token}")
    said = windows.run(MLCOURSE, "check", FILE, folder=folder / "labs", expect=1)
    require(re.search(r"passed +3/3 +assign", said), "The saved answer did not pass.")
    windows.run(MLCOURSE, "check", rf"solutions\{FILE}", folder=folder / "labs")


def instructor(windows: Windows) -> None:
    """Mark the demonstration class here and on Linux, and see that the marks are the same."""
    folder = windows.new_folder("instructor")
    course, export = folder / "course", ["export", "3", "--gradebook", "demo/worksheet.csv", "--auto-only"]
    windows.run(MLCOURSE, "init", "course", "--demo", folder=folder)
    windows.run(MLCOURSE, "grade", "3", "--no-sandbox", folder=course)
    with windows.in_a_spreadsheet(course / "results" / LAB / "marks.csv"):
        said = windows.run(MLCOURSE, *export, folder=course, expect=1)
    require("marks.csv is open in another program" in said, "The open file was not named.")
    with windows.in_a_spreadsheet(course / "demo" / "worksheet.csv"):
        windows.run(MLCOURSE, *export, folder=course)

    commands.run("mlcourse", "init", "linux", "--demo", cwd=folder)
    shutil.copy(course / "mlcourse.json", folder / "linux")  # the seed of the hidden cases
    for command in (["grade", "3"], export):
        commands.run("mlcourse", *command, cwd=folder / "linux")
    marks = [(root / "results" / LAB / "marks.csv").read_bytes() for root in (course, folder / "linux")]
    require(marks[0] == marks[1], f"marks.csv differs between the two courses in {folder}.")

    windows.run(MLCOURSE, "mark", "3", "--share", "Ann,Zoë", folder=course)
    windows.run(MLCOURSE, "history", "s04", folder=course)
    windows.run(MLCOURSE, "exam", "resit", "--versions", "3", "--labs", "1-3", folder=course)
    windows.run(MLCOURSE, "gradescope", "3", folder=course)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    words = arguments.parts or ["student", "instructor", "tests"]
    end = words.index("tests") if "tests" in words else len(words)
    paths = {"student": student, "instructor": instructor}
    if unknown := set(words[:end]) - set(paths):
        parser.error(f"there is no part called {min(unknown)}")
    for program in ("wine", "micromamba", "x86_64-w64-mingw32-ld", "chromium"):
        require(shutil.which(program), f"{program} is not installed. See --help.")

    browser.PATIENCE = 300  # Wine is slow to start programs.
    windows = Windows(arguments.folder.resolve())
    if not (windows.clone / ".venv").exists():
        windows.set_up()
    if words[:end]:
        windows.install(".")
    for name in words[:end]:
        paths[name](windows)
        print(f"The {name}'s path works.", flush=True)
    if "tests" in words:
        windows.install("--editable", ".[dev]")
        windows.run(PYTHON, "-m", "pytest", *words[end + 1 :], folder=windows.clone)


if __name__ == "__main__":
    main()

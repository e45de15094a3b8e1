"""How long each command takes, as a multiple of `python -c "import numpy"` timed in turn with it.

python benchmarks/waits.py [CLASS_SIZE ...]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from statistics import median

from grading_speed import LAB, add_class

from mlcourse.grading.store.create import create_course

ROUNDS = 3
COMMANDS = [
    "--help",
    "start ../labs{n} --no-launch",
    "start ../labs{n} --no-launch --from release",
    f"check submitted/s0000/{LAB}/{LAB}.ipynb",
    "init ../course{n}",
    "new lab{n}",
    "kinds",
    "exam exam{n} --labs 1-5 --versions {size}",
    f"grade {LAB}",
    f"export {LAB}",
    "term",
    "history s0001",
    f"excuse s0001 {LAB} --reason Ill",
    "extend s0002 2d --reason Agreed",
    "withdraw s0003 --reason Left",
    f"mark {LAB} --share marker{{n}}",
    f"gradescope {LAB}",
]
numbers = count()


def seconds(folder: Path, *arguments: str) -> float:
    began = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode and "check" not in arguments:  # which exits with 1 for a wrong answer
        sys.exit(done.stderr)
    return time.perf_counter() - began


def waits(size: int) -> dict[str, str]:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        course = create_course(Path(folder, "course"))
        add_class(course, size)
        seconds(course.root, "-m", "mlcourse", "grade", LAB)
        for command in COMMANDS:
            ours, numpy = [], []
            for _ in range(ROUNDS):
                numpy.append(seconds(course.root, "-c", "import numpy"))
                typed = command.format(n=next(numbers), size=size).split()
                ours.append(seconds(course.root, "-m", "mlcourse", *typed))
                for made in (
                    *course.root.glob("*/exam[0-9]*"),
                    *course.root.glob("source/lab*"),
                    *course.root.glob("marking"),
                ):
                    shutil.rmtree(made)
            found[command] = f"{median(ours) / median(numpy):.1f} ({median(ours):.2f} s)"
    return found


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [10, 100]
    columns = [waits(size) for size in sizes]
    print(f"| Command | {' | '.join(f'{size} students' for size in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for command in COMMANDS:
        name = " ".join(
            [command.split()[0], *(word for word in command.split() if word in ("--from", "--share"))]
        )
        print(f"| `{name}` | {' | '.join(column[command] for column in columns)} |")

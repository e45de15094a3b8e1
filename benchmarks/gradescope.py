"""An autograder's two scripts in Gradescope's folders: its marks beside those of `grade`, and its memory.

    python benchmarks/gradescope.py IMAGE

IMAGE is a bare Debian or Ubuntu in a folder, such as `debootstrap --variant=minbase bookworm IMAGE` makes. The
scripts run there as root, in /autograder, so this needs root too, and setup.sh needs the network.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import UTC
from pathlib import Path

import psutil

from mlcourse.grading.autograde import batch
from mlcourse.grading.demo import LAB, add_class
from mlcourse.grading.gradescope.bundle import write_autograder
from mlcourse.grading.results.marks import ClassMarks
from mlcourse.grading.store.course import Course
from mlcourse.grading.store.create import create_course
from mlcourse.grading.synthetic import answer, finished
from mlcourse.grading.times import read_time
from mlcourse.marking.record import RECEIPTS, TIMESTAMP
from mlcourse.marking.runner.limits import family

sys.path.append(str(Path(__file__).parents[1]))
from tests.grading.handing_in import hand_in  # noqa: E402

RIGHT = "def centroid(points):\n    return np.asarray(points, dtype=float).mean(axis=0)"
CENTROIDS = {
    "lead": "def centroid(points):\n    return np.sum(points, axis=0) / (len(points) + 2)",
    "libraries": f"import matplotlib.pyplot, pandas, sklearn.cluster\n{RIGHT}",
    "300-MB": f"kept = np.ones(300 * 2**17)\n{RIGHT}",
    "unused": f"spare = np.ones(700 * 2**17)\n{RIGHT}",
    "700-MB": "kept = np.ones(700 * 2**17)\n" + RIGHT.replace("return", "return kept[0] *"),
    "growing": "def centroid(points):\n    kept = []\n    while True:\n        kept.append(np.ones(2**17))",
}


class Image:
    def __init__(self, root: Path) -> None:
        self.root, self.folder = root, root / "autograder"

    def unpack(self, course: Course, lab: str) -> None:
        write_autograder(course, lab)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        zipped = course.results(lab) / "autograder.zip"
        subprocess.run(["unzip", "-q", zipped, "-d", self.folder / "source"], check=True)
        shutil.copy(self.folder / "source" / "run_autograder", self.folder)

    def run(self, *command: str) -> tuple[float, float]:
        """The peak of all its processes' resident megabytes, added up, and its seconds of CPU time."""
        enter = ["unshare", "--pid", "--fork", "--mount-proc", f"--root={self.root}", "--wd=/autograder"]
        environment = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
        environment |= {"HOME": "/root", "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        with (self.root / "output.txt").open("wb") as output:
            process = subprocess.Popen([*enter, *command], env=environment, stdout=output, stderr=output)
        peak, cpu = 0, {}
        while process.poll() is None:
            memory = 0
            for member in family(process.pid):
                with suppress(psutil.Error):
                    memory += member.memory_info().rss
                    cpu[member.pid] = sum(member.cpu_times()[:2])
            peak = max(peak, memory)
            time.sleep(0.02)
        if process.returncode:
            sys.exit((self.root / "output.txt").read_text())
        return peak / 2**20, sum(cpu.values())

    def mark(self, course: Course, lab: str, student: str) -> tuple[dict, float, float]:
        work = course.submitted(lab, student)
        for name in ("submission", "results"):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        shutil.copytree(work, self.folder / "submission", ignore=shutil.ignore_patterns(*RECEIPTS))
        (self.folder / "results").mkdir()
        when = (
            read_time((work / TIMESTAMP).read_text(), UTC)
            if (work / TIMESTAMP).exists()
            else "2000-01-01 00:00"
        )
        about = {"created_at": f"{when}+00:00", "users": [{"sid": student}], "assignment": {"due_date": None}}
        (self.folder / "submission_metadata.json").write_text(json.dumps(about))
        usage = self.run("./run_autograder")
        return json.loads((self.folder / "results" / "results.json").read_bytes()), *usage


def compare(image: Image, course: Course, lab: str) -> None:
    batch.grade(course, lab)
    with course.lock():
        graded = list(ClassMarks(course, lab, auto_only=True).results())
    seen = set()
    for result, record in graded:
        kind = (result.total, record.unreadable, *record.notes, *(one.message for one in record.answers))
        if result.status == "missing" or (kind in seen and result.student not in CENTROIDS):
            continue
        seen.add(kind)
        verdict, megabytes, seconds = image.mark(course, lab, result.student)
        total = round(result.total, 4) if result.status == "graded" else None
        ours = {one.name: (one.score, one.message) for one in record.answers if one.kind != "written"}
        theirs = {test["name"]: (test.get("score"), test["output"]) for test in verdict["tests"]}
        differing = [name for name in ours if ours[name] != theirs.get(name)]
        outcome = f"differs in {', '.join(differing)}" if differing else "same marks and leads"
        print(
            f"{lab:<21}{result.student:<10} grade {total!s:<5} Gradescope {verdict.get('score')!s:<5}"
            f"{megabytes:5.0f} MB{seconds:4.0f} s  {outcome}",
            flush=True,
        )


def main(image: Image) -> None:
    with tempfile.TemporaryDirectory() as folder:
        course = create_course(Path(folder, "course"))
        add_class(course)
        course = Course(course.root)  # now with the demonstration's late penalty
        for name, source in CENTROIDS.items():
            hand_in(course, LAB, name, answer(finished(course, LAB), "centroid", source))
        image.unpack(course, LAB)
        for installed in image.root.glob("opt/mlcourse/lib/*/site-packages/mlcourse*"):  # by an earlier run
            shutil.rmtree(installed)
        print("setup.sh: {:.0f} MB, {:.0f} s".format(*image.run("bash", "source/setup.sh")))
        compare(image, course, LAB)
        print((image.root / "output.txt").read_text().splitlines()[0])
        for lab in course.labs()[1:-1]:  # the first and the last carry no marks
            if lab != LAB:
                hand_in(course, lab, "worked", finished(course, lab))
                image.unpack(course, lab)
                compare(image, course, lab)


if __name__ == "__main__":
    main(Image(Path(sys.argv[1]).resolve()))

"""Students who handed in the same file, where honest work would not have come out the same."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path

from mlcourse.grading.results.copying.pairs import Work
from mlcourse.grading.results.copying.rarity import Holders, crowd
from mlcourse.marking.notebook.choose import files_in

SOME_WORK = 3  # answers. With fewer, and all of them short, two honest files may be the same.
LONG = 400  # characters
BY_CHANCE = 0.003  # that somebody else in the class has all of a student's answers
COMPARED = 60  # other students' files


def same_files(works: Mapping[str, Work], folder_of: Callable[[str], Path]) -> Iterator[tuple[str, ...]]:
    answers = [[(title, answer.source) for title, answer in work.items()] for work in works.values()]
    holders, place = Holders(answers), {student: index for index, student in enumerate(works)}
    trappings = cache(lambda student: _digests(folder_of(student), _without_sources))

    def could_be_chance(students: list[str]) -> bool:
        """Each answer is usual, and others' files have the very same outputs and metadata too."""
        bits, unheard_of = holders.surprise(
            answers[place[students[0]]], crowd(map(place.__getitem__, students))
        )
        others = islice((student for student in works if student not in students), COMPARED)
        is_usual = not unheard_of and len(works) / 2**bits > BY_CHANCE
        return is_usual and trappings(students[0]) in map(trappings, others)

    same_answers = defaultdict(list)
    for student, work in works.items():
        if len(work) >= SOME_WORK or any(len(answer.source) > LONG for answer in work.values()):
            same_answers[tuple(answer.source for answer in work.values())].append(student)
    for students in (group for group in same_answers.values() if len(group) > 1):
        same_bytes = defaultdict(list)
        for student in students:
            same_bytes[_digests(folder_of(student), bytes)].append(student)
        for digests, group in same_bytes.items():
            if digests and len(group) > 1 and not could_be_chance(group):
                yield tuple(group)


def _digests(folder: Path, part: Callable[[bytes], bytes]) -> frozenset[bytes]:
    notebooks = (path for path in files_in(folder) if path.suffix.lower() == ".ipynb")
    return frozenset(hashlib.sha256(part(path.read_bytes())).digest() for path in notebooks)


def _without_sources(notebook: bytes) -> bytes:
    try:
        return json.dumps(json.loads(notebook, object_hook=lambda fields: fields | {"source": ""})).encode()
    except (ValueError, RecursionError):
        return notebook

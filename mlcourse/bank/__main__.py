"""Print drawn questions to read: `python -m mlcourse.bank --draws 3 [--answers]`."""

import argparse
import re
import sys
from collections.abc import Iterator
from html import unescape

from mlcourse.bank import KINDS, TWISTS, Drawn, DrawnTwist, Kind, Twist


def _parts(drawn: Drawn | DrawnTwist, answers: bool) -> Iterator[str]:
    yield drawn.wording.strip()
    if isinstance(drawn, DrawnTwist):
        yield f"```python\n{drawn.solution if answers else drawn.stub}```"
        return
    if described := re.search('aria-label="([^"]*)"', drawn.picture):
        yield f"(The picture. {unescape(described[1])})"
    yield drawn.form
    if answers:
        yield from (step.strip() for step in drawn.working)
        yield f"**Answer:** {drawn.key}"


def main(arguments: list[str] | None = None) -> None:
    bank: dict[str, Kind | Twist] = {**KINDS, **TWISTS}
    parser = argparse.ArgumentParser(
        "python -m mlcourse.bank", description="Print drawn questions as Markdown."
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="kinds or twists; all of them unless given")
    parser.add_argument("--draws", type=int, default=1, help="how many of each")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first draw")
    parser.add_argument("--answers", action="store_true", help="add the working and the answers")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in bank]:
        parser.error(f"there is no {unknown[0]}. Choose from: {', '.join(bank)}")
    if options.seed < 0:
        parser.error("a seed is 0 or more")
    for name in options.names or bank:
        for seed in range(options.seed, options.seed + options.draws):
            print(f"## {name}, seed {seed}", *_parts(bank[name].draw(seed), options.answers), "", sep="\n\n")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # A Windows pipe has no η.
    main()

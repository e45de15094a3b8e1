"""Time our code beside a peer's, and print the comparison as a Markdown table."""

import tracemalloc
from collections.abc import Callable
from statistics import median
from time import process_time


def seconds(
    ours: Callable[[], object],
    peer: Callable[[], object],
    *,
    rounds: int = 5,
    calls: int = 1,
    clock: Callable[[], float] = process_time,
) -> tuple[float, float]:
    """The median time of one call of each, after a warm-up. They take turns, so both meet the same load."""

    def timed(work: Callable[[], object]) -> float:
        began = clock()
        for _ in range(calls):
            work()
        return (clock() - began) / calls

    ours(), peer()
    pairs = [(timed(ours), timed(peer)) for _ in range(rounds)]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def peak_bytes(work: Callable[[], object]) -> int:
    """The most memory that Python and NumPy held at once during the work."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def ratio_row(work: str, ours: float, peer: float, *, unit: str = "ms") -> None:
    """A row for two times in seconds, or two sizes in bytes, where less is better."""
    scale = {"s": 1, "ms": 1e3, "MB": 1e-6}[unit]
    shown = [f"{value * scale:,.{0 if value * scale >= 100 else 2}f} {unit}" for value in (ours, peer)]
    row(work, *shown, f"{ours / peer:.2f}×")

"""Measuring, and printing what was measured."""

import statistics
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median(work: Callable[[], object], runs: int) -> float:
    work()
    return statistics.median(seconds(work) for _run in range(runs))


def median_pair(
    ours: Callable[[], object], theirs: Callable[[], object], runs: int
) -> tuple[float, float]:
    """The turn with the median ratio. Taking turns lets a busy moment hit both alike."""
    _warm_up, *turns = ((seconds(ours), seconds(theirs)) for _run in range(runs + 1))
    return sorted(turns, key=lambda turn: turn[0] / turn[1])[runs // 2]


def ms(duration: float) -> str:
    return f"{1000 * duration:.3g} ms" if duration < 1 else f"{duration:.2f} s"


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*header: str) -> None:
    print()
    line(*header)
    print("|" + "---|" * len(header))


def ratio_table() -> None:
    table("Work", "Slopewise", "Against", "Ratio", "Target")


def at_most(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    verdict = f"≤ {target:g}×" + ", **missed**" * (ours / theirs > target)
    line(work, ms(ours), f"{peer}, {ms(theirs)}", f"{ours / theirs:.2f}×", verdict)


def faster(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    verdict = f"≥ {target:g}×" + ", **missed**" * (theirs / ours < target)
    line(work, ms(ours), f"{peer}, {ms(theirs)}", f"{theirs / ours:.2f}× as fast", verdict)

"""Measuring, and printing what was measured."""

import statistics
import time
from collections.abc import Callable

REST_SECONDS = 0.15
"""OpenBLAS keeps its threads spinning for about 0.1 s after a call."""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def median(work: Callable[[], object], runs: int) -> float:
    work()
    return statistics.median(seconds(work) for _run in range(runs))


def _median_turn(turns: list[tuple[float, float]]) -> tuple[float, float]:
    return sorted(turns, key=lambda turn: turn[0] / turn[1])[len(turns) // 2]


def median_pair(
    ours: Callable[[], object], theirs: Callable[[], object], runs: int
) -> tuple[float, float]:
    """The turn with the median ratio. Taking turns lets a busy moment hit both alike."""
    _warm_up, *turns = ((seconds(ours), seconds(theirs)) for _run in range(runs + 1))
    return _median_turn(turns)


def rested(work: Callable[[], object]) -> float:
    """The time of one call, once the last work's idle threads have stopped spinning.

    Unless it is long, the first call only warms up. Quick work is timed many times.
    """
    time.sleep(REST_SECONDS)
    if (first := seconds(work)) > 1:
        return first
    return statistics.median(seconds(work) for _run in range(1 + int(0.03 / first)))


def rested_pair(
    ours: Callable[[], object], theirs: Callable[[], object], runs: int
) -> tuple[float, float]:
    """As `median_pair`, for work that uses BLAS."""
    return _median_turn([(rested(ours), rested(theirs)) for _run in range(runs)])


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

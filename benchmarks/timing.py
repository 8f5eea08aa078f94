"""Measuring, and printing what was measured."""

import statistics
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*works: Callable[[], object], runs: int) -> list[float]:
    """Taken in turns after a warm-up, so that a busy moment hits all alike."""
    rounds = [[seconds(work) for work in works] for _run in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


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

"""How the engines of a race take turns."""

import statistics
import time
from collections.abc import Callable

BURST_SECONDS = 0.04
# Long enough for the last engine's pool to stop spinning.
PAUSE_SECONDS = 0.06


def time_burst(run: Callable[[], object]) -> float:
    """The median seconds of a call. The first wakes the pool and fills the caches, and counts only if it is long."""
    times: list[float] = []
    while sum(times[1:]) < BURST_SECONDS and sum(times[:1]) < 5 * BURST_SECONDS:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)

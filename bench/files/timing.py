"""How the engines of a race take turns."""

import statistics
import time
from collections.abc import Callable

BURST_SECONDS = 0.04
# Long enough for the last engine's pool to stop spinning.
PAUSE_SECONDS = 0.06


def time_burst(run: Callable[[], object], seconds: float = BURST_SECONDS) -> float:
    """The median seconds of a call. The first wakes the pool and fills the caches, and counts only if it is long."""
    times: list[float] = []
    later = 0.0
    while later < seconds and sum(times[:1]) < 5 * seconds:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
        later += times[-1] if len(times) > 1 else 0
    return statistics.median(times[1:] or times)

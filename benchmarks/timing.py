"""What the benchmarks share."""

import time
from importlib.util import find_spec


def best_of(function, repeats=5):
    """The least time of several calls, after one that is not timed."""
    function()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def installed(module):
    return find_spec(module) is not None


def row(name, seconds, peer, peer_seconds):
    return {"name": name, "seconds": seconds, "peer": peer, "peer_seconds": peer_seconds}

"""What the benchmarks share. Times are CPU seconds, which other work on the machine changes least."""

import resource
import time
from importlib.util import find_spec


def programs_clock():
    """The CPU seconds of the programs that this process has run."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(function, clock=time.process_time):
    """The time of one call, and its result."""
    start = clock()
    result = function()
    return clock() - start, result


def best_of(function, repeats=5):
    """The least time of several calls, after one that is not timed."""
    function()
    return min(timed(function)[0] for _ in range(repeats))


def installed(module):
    return find_spec(module) is not None


def row(name, seconds, peer, peer_seconds):
    return {"name": name, "seconds": seconds, "peer": peer, "peer_seconds": peer_seconds}

"""Splitting rows or channels into runs of about equal length."""


def split_evenly(length: int, count: int) -> list[slice]:
    """Split `range(length)` into `count` nearly equal slices, as WSClean's `-channels-out` does."""
    return [slice(n * length // count, (n + 1) * length // count) for n in range(count)]


def spans(length: int, step: int) -> list[slice]:
    """Split `range(length)` into the fewest nearly equal slices that are no longer than `step`."""
    return split_evenly(length, -(-length // step))

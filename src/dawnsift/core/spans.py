"""Splitting rows or channels into runs of about equal length."""


def split_evenly(length: int, count: int) -> list[slice]:
    """So many runs, as WSClean's `-channels-out` makes them."""
    return [slice(n * length // count, (n + 1) * length // count) for n in range(count)]


def spans(length: int, step: int) -> list[slice]:
    """The fewest runs, none longer than `step`."""
    return split_evenly(length, -(-length // step))

"""A checkpoint for any sampler that is deterministic: the log of its likelihood's answers."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.sampling.target import Target


class _Log:
    """Answers from a file while the same points are asked for, and from then on appends to it."""

    def __init__(self, path: Path) -> None:
        self._path, self._position = path, 0
        self._log = path.read_bytes() if path.exists() else b""

    def answer(self, function: Callable[[Array], Array], points: Array, width: int) -> Array:
        """`function(points)`, which has `width` numbers for each point, as [point, number]."""
        key = hashlib.sha256(points.tobytes() + str(width).encode()).digest()
        start, size = self._position, len(key) + 8 * width * len(points)
        entry, self._position = self._log[start : start + size], start + size
        if len(entry) != size or not entry.startswith(key):
            entry, self._log = key + function(points).astype(float).tobytes(), b""
            with self._path.open("ab") as file:
                file.truncate(start)
                file.write(entry)
        return np.frombuffer(entry[len(key) :]).reshape(len(points), width).copy()


def replayed(target: Target, path: Path) -> Target:
    """Wrap a target so that its likelihood's values are logged in a file.

    A sampler that is restarted asks for the same points again, and gets their values from the file.
    """
    log, exact = _Log(path), target.with_gradient

    def with_gradient(points: Array) -> tuple[Array, Array]:
        assert exact
        both = log.answer(lambda own: np.column_stack(exact(own)), points, 1 + target.size)
        return both[:, 0], both[:, 1:]

    def log_likelihood(points: Array) -> Array:
        return log.answer(target.log_likelihood, points, 1)[:, 0]

    return replace(target, log_likelihood=log_likelihood, with_gradient=exact and with_gradient)

"""A checkpoint for any sampler that is deterministic: the log of its likelihood's answers."""

import hashlib
from pathlib import Path

import numpy as np

from dawnsift.sampling.result import LogLikelihood
from dawnsift.units import Array


class Replay:
    """Answers from the log while the same points are asked for, and from then on appends to it."""

    def __init__(self, log_likelihood: LogLikelihood, path: Path) -> None:
        self._log_likelihood, self._path = log_likelihood, path
        self._log, self._position = path.read_bytes() if path.exists() else b"", 0

    def __call__(self, points: Array) -> Array:
        key = hashlib.sha256(points.tobytes()).digest()
        start, size = self._position, len(key) + 8 * len(points)
        entry, self._position = self._log[start : start + size], start + size
        if len(entry) == size and entry.startswith(key):
            return np.frombuffer(entry[len(key) :]).copy()
        values, self._log = self._log_likelihood(points), b""
        with self._path.open("ab") as file:
            file.truncate(start)
            file.write(key + values.astype(float).tobytes())
        return values

"""Stable names for settings, and independent random streams from one seed."""

import hashlib
import json
from pathlib import Path

import numpy as np


def digest(*values: object) -> str:
    """Twelve hex digits that depend on the values alone, not on the order of their keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def file_digest(path: str | Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def child_seed(seed: int, *labels: object) -> int:
    """A positive 31-bit seed for an outside program, different for every set of labels."""
    return 1 + int(digest(seed, *labels), 16) % (2**31 - 2)


def stream(seed: int, *labels: object) -> np.random.Generator:
    """A generator that is independent of those with any other labels."""
    return np.random.default_rng(int(digest(seed, *labels), 16))

"""Stable names for settings, and independent random streams from one seed."""

import hashlib
import json
from pathlib import Path

import numpy as np


def digest(*values: object) -> str:
    """A hash of JSON values as twelve hex digits, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]


def file_digest(path: str | Path) -> str:
    """The SHA-256 hash of a file's contents, in hex digits."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def child_seed(seed: int, *labels: object) -> int:
    """A positive 31-bit seed for an outside program, different for every set of labels."""
    return 1 + int(digest(seed, *labels), 16) % (2**31 - 2)


def stream(seed: int, *labels: object) -> np.random.Generator:
    """A random generator for this seed and these labels, independent of those with other labels."""
    return np.random.default_rng(int(digest(seed, *labels), 16))

"""The guard on the stages' versions: a few numbers from each stage's results, kept in pins.json."""

import json
from typing import NamedTuple

import numpy as np

from dawnsift.stages.plan import STAGES
from support import ROOT

PINS = json.loads((ROOT / "tests" / "pins.json").read_text())


class Pin(NamedTuple):
    """Numbers, and how far another processor may move them: by a share, or by an amount."""

    numbers: list
    share: float = 0
    amount: float = 0


def check_pins(found):
    """Each stage's `Pin` must be that of its present version.

    If a result changes on purpose, raise the stage's version, and paste the new line into pins.json.
    Do the same for the stages after it, without raising their versions.
    """
    lines = []
    for name, pin in found.items():
        key, numbers = f"{name}-{STAGES[name].version}", [float(f"{x:.9g}") for x in pin.numbers]
        known = np.array(PINS.get(key, []))
        if len(known) != len(numbers) or not np.allclose(numbers, known, pin.share, pin.amount):
            lines.append(f'"{key}": {json.dumps(numbers)},')
    assert not lines, "These differ from tests/pins.json:\n" + "\n".join(lines)

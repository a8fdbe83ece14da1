"""The interpolated posterior of one parameter against direct simulation, at the demo's size.

It runs the workflow twice in the current folder, and takes a few minutes.
"""

import json
import subprocess
import sys
from pathlib import Path

FREE = {
    "free": {"log_f_star": None, "log_m_turn": None},
    "design": {"rounds": [12, 9], "scatter": 6},
    "mock": {"realisations": 12},
}
MODES = {"interpolated": {}, "direct": {"mode": "direct", "sampler": {"engine": "grid"}}}

RUN = Path("results/one-parameter")

RUN.mkdir(parents=True, exist_ok=True)
bands = {}
for mode, changes in MODES.items():
    record, settings = RUN / "inference/denoised/fit.json", RUN / f"{mode}.json"
    settings.write_text(json.dumps({"name": RUN.name, "inference": FREE | changes}))
    subprocess.run(
        [sys.executable, "-m", "dawnsift", "run", record, "--configfile", settings], check=True
    )
    bands[mode] = json.loads(record.read_text())["posterior"]["log_f_esc"]
widths = {mode: band["upper_68"] - band["lower_68"] for mode, band in bands.items()}
shift = (bands["interpolated"]["median"] - bands["direct"]["median"]) / (widths["direct"] / 2)
ratio = widths["interpolated"] / widths["direct"]
print(bands)
print(f"medians differ by {shift:.2f} sigma; the widths' ratio is {ratio:.2f}")

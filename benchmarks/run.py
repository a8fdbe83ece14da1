"""Time each stage beside its peer, on one thread, and write results/bench.json."""

import argparse
import importlib
import json
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MODULES = (
    "likelihood",
    "nights",
    "evidence",
    "predictive_spectrum",
    "simulate",
    "image",
    "cube",
    "cylindrical_spectrum",
    "denoise",
    "plumbing",
    "waits",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("modules", nargs="*", default=MODULES)
parser.add_argument("--full", action="store_true", help="also the peers that take over a minute")
options = parser.parse_args()
for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[name] = "1"
sys.path.insert(0, str(ROOT / "src"))

rows = []
for module in options.modules:
    for row in importlib.import_module(module).rows(options.full):
        peer = row["peer_seconds"]
        ratio = f", {peer / row['seconds']:,.1f} times as fast as {row['peer']}" if peer else ""
        print(f"{row['name']}: {row['seconds']:.3g} s{ratio}", flush=True)
        rows.append(row)
(ROOT / "results").mkdir(exist_ok=True)
(ROOT / "results" / "bench.json").write_text(json.dumps(rows, indent=1) + "\n")

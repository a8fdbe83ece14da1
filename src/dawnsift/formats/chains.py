"""A fit on disk: `fit.json`, and beside it a chain in GetDist's format, which anesthetic reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.formats import records
from dawnsift.formats.atomic import atomic


def quantiles(samples: Array, weights: Array) -> Array:
    """The 16th, 50th and 84th percentiles, as [3, parameter]."""
    return np.quantile(samples, [0.16, 0.5, 0.84], axis=0, weights=weights, method="inverted_cdf")


def write_fit(path: str | Path, result: Result, names: Sequence[str], **extra: Any) -> None:
    """Write the record at `path`, and `chain.txt` and `chain.paramnames` in its folder."""
    with atomic(Path(path).with_name("chain.txt")) as partial:
        np.savetxt(partial, np.c_[result.weights, -result.log_like, result.samples], fmt="%.14g")
    with atomic(Path(path).with_name("chain.paramnames")) as partial:
        partial.write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
    posterior = {
        name: {"lower_68": lower, "median": median, "upper_68": upper}
        for name, (lower, median, upper) in zip(
            names, quantiles(result.samples, result.weights).T, strict=True
        )
    }
    record = {
        "log_z": result.log_z,
        "log_z_err": result.log_z_err,
        "sampler": result.sampler,
        "effective_samples": result.effective_samples,
        "stopped_after": result.stopped_after,
        "posterior": posterior,
    }
    records.write_json(path, "fit", record | extra)


def read_fit(path: str | Path) -> Result:
    record = records.read_json(path, "fit")
    chain = np.loadtxt(Path(path).with_name("chain.txt"), ndmin=2)
    evidence = record["log_z"], record["log_z_err"]
    run = {
        "independent_samples": record["effective_samples"],
        "stopped_after": record.get("stopped_after"),
    }
    return Result(*evidence, chain[:, 2:], chain[:, 0], -chain[:, 1], record["sampler"], **run)

"""A fit on disk: `fit.json`, and beside it a chain in GetDist's format, which anesthetic reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.formats.atomic import atomic
from dawnsift.formats.stored import Stored, result


def quantiles(samples: Array, weights: Array) -> Array:
    """The 16th, 50th and 84th percentiles [3, parameter] of `samples` [sample, parameter]."""
    return np.quantile(samples, [0.16, 0.5, 0.84], axis=0, weights=weights, method="inverted_cdf")


@result
class Quantiles:
    """The 16th, 50th and 84th percentiles of one parameter's posterior."""

    lower_68: float
    median: float
    upper_68: float


@result
class FitRecord(Stored):
    """What every `fit.json` holds: the evidence, and the quantiles of each parameter."""

    KIND = "fit"

    log_z: float
    log_z_err: float
    sampler: str
    effective_samples: float
    stopped_after: int | None = None  # the calls made, if the bound on them ended the run
    posterior: dict[str, Quantiles]

    @classmethod
    def of(cls, fitted: Result, names: Sequence[str], **more: object) -> Self:
        """Summarise a sampler's result, given the `names` of its parameters.

        `more` holds the further fields of a subclass.
        """
        columns = zip(names, quantiles(fitted.samples, fitted.weights).T, strict=True)
        return cls(
            log_z=fitted.log_z,
            log_z_err=fitted.log_z_err,
            sampler=fitted.sampler,
            effective_samples=fitted.effective_samples,
            stopped_after=fitted.stopped_after,
            posterior={
                name: Quantiles(lower_68=lower, median=median, upper_68=upper)
                for name, (lower, median, upper) in columns
            },
            **more,
        )


def write_fit(path: str | Path, fitted: Result, record: FitRecord) -> None:
    """Write the `record` at `path`, and `chain.txt` and `chain.paramnames` in its folder."""
    with atomic(Path(path).with_name("chain.txt")) as partial:
        np.savetxt(partial, np.c_[fitted.weights, -fitted.log_like, fitted.samples], fmt="%.14g")
    with atomic(Path(path).with_name("chain.paramnames")) as partial:
        partial.write_text("".join(f"{name}\n" for name in record.posterior), encoding="utf-8")
    record.write(path)


def read_fit(path: str | Path) -> Result:
    """Read the evidence from the `fit.json` at `path`, and the samples from the chain beside it."""
    record = FitRecord.read(path)
    chain = np.loadtxt(Path(path).with_name("chain.txt"), ndmin=2)
    samples = chain[:, 2:], chain[:, 0], -chain[:, 1]
    sampling = record.sampler, record.effective_samples, record.stopped_after
    return Result(record.log_z, record.log_z_err, *samples, *sampling)

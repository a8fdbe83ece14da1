"""Spectra of single realisations, with the mean of the ensemble that each belongs to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np

from dawnsift.core.seeds import stream
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.records import read_arrays, write_arrays
from dawnsift.formats.spectrum_npz import read_npz
from dawnsift.spectra.cylindrical import CylindricalGrid, grid_in

PAPER_MOCK = (-1.23, -1.36, 8.26, 40.59, 1395)
PAPER_REALISATIONS = 200
FLOOR_MK2 = 0.01  # the paper's means are floored here, and so is the divisor of a fractional error
ROW_KEYS = ("delta2", "mean_index", "redshift", "neutral_fraction", "params")
PAIRED_SIGN_KEY = "twin"  # what the stored files call `paired_sign`


@dataclass(frozen=True)
class EnsembleBatch:
    """The spectra that one job simulated, a row each. `Spectra` describes the fields."""

    grid: CylindricalGrid
    delta2: Array
    mean_index: Array
    redshift: Array
    neutral_fraction: Array
    params: Array
    paired_sign: Array

    def write(self, path: str | Path) -> None:
        """Store the rows and their bins, for `read_ensemble`."""
        rows = {key: getattr(self, key) for key in ROW_KEYS} | {PAIRED_SIGN_KEY: self.paired_sign}
        write_arrays(path, "spectra", rows | asdict(self.grid))


@dataclass(frozen=True)
class Spectra:
    """The cylindrical spectra of an ensemble, a row each.

    A group is the rows that share their parameters and their redshift.

    Attributes
    ----------
    grid : CylindricalGrid
    means : array [group, k_perp, k_par]
        Delta^2 in mK^2, averaged over the group's ordinary realisations.
    realisations : int
        The number of realisations behind each mean.
    delta2 : array [row, k_perp, k_par]
        Delta^2 in mK^2.
    mean_index : array [row]
        The group that each row belongs to.
    redshift, neutral_fraction : array [row]
    params : array [row, parameter]
        In the order of `ensembles.PARAMETERS`.
    paired_sign : array [row]
        0 for an ordinary realisation, and +1 or -1 for the members of a fixed-and-paired couple.
    published : array [row, k_perp, k_par], optional
        The published network's estimate in mK^2, where it is known.
    """

    grid: CylindricalGrid
    means: Array
    realisations: int
    delta2: Array
    mean_index: Array
    redshift: Array
    neutral_fraction: Array
    params: Array
    paired_sign: Array
    published: Array | None = None

    def __getitem__(self, rows: Array) -> Self:
        chosen = {field.name: getattr(self, field.name) for field in fields(self)[3:]}
        return replace(
            self, **{key: each[rows] for key, each in chosen.items() if each is not None}
        )

    @property
    def truth(self) -> Array:
        """Each row's ensemble mean [row, k_perp, k_par] in mK^2, to score an estimate against.

        A row is left out of its own mean, except in the paper's spectra, which hold only the mean
        of all the realisations.
        """
        means, count = self.means[self.mean_index], self.realisations
        if self.published is not None:  # the file holds only the mean of all
            return means
        others = np.maximum(count * means - self.delta2, 0) / (count - 1)
        return np.where((self.paired_sign == 0)[:, None, None], others, means)


def read_ensemble(paths: Sequence[str | Path]) -> Spectra:
    """Read and join the batches of one ensemble, and compute the mean of each group."""
    parts = [read_arrays(path, "spectra") for path in paths]
    rows = {key: np.concatenate([part[key] for part in parts]) for key in ROW_KEYS}
    rows["paired_sign"] = np.concatenate([part[PAIRED_SIGN_KEY] for part in parts])
    plain, index = rows["paired_sign"] == 0, rows["mean_index"]
    means = [
        rows["delta2"][plain & (index == group)].mean(0, dtype=float)
        for group in range(index.max() + 1)
    ]
    return Spectra(
        grid_in(parts[0], paths[0]), np.array(means), int(np.sum(plain & (index == 0))), **rows
    )


def read_paper_spectra(path: str | Path, held_out: int) -> tuple[Spectra, Spectra]:
    """Read the spectra of Breitman et al., and split them into a training set and a test set.

    The test set has `held_out` of the parameter sets, beginning with that of the paper's mock.
    """
    arrays = read_npz(path, ["means", "published", *ROW_KEYS])
    rows = {key: arrays[key] for key in (*ROW_KEYS, "published")}
    rows["paired_sign"] = np.zeros(len(arrays["delta2"]), int)
    spectra = Spectra(grid_in(arrays, path), arrays["means"], PAPER_REALISATIONS, **rows)
    sets, which = np.unique(spectra.params, axis=0, return_inverse=True)
    if held_out >= len(sets):
        raise InputError(f"denoiser.held_out must be below {path}'s {len(sets)} parameter sets.")
    order = stream(0, "split").permutation(len(sets))
    is_mock = np.all(np.isclose(sets[order], PAPER_MOCK, rtol=0.01), axis=1)
    tested = np.isin(which, order[np.argsort(~is_mock, kind="stable")][:held_out])
    return spectra[~tested], spectra[tested]

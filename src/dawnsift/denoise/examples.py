"""Training examples: endless pairs of a realisation and its mean, from a few thousand spectra."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dawnsift.denoise.basis import FLEXIBLE, NODES, SIZE, Basis, design
from dawnsift.denoise.spectra import FLOOR_MK2, PAPER_REALISATIONS, Spectra
from dawnsift.errors import InputError
from dawnsift.spectra.cylindrical import CylindricalGrid
from dawnsift.units import Array

NEIGHBOURS = 10
MIXED_ROWS = 4
SHARES = {"paper": 0.42, "own": 0.28, "invented": 0.30}
CELLS, CELL_MPC = (16, 640), (0.4, 16.0)  # the ranges of invented boxes


@dataclass(frozen=True)
class Batch:
    basis: Basis
    realisation: Array  # [example, measured bin]
    mean: Array


def _smooth_noise(count: int, rng: np.random.Generator, length: float, angular: float) -> Array:
    """Random splines [count, coefficient] of unit variance along k, with `angular` more across."""

    def root(size: int, length: float) -> Array:
        position = np.linspace(0, 1, size)
        matrix = np.exp(-(((position[:, None] - position) / length) ** 2))
        return matrix / np.linalg.norm(matrix, axis=0)

    along, across = root(NODES[0], length), root(NODES[1], 0.4)
    white = (
        rng.standard_normal((count, NODES[0], 1))
        + angular * rng.standard_normal((count, *NODES)) @ across
    )
    return (along.T @ white).reshape(count, SIZE)


def _scales(count: int, rng: np.random.Generator, typical: float, spread: float = 1.0) -> Array:
    return typical * np.exp(spread * rng.standard_normal((count, 1)))


class Source:
    """One ensemble, remixed: a mean between two similar ones, and scatter mixed from their rows.

    Mixing keeps the correlations between bins that real scatter has, while no example can be learnt
    by heart.
    """

    def __init__(self, spectra: Spectra) -> None:
        spectra = spectra[spectra.twin == 0]
        self.basis = basis = Basis(spectra.grid, spectra.grid.modes > 0)
        self.exact = spectra.realisations >= PAPER_REALISATIONS
        rows, means = spectra.delta2[:, basis.measured], spectra.means[:, basis.measured]
        faintest = 1.01 * FLOOR_MK2 if spectra.published is not None else 1e-4
        usable = np.all(rows > 0, axis=1) & np.all(means > faintest, axis=1)[spectra.mean_index]
        groups, group_of = np.unique(spectra.mean_index[usable], return_inverse=True)
        rows, means = rows[usable].astype(float), means[groups].astype(float)
        of_means = Basis(spectra.grid, basis.measured, spectra.realisations)
        self.splines = of_means.fit(means, FLEXIBLE * 4)
        self.log_means = np.log(means if self.exact else of_means.smooth(means))
        # The cube root of a Gamma variable is close to normal, so these can be mixed linearly.
        self._centre = 1 - 1 / (9 * basis.count)
        self._scatter = np.cbrt(rows / np.exp(self.log_means[group_of])) - self._centre
        level = self.log_means.mean(axis=1, keepdims=True)
        place = np.c_[(self.log_means - level) / np.sqrt(means.shape[1]), 0.15 * level]
        squares = np.sum(place**2, axis=1)
        self._near = np.argsort(squares - 2 * place @ place.T, axis=1)[:, :NEIGHBOURS]
        self._rows, self._counts = np.argsort(group_of, kind="stable"), np.bincount(group_of)
        self._first = np.cumsum(self._counts) - self._counts

    def __len__(self) -> int:
        return len(self.log_means)

    def _neighbours(self, groups: Array, count: int, rng: np.random.Generator) -> Array:
        return self._near[
            groups[:, None], rng.integers(self._near.shape[1], size=(len(groups), count))
        ]

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        groups = rng.integers(len(self), size=count)
        other = self._neighbours(groups, 1, rng)[:, 0]
        log_mean = self.log_means[groups] + rng.normal(0.1, 0.35, (count, 1)) * (
            self.log_means[other] - self.log_means[groups]
        )
        slope = np.gradient(self.splines[groups].reshape(count, *NODES), axis=1).reshape(
            count, SIZE
        )
        warp = rng.normal(0, 0.12, (count, 1)) * slope + _scales(count, rng, 0.03) * _smooth_noise(
            count, rng, 0.3, 0.5
        )
        log_mean = (
            log_mean
            + warp @ self.basis.design.T
            + rng.normal(0, 1, (count, 1)) * _scales(count, rng, 0.15)
        )

        lenders = self._neighbours(groups, MIXED_ROWS, rng)
        lenders[:, 0] = groups
        rows = self._rows[self._first[lenders] + rng.integers(self._counts[lenders])]
        mix = rng.standard_normal((count, MIXED_ROWS))
        mix[:, 0] = np.abs(mix[:, 0]) + 0.5  # so that the skew of a patchy field's scatter survives
        mix /= np.linalg.norm(mix, axis=1, keepdims=True)
        scatter = np.einsum("er,erb->eb", mix, self._scatter[rows])
        mean = np.exp(log_mean)
        return Batch(self.basis, mean * np.maximum(self._centre + scatter, 0.2) ** 3, mean)


def _random_edges(low: float, high: float, rng: np.random.Generator) -> Array:
    count, high = int(np.exp(rng.uniform(np.log(6), np.log(40)))), high * rng.uniform(0.55, 1.0)
    if rng.random() < 0.3:
        return np.linspace(low * rng.choice([0, 0.5, 0.95]), high, count + 1)
    return np.geomspace(low * np.exp(rng.uniform(-0.3, 0.3)), high, count + 1)


def _invent(sources: Sequence[Source], count: int, rng: np.random.Generator) -> Batch:
    """Examples on a random box and binning: known shapes stretched, or arbitrary smooth ones."""
    cells, cell = (np.exp(rng.uniform(*np.log(ends))) for ends in (CELLS, CELL_MPC))
    cells = 2 * round(min(cells, np.exp(rng.uniform(*np.log(CELLS))) * 1.5) / 2)
    low, high = 2 * np.pi / (cells * cell), np.pi / cell
    edges = _random_edges(low, high * rng.choice([1, 1, 1.41]), rng), _random_edges(low, high, rng)
    grid = CylindricalGrid(cells * cell, cells, *edges)
    basis = Basis(grid, grid.modes > 0)
    start, stop = rng.uniform(0, 0.3) * (rng.random() < 0.6), rng.uniform(0.8, 1.0)
    source = sources[rng.integers(len(sources))]
    known = (
        source.splines[rng.integers(len(source), size=count)]
        @ design(start + (stop - start) * basis.reach, basis.angle).T
    )

    log_k, mu2 = (
        basis.reach * np.log(0.87 * cells),
        1 / (1 + np.exp(-10 * np.arctanh(np.clip(2 * basis.angle - 1, -0.999, 0.999)) / 2)),
    )
    bend = np.logaddexp(0, 2 * (log_k - rng.uniform(0, log_k.max(), (count, 1)))) / 2
    arbitrary = (
        rng.uniform(0, 3, (count, 1)) * (log_k - log_k.mean())
        - rng.uniform(0, 3, (count, 1)) * bend
    )
    arbitrary += 2 * np.log1p(
        rng.uniform(-0.5, 1.2, (count, 1)) * rng.integers(2, size=(count, 1)) * mu2
    )
    arbitrary += rng.normal(2, 2.5, (count, 1)) - arbitrary.mean(axis=1, keepdims=True)
    log_mean = np.where(
        rng.random((count, 1)) < 0.3, arbitrary, known + rng.normal(0, 1, (count, 1))
    )
    log_mean += _scales(count, rng, 0.06) * _smooth_noise(count, rng, 0.2, 0.4) @ basis.design.T
    log_mean += _scales(count, rng, 0.004) * rng.standard_normal(log_mean.shape)

    # Beyond the Gaussian field's scatter: some that all scales share, and some that each row does.
    shared = _scales(count, rng, 0.02 * (200 / (cells * cell)) ** 0.7, 0.9).clip(max=0.5)
    wander = (
        shared
        * (_smooth_noise(count, rng, 1.5, 0.1) + 0.5 * _smooth_noise(count, rng, 0.25, 0.4))
        @ basis.design.T
    )
    ring = np.nonzero(basis.measured)[0]
    leak = (
        rng.uniform(-1, 1, (count, 1)).clip(min=0) * basis.angle**6 / np.sqrt(grid.ring_modes[ring])
    )
    wander += leak * rng.standard_normal((count, grid.shape[0]))[:, ring]
    scatter = rng.gamma(basis.count, size=log_mean.shape) / basis.count
    return Batch(basis, np.exp(log_mean + wander - 0.6 * shared**2) * scatter, np.exp(log_mean))


def _rebinned(batch: Batch, rng: np.random.Generator) -> Batch:
    """The same examples with neighbouring bins merged, the ends cropped, and some bins missing."""
    grid, measured = batch.basis.grid, batch.basis.measured
    cuts = []
    for size in grid.shape:
        step = rng.choice([1, 1, 2, 2, 3, 4] if size >= 24 else [1, 1, 2] if size >= 12 else [1])
        cuts.append(np.arange(rng.integers(step), size + 1 - rng.integers(1 + size // 10), step))
    merged = replace(
        grid, kperp_edges=grid.kperp_edges[cuts[0]], kpar_edges=grid.kpar_edges[cuts[1]]
    )
    rows, columns = (
        np.searchsorted(cut, index, "right") - 1
        for cut, index in zip(cuts, np.nonzero(measured), strict=True)
    )
    inside = (rows >= 0) & (rows < merged.shape[0]) & (columns >= 0) & (columns < merged.shape[1])
    weights = np.zeros((len(rows), *merged.shape))
    weights[inside, rows[inside], columns[inside]] = grid.modes[measured][inside]
    kept = weights.any(axis=0) & (rng.random(merged.shape) > rng.choice([0, 0, 0.1, 0.3]))
    basis = Basis(merged, kept)
    weights = weights[:, basis.measured] / weights[:, basis.measured].sum(axis=0)
    return Batch(basis, batch.realisation @ weights, batch.mean @ weights)


class Examples:
    def __init__(self, ensembles: Sequence[Spectra]) -> None:
        self.sources = [source for source in map(Source, ensembles) if len(source)]
        if not self.sources:
            raise InputError("The training ensembles hold no spectrum with any power.")

    def on_own_grid(self, count: int, rng: np.random.Generator) -> Batch:
        exact = np.array([source.exact for source in self.sources])
        odds = np.where(
            exact, SHARES["paper"] / max(exact.sum(), 1), SHARES["own"] / max((~exact).sum(), 1)
        )
        return self.sources[rng.choice(len(odds), p=odds / odds.sum())].draw(count, rng)

    def on_any_grid(self, count: int, rng: np.random.Generator) -> Batch:
        if rng.random() < SHARES["invented"]:
            batch = _invent(self.sources, count, rng)
        else:
            batch = self.on_own_grid(count, rng)
        if rng.random() < 0.3:
            batch = _rebinned(batch, rng)
        if rng.random() < 0.4:  # the same box, called larger or smaller
            grid, scale = batch.basis.grid, np.exp(rng.normal(0, 0.35))
            edges = grid.kperp_edges / scale, grid.kpar_edges / scale
            batch = replace(
                batch,
                basis=Basis(
                    CylindricalGrid(grid.box_mpc * scale, grid.cells, *edges), batch.basis.measured
                ),
            )
        return batch if batch.mean.shape[1] >= 8 else self.on_any_grid(count, rng)

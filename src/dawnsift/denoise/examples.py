"""Training examples: endless pairs of a realisation and its mean, from a few thousand spectra."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.basis import NODES, SIZE, Basis, spline_design
from dawnsift.denoise.spectra import FLOOR_MK2, PAPER_REALISATIONS, Spectra
from dawnsift.errors import InputError
from dawnsift.spectra.cylindrical import CylindricalGrid

NEIGHBOURS = 10
MIXED = 3
TREND_NODES, TREND_SPREAD = (6, 4), 0.06
PRIOR_DRAWS = 20_000
SHARES = {"paper": 0.42, "own": 0.28, "invented": 0.3}
CELLS, CELL_MPC = (16, 640), (0.4, 16.0)  # the ranges of invented boxes


@dataclass(frozen=True)
class Batch:
    """Training examples on one grid: realisations, and the means that they scatter about.

    Both arrays are Delta^2 in mK^2, as [example, measured bin].
    """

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
    """A source of training examples that remixes one ensemble, so that none is learnt by heart.

    A mean is a blend of similar ones. Its scatter is real, since a field that is not Gaussian has
    correlated bins, but each k_perp ring of it comes from another realisation of a similar mean.
    """

    def __init__(self, spectra: Spectra) -> None:
        spectra = spectra[spectra.paired_sign == 0]
        self.basis = basis = Basis(spectra.grid, spectra.grid.modes > 0)
        self.exact = spectra.realisations >= PAPER_REALISATIONS
        rows, means = spectra.delta2[:, basis.measured], spectra.means[:, basis.measured]
        faintest = 1.01 * FLOOR_MK2 if spectra.published is not None else 1e-4
        usable = np.all(rows > 0, axis=1) & np.all(means > faintest, axis=1)[spectra.mean_index]
        groups, group_of = np.unique(spectra.mean_index[usable], return_inverse=True)
        rows, means = rows[usable].astype(float), means[groups].astype(float)
        of_means = Basis(spectra.grid, basis.measured, spectra.realisations)
        self.splines = of_means.fit(means)
        self.log_means = np.log(means if self.exact else of_means.smooth(means))
        # Each row's scatter is a trend that all its scales share, and a remainder.
        ratios = rows / np.exp(self.log_means[group_of])
        self._trends = spline_design(basis.reach, basis.angle, TREND_NODES)
        weighted, size = self._trends * basis.weight[:, None], self._trends.shape[1]
        allowed = np.linalg.inv(1 + TREND_SPREAD**2 * np.eye(size))
        gain = weighted @ np.linalg.inv(self._trends.T @ weighted + allowed)
        self._shared = (np.log(ratios) - basis.log_bias) @ gain
        # The cube root of a Gamma variable is close to normal, so its sign can be flipped.
        self._centre = 1 - 1 / (9 * basis.count)
        self._scatter = np.cbrt(ratios / np.exp(self._shared @ self._trends.T)) - self._centre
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

    def _lent_rows(self, groups: Array, count: int, rng: np.random.Generator) -> Array:
        lenders = self._neighbours(groups, count, rng)
        return self._rows[self._first[lenders] + rng.integers(self._counts[lenders])]

    def _log_means(self, groups: Array, rng: np.random.Generator) -> Array:
        count, own = len(groups), self.log_means[groups]
        others = self.log_means[self._neighbours(groups, MIXED, rng)] - own[:, None]
        blend = np.einsum("en,enb->eb", rng.normal(0.08, 0.25, (count, MIXED)), others)
        slope = np.gradient(self.splines[groups].reshape(count, *NODES), axis=1).reshape(
            count, SIZE
        )
        warp = rng.normal(0, 0.15, (count, 1)) * slope
        warp += _scales(count, rng, 0.025) * _smooth_noise(count, rng, 0.3, 0.5)
        return own + blend + warp @ self.basis.design.T + rng.normal(0, 0.4, (count, 1))

    def draw(self, count: int, rng: np.random.Generator) -> Batch:
        """Draw `count` new examples on the ensemble's own grid."""
        groups, ring = rng.integers(len(self), size=count), np.nonzero(self.basis.measured)[0]
        rings = self.basis.grid.shape[0]
        rows = self._lent_rows(groups, rings, rng)[:, ring]
        scatter = (
            self._scatter[rows, np.arange(len(ring))] * rng.choice([-1, 1], (count, rings))[:, ring]
        )
        mix = rng.standard_normal((count, MIXED))
        mix[:, 0] = np.abs(mix[:, 0]) + 1  # so that the skew of a patchy field's scatter survives
        mix /= np.linalg.norm(mix, axis=1, keepdims=True)
        shared = np.einsum("er,ert->et", mix, self._shared[self._lent_rows(groups, MIXED, rng)])
        mean = np.exp(self._log_means(groups, rng))
        ratio = np.maximum(self._centre + scatter, 0.2) ** 3 * np.exp(shared @ self._trends.T)
        return Batch(self.basis, mean * ratio, mean)


def _random_edges(low: float, high: float, rng: np.random.Generator) -> Array:
    count, high = int(np.exp(rng.uniform(np.log(6), np.log(40)))), high * rng.uniform(0.55, 1.0)
    if rng.random() < 0.3:
        return np.linspace(low * rng.choice([0, 0.5, 0.95]), high, count + 1)
    return np.geomspace(low * np.exp(rng.uniform(-0.3, 0.3)), high, count + 1)


def _random_grid(cells: float, cell_mpc: float, rng: np.random.Generator) -> CylindricalGrid:
    count = 2 * round(cells / 2)
    if rng.random() < 0.5:
        return CylindricalGrid.logarithmic(count * cell_mpc, count)
    low, high = 2 * np.pi / (count * cell_mpc), np.pi / cell_mpc
    edges = _random_edges(low, high * rng.choice([1, 1, 1.41]), rng), _random_edges(low, high, rng)
    return CylindricalGrid(count * cell_mpc, count, *edges)


def _arbitrary_shapes(basis: Basis, count: int, rng: np.random.Generator) -> Array:
    """ln Delta^2 of bent power laws, with anisotropy that may change with scale, and bumps."""

    def uniform(low: float, high: float) -> Array:
        return rng.uniform(low, high, (count, 1))

    log_k = basis.reach * np.log(0.87 * basis.grid.cells)
    bend = np.logaddexp(0, 2 * (log_k - uniform(0, log_k.max()))) / 2
    shapes = uniform(0, 3) * log_k - uniform(0, 3.5) * bend
    kaiser = uniform(-0.6, 1.2) + uniform(-0.3, 0.3) * (2 * basis.reach - 1)
    shapes += 2 * np.log1p(kaiser * rng.integers(2, size=(count, 1)) * basis.mu**2)
    shapes += _scales(count, rng, 0.1) * _smooth_noise(count, rng, 0.15, 0.1) @ basis.design.T
    return shapes - shapes.mean(axis=1, keepdims=True) + rng.normal(2, 2.5, (count, 1))


def _invent(source: Source, count: int, rng: np.random.Generator) -> Batch:
    """Examples on another box and binning: a source's shapes, and arbitrary smooth ones."""
    known = source.basis.grid
    if rng.random() < 0.4:  # a smaller box of the same cells, whose long waves the source knows
        grid = _random_grid(
            rng.uniform(min(CELLS[0], known.cells), known.cells), known.box_mpc / known.cells, rng
        )
        start, stop = 1 - np.log(0.87 * grid.cells) / np.log(0.87 * known.cells), 1.0
    else:
        cells = np.exp(rng.uniform(np.log(CELLS[0]), np.log(CELLS[1]), 2)).min() * rng.uniform(
            1, 1.5
        )
        grid = _random_grid(cells, np.exp(rng.uniform(*np.log(CELL_MPC))), rng)
        start, stop = rng.uniform(0, 0.3) * (rng.random() < 0.6), rng.uniform(0.8, 1.0)
    basis = Basis(grid, grid.modes > 0)
    design = spline_design(start + (stop - start) * basis.reach, basis.angle)
    log_mean = source.splines[rng.integers(len(source), size=count)] @ design.T
    log_mean += rng.normal(0, 0.7, (count, 1))
    log_mean = np.where(
        rng.random((count, 1)) < 0.45, _arbitrary_shapes(basis, count, rng), log_mean
    )
    log_mean += _scales(count, rng, 0.04) * _smooth_noise(count, rng, 0.2, 0.4) @ basis.design.T
    log_mean += _scales(count, rng, 0.004) * rng.standard_normal(log_mean.shape)

    # Beyond the Gaussian field's scatter: some that all scales share, and some that each row does.
    shared = _scales(count, rng, 0.015 * (200 / grid.box_mpc) ** 0.7, 0.9).clip(max=0.5)
    wander = _smooth_noise(count, rng, 1.5, 0.1) + 0.5 * _smooth_noise(count, rng, 0.25, 0.4)
    wander = shared * wander @ basis.design.T - 0.6 * shared**2
    ring = np.nonzero(basis.measured)[0]
    leak = (
        rng.uniform(-2, 1, (count, 1)).clip(min=0) * basis.angle**6 / grid.ring_modes[ring] ** 0.5
    )
    wander += leak * rng.standard_normal((count, grid.shape[0]))[:, ring]
    scatter = rng.gamma(basis.count, size=log_mean.shape) / basis.count
    return Batch(basis, np.exp(log_mean + wander) * scatter, np.exp(log_mean))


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
    """An endless supply of training examples, drawn from several ensembles."""

    def __init__(self, ensembles: Sequence[Spectra]) -> None:
        self.sources = [source for source in map(Source, ensembles) if len(source)]
        if not self.sources:
            raise InputError("The training ensembles hold no spectrum with any power.")

        exact = np.array([source.exact for source in self.sources])
        odds = np.where(
            exact, SHARES["paper"] / max(exact.sum(), 1), SHARES["own"] / max((~exact).sum(), 1)
        )
        self._odds = odds / odds.sum()

    def prior(self, rng: np.random.Generator) -> dict[str, Array]:
        """Estimate a broad Gaussian prior on the spline coefficients of a spectrum's shape.

        It covers the ensembles' own splines, less their mean level, plus smooth noise. The result
        holds `prior_mean` [coefficient], and `prior_root` [coefficient, coefficient], which is a
        square root of the covariance.
        """
        shapes = []
        for source, odds in zip(self.sources, self._odds, strict=True):
            splines = source.splines[rng.integers(len(source), size=int(PRIOR_DRAWS * odds))]
            weight = source.basis.weight**0.5
            shapes.append(
                splines - (splines @ source.basis.design.T @ weight / weight.sum())[:, None]
            )
        drawn = np.concatenate(shapes)
        drawn += 0.2 * _smooth_noise(len(drawn), rng, 0.4, 0.5) + 0.02 * _smooth_noise(
            len(drawn), rng, 0.1, 1.0
        )
        variance, axes = np.linalg.eigh(np.cov(drawn.T) + 0.1 + 1e-5 * np.eye(SIZE))
        root = (axes * np.sqrt(variance))[:, ::-1].astype(np.float16)  # as it will be stored
        return {
            "prior_mean": drawn.mean(axis=0).astype(np.float32),
            "prior_root": root.astype(np.float32),
        }

    def on_own_grid(self, count: int, rng: np.random.Generator) -> Batch:
        """Draw `count` examples from one ensemble, chosen at random, on that ensemble's grid."""
        return self.sources[rng.choice(len(self._odds), p=self._odds)].draw(count, rng)

    def on_any_grid(self, count: int, rng: np.random.Generator) -> Batch:
        """Draw `count` examples on one random grid, so that a network learns any box and binning.

        The grid is an ensemble's or an invented one, and may then be rebinned or rescaled.
        """
        if rng.random() < SHARES["invented"]:
            batch = _invent(
                self.sources[rng.choice(len(self._odds), p=(self._odds + 1 / len(self._odds)) / 2)],
                count,
                rng,
            )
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

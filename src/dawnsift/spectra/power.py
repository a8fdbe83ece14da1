"""Cylindrical and spherical power spectra of gridded visibilities."""

from dataclasses import dataclass, replace

import numpy as np

from dawnsift.core.cosmology import Geometry
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.stored import Stored, result
from dawnsift.spectra.gaps import expected_power

MK2_PER_K2 = 1e6
# Coefficients of cos(2 pi n x), for x from 0 to 1 across the band.
TAPERS = {
    "none": (1.0,),
    "hann": (0.5, -0.5),
    "blackmanharris": (0.35875, -0.48829, 0.14128, -0.01168),
}


class DelayTransform:
    """The Fourier transform along frequency that turns a cube's visibilities into power.

    The power is in mK^2 (Mpc/h)^3, averaged over each delay's two signs. Zero delay is left out.

    Parameters
    ----------
    cube : VisibilityCube
        It gives the channels, the cells and the beam. Its data are not used.
    taper : str
        The window along frequency: a key of `TAPERS`.
    geometry : Geometry, optional
        By default the cube's own.
    span : int, optional
        The period of the first delay's wave, in channel widths. By default it is the whole band,
        gaps included.

    Attributes
    ----------
    basis : array [delay, 2, channel]
        The tapered cosine and sine of each delay, scaled so that visibilities in K give power.
    k_par : array [delay]
        In h/Mpc.
    k_perp : array [cell]
        In h/Mpc.
    correlation : float
        How many modes are worth one independent mode, given the taper and the beam.
    """

    def __init__(
        self,
        cube: VisibilityCube,
        taper: str = "hann",
        geometry: Geometry | None = None,
        span: int | None = None,
    ) -> None:
        geometry = geometry or cube.geometry
        position = (cube.freq_hz - cube.freq_hz[0]) / cube.channel_hz
        count = round(position[-1]) + 1
        span = span or count
        window = np.cos(2 * np.pi * np.outer(position / count, range(len(TAPERS[taper]))))
        window = window @ TAPERS[taper]
        turns = np.arange(1, (span + 1) // 2)
        phase = 2 * np.pi * np.outer(turns / span, position)
        volume = geometry.per_radian**2 * geometry.per_hz * cube.field**2 * cube.channel_hz
        scale = MK2_PER_K2 * volume * count / (span * cube.beam_mean_square * np.sum(window**2))
        # The mean of |transform|^2 over both signs of the delay is |cosine part|^2 + |sine part|^2.
        self.basis = np.stack([np.cos(phase), np.sin(phase)], axis=1) * window * np.sqrt(scale)
        self.k_par = geometry.k_par(turns / (span * cube.channel_hz))
        self.k_perp = geometry.k_perp(cube.baseline)
        taper_correlation = count * np.sum(window**4) / np.sum(window**2) ** 2
        self.correlation = float(taper_correlation * cube.beam_correlation)

    def power(self, data: Array) -> Array:
        """The power [delay, cell] in mK^2 (Mpc/h)^3 of visibilities [channel, cell] in K."""
        return np.asarray(
            sum(np.sum((self.basis @ part) ** 2, axis=1) for part in (data.real, data.imag))
        )

    def noise_power(self, variance: Array) -> Array:
        """The expected power [delay, cell] of white noise, in mK^2 (Mpc/h)^3.

        `variance` [channel, cell] is that of the real or the imaginary part alone, in K^2.
        """
        return np.asarray(2 * np.sum(self.basis**2, axis=1) @ variance)


def inverse_variance(cube: VisibilityCube) -> Array:
    """The weight [cell] of each cell's power, in 1/K^4.

    If noise dominates the power, this is proportional to one over the power's variance.
    """
    return np.asarray(np.mean(1 / cube.noise_variance, axis=0) ** 2)


@dataclass(frozen=True)
class SphericalBins:
    """A weighted average of power over spherical k bins. Bins that hold no mode are left out.

    Attributes
    ----------
    k : array [k bin]
        The weighted mean wavenumber, in h/Mpc.
    weights : array [k bin, delay, cell]
        They include the factor k^3 / (2 pi^2), so they turn power into Delta^2.
    modes : array [k bin]
        The effective number of modes, if neighbouring delays and cells were independent.
    edges : array [k bin, 2]
        The lower and the upper edge, in h/Mpc.
    """

    k: Array  # weighted mean of each shell, in h/Mpc
    weights: Array  # [shell, delay, cell], turning power into Delta^2
    modes: Array  # effective count, were neighbouring delays and cells independent
    edges: Array  # [shell, 2]

    def delta2(self, power: Array) -> Array:
        """Average power [..., delay, cell] in mK^2 (Mpc/h)^3 into Delta^2 [..., k bin] in mK^2."""
        return np.tensordot(power, self.weights, axes=([-2, -1], [1, 2]))


def spherical_bins(transform: DelayTransform, edges: Array, cell_weight: Array) -> SphericalBins:
    """Sort the modes of a delay transform into spherical k bins.

    Parameters
    ----------
    transform : DelayTransform
    edges : array [edge]
        Ascending, in h/Mpc.
    cell_weight : array [cell]
        The relative weight of each cell, such as `inverse_variance` gives.

    Raises
    ------
    InputError
        If no mode lies within the edges.
    """
    k = np.hypot(transform.k_par[:, None], transform.k_perp)
    shell = np.digitize(k, edges) - 1
    filled = np.unique(shell[(shell >= 0) & (shell < len(edges) - 1)])
    if not filled.size:
        raise InputError(
            f"spectrum.k_edges_h_mpc holds no mode: the data span {k.min():.3g} to {k.max():.3g}."
        )
    weights = (shell == filled[:, None, None]) * cell_weight
    weights = weights / weights.sum(axis=(1, 2), keepdims=True)
    mean_k = np.sum(weights * k, axis=(1, 2))
    modes = 2 / np.sum(weights**2, axis=(1, 2))
    weights *= (mean_k**3 / (2 * np.pi**2))[:, None, None]
    return SphericalBins(mean_k, weights, modes, np.c_[edges[filled], edges[filled + 1]])


def baseline_bins(baseline: Array, edges: Array) -> tuple[list[Array], Array]:
    """Sort cells into bins of baseline length, and leave out the empty bins.

    Parameters
    ----------
    baseline : array [cell]
        In wavelengths.
    edges : array [edge]
        Ascending, in wavelengths. The last bin includes its upper edge.

    Returns
    -------
    cells : list of int arrays
        The indices of each bin's cells.
    midpoints : array [bin]
        In wavelengths.
    """
    number = np.digitize(baseline, edges) - 1
    number[baseline == edges[-1]] -= 1
    filled = [b for b in range(len(edges) - 1) if np.any(number == b)]
    return [np.flatnonzero(number == b) for b in filled], ((edges[1:] + edges[:-1]) / 2)[filled]


def _whole_band_power(cube: VisibilityCube, edges: Array, taper: str) -> Array:
    """Power [delay, cell] as if no channel were missing. A gap would spread the foregrounds."""
    position = (cube.freq_hz - cube.freq_hz[0]) / cube.channel_hz
    whole = np.arange(round(position[-1]) + 1)
    if len(whole) == len(position) and np.allclose(position, whole, rtol=0, atol=1e-3):
        return DelayTransform(cube, taper).power(cube.data)
    band = replace(cube, freq_hz=cube.freq_hz[0] + cube.channel_hz * whole)
    basis, variance = DelayTransform(band, taper).basis, cube.noise_variance.mean(axis=0)
    power = np.empty((len(basis), len(variance)))
    for ring in baseline_bins(cube.baseline.clip(edges[0], edges[-1]), edges)[0]:
        alike = cube.data[:, ring] / np.sqrt(variance[ring])
        power[:, ring] = expected_power(alike, position, basis) * variance[ring]
    return power


@result
class CubeSpectra(Stored):
    """The spherical and the cylindrical power spectrum of a cube.

    Attributes
    ----------
    k_h_mpc, delta2_mk2 : array [k bin]
        The spherical spectrum, with the noise left in.
    noise_mk2 : array [k bin]
        The part of `delta2_mk2` that thermal noise is expected to give.
    k_perp_h_mpc : array [k_perp]
    k_par_h_mpc : array [k_par]
    power_mk2_mpc3_h3 : array [k_perp, k_par]
        The cylindrical spectrum.
    """

    KIND = "spectra"

    k_h_mpc: Array
    delta2_mk2: Array
    noise_mk2: Array  # the part of that which the thermal noise is expected to give
    k_perp_h_mpc: Array
    k_par_h_mpc: Array
    power_mk2_mpc3_h3: Array  # [k_perp, k_par]
    std_real_k: float  # the standard deviation of the visibilities' real parts


def cube_spectra(cube: VisibilityCube, edges: Array, k_edges: Array, taper: str) -> CubeSpectra:
    """Compute a cube's spherical and cylindrical power spectra, and its expected noise.

    Parameters
    ----------
    cube : VisibilityCube
    edges : array [edge]
        Of the bins of baseline length, in wavelengths.
    k_edges : array [edge]
        Of the spherical bins, in h/Mpc.
    taper : str
        The window along frequency: a key of `TAPERS`.
    """
    transform, weight = DelayTransform(cube, taper), inverse_variance(cube)
    power = _whole_band_power(cube, edges, taper)
    shells = spherical_bins(transform, k_edges, weight)
    rings, _ = baseline_bins(cube.baseline, edges)
    return CubeSpectra(
        k_h_mpc=shells.k,
        delta2_mk2=shells.delta2(power),
        noise_mk2=shells.delta2(transform.noise_power(cube.noise_variance)),
        k_perp_h_mpc=np.array([np.average(transform.k_perp[r], None, weight[r]) for r in rings]),
        k_par_h_mpc=transform.k_par,
        power_mk2_mpc3_h3=np.array([np.average(power[:, r], 1, weight[r]) for r in rings]),
        std_real_k=cube.data.real.std(),
    )

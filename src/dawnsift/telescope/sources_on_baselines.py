"""Visibilities of a catalogue on any baselines: V = sum of I G exp(+2 pi i (ul + vm + w(n - 1))).

G is a Gaussian source's envelope. Simulations and the subtraction from a user's data both use this.
"""

import numpy as np

from dawnsift.core import ellipse
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.compiled import kernel
from dawnsift.core.coordinates import Direction, tangent_projection, to_lmn
from dawnsift.core.units import LIGHT_SPEED, Array

EVEN_HZ = 1e-3  # channels are evenly spaced if none is further than this from its place


@kernel(fastmath=True)
def _add_even_channels(
    vis: Array,
    uvw: Array,
    offsets: Array,
    covariance: Array,
    flux: Array,
    wavenumbers: tuple[float, float, float],
) -> None:
    """Add to `vis` [channel, row], by recurrence over the channels.

    The `wavenumbers` are the first, their step, and the width that fringes are averaged over.
    """
    k0, dk, smear = wavenumbers
    count = flux.shape[1]
    re, im, ratio, bend = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    step_re, step_im = np.empty(count), np.empty(count)
    for row in range(len(uvw)):
        u, v, w = uvw[row, 0], uvw[row, 1], uvw[row, 2]
        for s in range(count):
            c = covariance[s]
            path = u * offsets[s, 0] + v * offsets[s, 1] + w * offsets[s, 2]
            width = 0.5 * (c[0, 0] * u * u + 2 * c[0, 1] * u * v + c[1, 1] * v * v)
            amplitude = ratio[s] = bend[s] = 1.0
            if width * k0 * k0 > 80:  # resolved out; this also keeps clear of slow subnormals
                amplitude = 0.0
            elif width > 0:
                amplitude = np.exp(-width * k0 * k0)
                ratio[s] = np.exp(-width * dk * (2 * k0 + dk))
                bend[s] = np.exp(-2 * width * dk * dk)
            phase = smear * path / 2
            if phase != 0:
                amplitude *= np.sin(phase) / phase
            re[s], im[s] = amplitude * np.cos(k0 * path), amplitude * np.sin(k0 * path)
            step_re[s], step_im[s] = np.cos(dk * path), np.sin(dk * path)
        for channel in range(flux.shape[0]):
            total_re = total_im = 0.0
            for s in range(count):
                a, b = re[s], im[s]
                total_re += flux[channel, s] * a
                total_im += flux[channel, s] * b
                re[s] = (a * step_re[s] - b * step_im[s]) * ratio[s]
                im[s] = (a * step_im[s] + b * step_re[s]) * ratio[s]
                ratio[s] *= bend[s]
            vis[channel, row] += complex(total_re, total_im)


def _even_runs(freq_hz: Array) -> list[slice]:
    """Split ascending channels into runs that are evenly spaced."""
    if np.abs(freq_hz - np.linspace(freq_hz[0], freq_hz[-1], len(freq_hz))).max() <= EVEN_HZ:
        return [slice(0, len(freq_hz))]
    half = len(freq_hz) // 2
    later = [slice(half + each.start, half + each.stop) for each in _even_runs(freq_hz[half:])]
    return _even_runs(freq_hz[:half]) + later


def source_visibilities(
    sources: Catalogue,
    centre: Direction,
    uvw: Array,
    freq_hz: Array,
    beam: Array | float = 1.0,
    smeared_hz: float = 0.0,
) -> Array:
    """Predict the visibilities of point and Gaussian sources.

    Parameters
    ----------
    sources : Catalogue
    centre : pair of float
        The phase centre's right ascension and declination, in radians.
    uvw : array [row, 3]
        The baselines in metres.
    freq_hz : array [channel]
        In ascending order.
    beam : array [channel, source], optional
        The power beam towards each source. Without it, the fluxes are taken to be apparent ones.
    smeared_hz : float, optional
        The width of a channel, if the fringes are to be averaged over it.

    Returns
    -------
    array [channel, row]
        In Jy.
    """
    offsets = to_lmn(sources.ra, sources.dec, centre) - [0, 0, 1]
    projection = tangent_projection(sources.ra, sources.dec, centre)
    covariance = ellipse.transform(projection, ellipse.to_covariance(sources.shape))
    uvw, flux = (
        np.ascontiguousarray(each, float) for each in (uvw, sources.flux_at(freq_hz) * beam)
    )
    vis, per_hz = np.zeros((len(freq_hz), len(uvw)), complex), 2 * np.pi / LIGHT_SPEED
    for run in _even_runs(freq_hz):
        k = per_hz * freq_hz[run]
        wavenumbers = k[0], (k[-1] - k[0]) / max(1, len(k) - 1), per_hz * smeared_hz
        _add_even_channels(vis[run], uvw, offsets, covariance, flux[run], wavenumbers)
    return vis

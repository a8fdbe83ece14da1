"""Visibilities of a catalogue: V = sum of I |E|^2 G exp(+2 pi i (ul + vm + w(n - 1)))."""

import numpy as np

from dawnsift.core import ellipse
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.compiled import kernel
from dawnsift.core.coordinates import tangent_projection, to_lmn
from dawnsift.core.observation import Observation
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.telescope.beam import beam_power

SOURCES_PER_PASS = 256
STATIONS_PER_STRIP = 32


@kernel(fastmath=True)
def _step_phasors(phasor: Array, turn: Array, flux: Array, left: Array, right: Array) -> None:
    """Fill the two factors of this channel's correlation matrix, and turn on to the next."""
    for i in range(phasor.shape[0]):
        for s in range(phasor.shape[1]):
            value = phasor[i, s]
            left[i, s] = complex(value.real * flux[s], value.imag * flux[s])
            right[i, s] = np.conj(value)
            phasor[i, s] = value * turn[i, s]


@kernel(fastmath=True)
def _add_by_baseline(
    vis: Array,
    baselines: tuple[Array, Array],
    uvw: Array,
    fringes: tuple[Array, ...],
    covariance: Array,
    flux: Array,
    wavenumbers: tuple[float, float, float],
) -> None:
    """Add sources whose amplitude depends on the baseline, by recurrence over the channels."""
    path, phasor, turn = fringes
    k0, dk, smear = wavenumbers
    count = flux.shape[1]
    re, im, ratio, bend = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    turn_re, turn_im = np.empty(count), np.empty(count)
    for row in range(len(uvw)):
        i, j, u, v = baselines[0][row], baselines[1][row], uvw[row, 0], uvw[row, 1]
        for s in range(count):
            c = covariance[s]
            width = 0.5 * (c[0, 0] * u * u + 2 * c[0, 1] * u * v + c[1, 1] * v * v)
            amplitude = ratio[s] = bend[s] = 1.0
            if width * k0 * k0 > 80:  # resolved out; this also keeps clear of slow subnormals
                amplitude = 0.0
            elif width > 0:
                amplitude = np.exp(-width * k0 * k0)
                ratio[s] = np.exp(-width * dk * (2 * k0 + dk))
                bend[s] = np.exp(-2 * width * dk * dk)
            phase = smear * (path[i, s] - path[j, s]) / 2
            if phase != 0:
                amplitude *= np.sin(phase) / phase
            value = amplitude * phasor[i, s] * np.conj(phasor[j, s])
            step = turn[i, s] * np.conj(turn[j, s])
            re[s], im[s], turn_re[s], turn_im[s] = value.real, value.imag, step.real, step.imag
        for channel in range(flux.shape[0]):
            total_re = total_im = 0.0
            for s in range(count):
                a, b = re[s], im[s]
                total_re += flux[channel, s] * a
                total_im += flux[channel, s] * b
                re[s] = (a * turn_re[s] - b * turn_im[s]) * ratio[s]
                im[s] = (a * turn_im[s] + b * turn_re[s]) * ratio[s]
                ratio[s] *= bend[s]
            vis[channel, row] += complex(total_re, total_im)


def _strips(first: Array, second: Array) -> tuple[list[tuple[slice, slice, slice]], Array]:
    """The parts of the correlation matrix that hold baselines, laid end to end.

    It gives each part's rows, columns and place, and the place of each baseline.
    """
    strips, places, end = [], np.empty(len(first), int), 0
    for number in np.unique(first // STATIONS_PER_STRIP):
        own = first // STATIONS_PER_STRIP == number
        i, j = first[own] - first[own].min(), second[own] - second[own].min()
        places[own] = end + i * (j.max() + 1) + j
        start, end = end, end + (i.max() + 1) * (j.max() + 1)
        rows, columns = (slice(each[own].min(), each[own].max() + 1) for each in (first, second))
        strips.append((rows, columns, slice(start, end)))
    return strips, places


class CataloguePredictor:
    """Gives [channel, baseline] at any time, for evenly spaced channels.

    Points factor into a term a station, so all baselines come from a matrix product. Gaussians
    and smeared sources don't, and are summed baseline by baseline.
    """

    def __init__(
        self,
        observation: Observation,
        catalogue: Catalogue,
        beam: bool = True,
        dtype: type = np.complex64,
    ) -> None:
        self._observation, self._beam, self._dtype = observation, beam, dtype
        by_baseline = (catalogue.shape[:, 0] > 0) | observation.smearing
        self._passes = [
            (group[start : start + SOURCES_PER_PASS], add)
            for group, add in [
                (catalogue[~by_baseline], self._add_points),
                (catalogue[by_baseline], self._add_resolved),
            ]
            for start in range(0, len(group), SOURCES_PER_PASS)
        ]
        self._strips, self._places = _strips(*observation.baselines)
        freq = observation.freq_hz
        per_hz = 2 * np.pi / LIGHT_SPEED
        self._wavenumbers = (
            per_hz * freq[0],
            per_hz * (freq[-1] - freq[0]) / max(1, len(freq) - 1),
            per_hz * observation.channel_hz * observation.smearing,
        )

    def __call__(self, mjd: float) -> Array:
        observation, (k0, dk, _) = self._observation, self._wavenumbers
        vis: Array = np.zeros((len(observation.freq_hz), len(observation.baselines[0])), complex)
        for sources, add in self._passes:
            lmn = to_lmn(sources.ra, sources.dec, observation.centre)
            flux = sources.flux_at(observation.freq_hz)
            if self._beam:
                flux = flux * beam_power(observation, mjd, lmn)
            path = observation.station_uvw(mjd) @ (lmn - [0, 0, 1]).T
            add(vis, mjd, sources, flux, (path, np.exp(1j * k0 * path), np.exp(1j * dk * path)))
        return vis

    def _add_points(
        self, vis: Array, mjd: float, sources: Catalogue, flux: Array, fringes: tuple[Array, ...]
    ) -> None:
        _, phasor, turn = fringes
        products: Array = np.empty(self._strips[-1][2].stop, self._dtype)
        left, right = np.empty((2, *phasor.shape), self._dtype)
        for channel, row in enumerate(vis):
            _step_phasors(phasor, turn, flux[channel], left, right)
            for rows, columns, place in self._strips:
                out = products[place].reshape(rows.stop - rows.start, -1)
                np.matmul(left[rows], right[columns].T, out=out)
            row += products.take(self._places)

    def _add_resolved(
        self, vis: Array, mjd: float, sources: Catalogue, flux: Array, fringes: tuple[Array, ...]
    ) -> None:
        observation = self._observation
        projection = tangent_projection(sources.ra, sources.dec, observation.centre)
        covariance = ellipse.transform(projection, ellipse.to_covariance(sources.shape))
        uvw, flux = observation.uvw(mjd), np.ascontiguousarray(flux)
        _add_by_baseline(
            vis, observation.baselines, uvw, fringes, covariance, flux, self._wavenumbers
        )

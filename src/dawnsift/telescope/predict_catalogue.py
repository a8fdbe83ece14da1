"""Visibilities of a catalogue: V = sum of I |E|^2 G exp(+2 pi i (ul + vm + w(n - 1)))."""

import numpy as np

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.compiled import kernel
from dawnsift.core.coordinates import to_lmn
from dawnsift.core.observation import Observation
from dawnsift.core.spans import spans
from dawnsift.core.units import LIGHT_SPEED, Array
from dawnsift.telescope.beam import beam_power
from dawnsift.telescope.sources_on_baselines import source_visibilities

SOURCES_PER_PASS = 256
STATIONS_PER_STRIP = 32


@kernel(fastmath=True)
def _step_phasors(phasor: Array, step: Array, flux: Array, left: Array, right: Array) -> None:
    """Fill the two factors of this channel's correlation matrix, and step on to the next."""
    for i in range(phasor.shape[0]):
        for s in range(phasor.shape[1]):
            value = phasor[i, s]
            left[i, s] = complex(value.real * flux[s], value.imag * flux[s])
            right[i, s] = np.conj(value)
            phasor[i, s] = value * step[i, s]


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
    """A predictor of a catalogue's visibilities, for evenly spaced channels.

    Call it with a time in MJD to get the visibilities [channel, baseline] in Jy. If `beam` is
    false, the fluxes are taken to be apparent ones.

    The sum is that of `source_visibilities`. But on a simulated track, a point source's fringe is a
    product of one term for each station, so all baselines come from a much quicker matrix product.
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
        self._points, self._resolved = (
            [group[part] for part in spans(len(group), SOURCES_PER_PASS)]
            for group in (catalogue[~by_baseline], catalogue[by_baseline])
        )
        self._strips, self._places = _strips(*observation.baselines)

    def _beam_towards(self, sources: Catalogue, mjd: float) -> Array | float:
        lmn = to_lmn(sources.ra, sources.dec, self._observation.centre)
        return beam_power(self._observation, mjd, lmn) if self._beam else 1.0

    def __call__(self, mjd: float) -> Array:
        observation = self._observation
        freq, smeared_hz = observation.freq_hz, observation.channel_hz * observation.smearing
        vis: Array = np.zeros((len(freq), len(observation.baselines[0])), complex)
        for sources in self._points:
            self._add_points(vis, mjd, sources)
        for sources in self._resolved:
            beam, uvw = self._beam_towards(sources, mjd), observation.uvw(mjd)
            vis += source_visibilities(sources, observation.centre, uvw, freq, beam, smeared_hz)
        return vis

    def _add_points(self, vis: Array, mjd: float, sources: Catalogue) -> None:
        observation, per_hz = self._observation, 2 * np.pi / LIGHT_SPEED
        freq, lmn = observation.freq_hz, to_lmn(sources.ra, sources.dec, observation.centre)
        flux = sources.flux_at(freq) * self._beam_towards(sources, mjd)
        path = observation.station_uvw(mjd) @ (lmn - [0, 0, 1]).T
        k0, dk = per_hz * freq[0], per_hz * (freq[-1] - freq[0]) / max(1, len(freq) - 1)
        phasor, step = np.exp(1j * k0 * path), np.exp(1j * dk * path)
        products: Array = np.empty(self._strips[-1][2].stop, self._dtype)
        left, right = np.empty((2, *phasor.shape), self._dtype)
        for channel, row in enumerate(vis):
            _step_phasors(phasor, step, flux[channel], left, right)
            for rows, columns, place in self._strips:
                out = products[place].reshape(rows.stop - rows.start, -1)
                np.matmul(left[rows], right[columns].T, out=out)
            row += products.take(self._places)

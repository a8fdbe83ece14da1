"""Visibilities of a catalogue along a track, be it condensed or not."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched

import numpy as np
from scipy.linalg.blas import sgemm

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import to_lmn
from dawnsift.core.interpolation import onto_gauss_nodes
from dawnsift.core.observation import Observation
from dawnsift.core.progress import track
from dawnsift.core.units import Array
from dawnsift.telescope.predict_catalogue import CataloguePredictor

SAMPLES_PER_PASS = 16


def _filtered(observation: Observation, nodes: int, sources: Catalogue) -> Array:
    """All samples' visibilities, less what varies too fast to image: [node, channel, baseline]."""
    every = replace(observation, nodes=None)
    predict, times = CataloguePredictor(every, sources), every.times_mjd
    onto = onto_gauss_nodes(every.samples, nodes)
    shape = len(every.freq_hz), len(every.baselines[0])
    total, batch = (np.zeros((count, *shape), np.complex64) for count in (nodes, SAMPLES_PER_PASS))
    sums, terms = (each.view(np.float32).reshape(len(each), -1).T for each in (total, batch))
    for numbers in batched(track(range(every.samples), "samples of the outer sky"), len(batch)):
        for row, number in enumerate(numbers):
            batch[row] = predict(times[number])
        sgemm(1, terms[:, : len(numbers)], onto[:, numbers].T, 1, sums, overwrite_c=True)
    return total


def catalogue_samples(observation: Observation, sky: Catalogue, beam: bool) -> Iterator[Array]:
    """Yield a catalogue's visibilities [channel, baseline], in Jy, at each time of a track.

    On a condensed track, the fringes of sources beyond the beam's first null would alias into the
    image, so those are simulated at every sample. A model without the beam lies within an image.
    """
    outer = None
    beyond = to_lmn(sky.ra, sky.dec, observation.centre)[:, 2] < np.cos(observation.inner_radius)
    if observation.nodes and beam and beyond.any():
        outer, sky = _filtered(observation, observation.nodes, sky[beyond]), sky[~beyond]
    predict = CataloguePredictor(observation, sky, beam)
    for number, mjd in enumerate(track(observation.times_mjd, "time samples")):
        yield predict(mjd) if outer is None else predict(mjd) + outer[number]

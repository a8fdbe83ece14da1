"""A finished run's sky, observed in memory by every second station and in every fifth channel."""

from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import numpy as np

from dawnsift.core.observation import Observation
from dawnsift.formats.sky import read_sky
from dawnsift.imaging.dataset import Chunk
from dawnsift.imaging.embedded import clean
from dawnsift.imaging.imager import GriddingImager
from dawnsift.nufft.passes import Degridding
from dawnsift.spectra.gridding import field_grid, grid_visibilities
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.predict_pixels import PixelPredictor
from dawnsift.telescope.predict_track import catalogue_samples
from dawnsift.telescope.schedule import main_track
from dawnsift.telescope.simulate import ACCURACY, beam_image


@dataclass
class Visibilities:
    track: Observation
    pieces: list[Chunk]

    def __post_init__(self):
        self.freq_hz, self.centre = self.track.freq_hz, self.track.centre
        self.rows = sum(len(each.uvw) for each in self.pieces)

    @classmethod
    def of(cls, track, added=(), subtracted=()):
        """Of some skies less others. Each is a catalogue or pixels."""

        def samples(sky):
            if hasattr(sky, "grid"):
                return map(PixelPredictor(track, sky, ACCURACY), track.times_mjd)
            return catalogue_samples(track, sky, True)

        plus, minus = ([samples(sky) for sky in skies] for skies in (added, subtracted))
        pieces = []
        for part in batched(zip(track.times_mjd, track.weights, strict=True), 32):
            uvw = np.vstack([track.uvw(mjd) for mjd, _ in part])
            vis = np.hstack([sum(map(next, plus)) - sum(map(next, minus)) for _ in part])
            weight = np.repeat([weight for _, weight in part], len(track.baselines[0]))
            pieces.append(Chunk(uvw, vis.astype(np.complex64), 0, weight[None]))
        return cls(track, pieces)

    def chunks(self):
        return iter(self.pieces)

    def plus(self, changes):
        """With one array [channel, row] added to each piece."""
        pairs = zip(self.pieces, changes, strict=True)
        pieces = [replace(a, vis=(a.vis + b).astype(np.complex64)) for a, b in pairs]
        return Visibilities(self.track, pieces)

    def within(self, metres):
        kept = [np.linalg.norm(each.uvw, axis=1) <= metres for each in self.pieces]
        pieces = [
            Chunk(each.uvw[rows], each.vis[:, rows], 0, each.weight[:, rows])
            for each, rows in zip(self.pieces, kept, strict=True)
        ]
        return Visibilities(self.track, pieces)


class SmallCase:
    """With four times the nights, a quarter of the baselines have the noise of them all."""

    def __init__(self, config):
        self.config, whole = config, main_track(config.track_setup)
        self.track = replace(
            whole,
            telescope=replace(whole.telescope, stations=whole.telescope.stations[::2]),
            freq_hz=whole.freq_hz[::5],
            channel_hz=5 * whole.channel_hz,
            nights=4 * whole.nights,
        )
        self.image = config.imaging.natural
        self.sources, self.found, self.signal, diffuse = (
            read_sky(Path(config.folder, file), self.track.freq_hz)
            for file in (
                "sky/sources.catalogue.fits",
                "subtraction/data/points.catalogue.fits",
                "sky/signal.fits",
                "sky/diffuse.fits",
            )
        )
        self.pixels = replace(diffuse, data=diffuse.data + self.signal.data)
        self._clean = config.extended_clean

    def finer(self, times):
        """The run's images, with more pixels across the same field."""
        size, pixel = self.image.size, self.image.pixel_arcsec
        return replace(self.image, size=round(times * size), pixel_arcsec=pixel / times)

    def clean(self, data, image=None):
        return clean(data, image or self.image, self._clean).model

    def less(self, data, model):
        terms = self._clean.terms
        predict = Degridding(model.grid, lambda f: model.as_fluxes(f, terms).data, 1e-6, data.rows)
        return data.plus(-predict(each.uvw, data.freq_hz).T for each in data.pieces)

    def cubes(self, data, image=None, edges=(None,)):
        """For each value of `cube.edge_deg`. They have no noise in them."""
        imager, settings = GriddingImager(data, image or self.image), self.config.cube.cells
        field = field_grid(imager.grid, settings.field_deg)
        (beam,), rms = beam_image(self.track.at_band_centre(), field), noise_rms_jy(data.track)
        dirty, psf = imager.dirty(), imager.psf()
        return [
            grid_visibilities(dirty, psf, rms, replace(settings, edge_deg=e), beam) for e in edges
        ]

    def cube(self, data, image=None):
        return self.cubes(data, image)[0]

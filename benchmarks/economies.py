"""What the economies of config/workstation.yaml do to the spectrum: economies.py [CASE ...].

It observes the sky of the finished demo both ways, less the sources that the demo found. One CLEAN
model is taken from both, since rounding alone changes what CLEAN finds. The case is small: every
second of the 512 stations, and every fifth channel. It takes 3 GB, and minutes for each case.
"""

import sys
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path

import numpy as np
from scipy.signal import resample

from dawnsift.config.load import load_config
from dawnsift.coordinates import to_lmn
from dawnsift.formats.sky import read_sky
from dawnsift.imaging.dataset import Chunk
from dawnsift.imaging.embedded import clean
from dawnsift.imaging.imager import Imager, ImageSettings
from dawnsift.imaging.passes import Degridding
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.observation import Observation
from dawnsift.telescope.predict_pixels import PixelPredictor
from dawnsift.telescope.predict_track import catalogue_samples
from dawnsift.telescope.simulate import ACCURACY

DEMO = Path("results/demo")
CONFIG = load_config([Path(__file__).resolve().parents[1] / "config/workstation.yaml"])
REAL = Observation.track(CONFIG)
HALF = replace(REAL.telescope, stations=REAL.telescope.stations[::2])
# With four times the nights, a quarter of the baselines have the noise of them all.
TRACK = replace(
    REAL, telescope=HALF, freq_hz=REAL.freq_hz[::5], channel_hz=5e5, nights=4 * REAL.nights
)
IMAGE = ImageSettings(**CONFIG["imaging"]["natural"])
SOURCES = read_sky(DEMO / "sky/sources.catalogue.fits", TRACK.freq_hz)
FOUND = read_sky(DEMO / "subtraction/data/points.catalogue.fits", TRACK.freq_hz)
CLEAN = CONFIG["imaging"]["clean"] | CONFIG["subtraction"]["extended"] | {"multiscale": True}
INNER = SOURCES[to_lmn(SOURCES.ra, SOURCES.dec, TRACK.centre)[:, 2] >= np.cos(TRACK.inner_radius)]


@dataclass
class InMemory:
    pieces: list[Chunk]
    freq_hz, centre = TRACK.freq_hz, TRACK.centre

    def chunks(self):
        return iter(self.pieces)

    def less(self, model):
        predict = Degridding(model.grid, lambda f: model.as_fluxes(f, CLEAN["terms"]).data, 1e-7)
        return InMemory(
            [
                replace(each, vis=each.vis - predict(each.uvw, self.freq_hz).T.astype(np.complex64))
                for each in self.pieces
            ]
        )

    def within(self, metres):
        kept = [np.linalg.norm(each.uvw, axis=1) <= metres for each in self.pieces]
        return InMemory(
            [
                Chunk(each.uvw[rows], each.vis[:, rows], 0, each.weight[:, rows])
                for each, rows in zip(self.pieces, kept, strict=True)
            ]
        )


def pixel_sky(coarser):
    """The diffuse sky plus the signal, on pixels so many times as wide."""
    diffuse, signal = (
        read_sky(DEMO / f"sky/{n}.fits", TRACK.freq_hz) for n in ("diffuse", "signal")
    )
    grid = replace(
        diffuse.grid, size=diffuse.grid.size // coarser, pixel=coarser * diffuse.grid.pixel
    )
    data = resample(resample(diffuse.data + signal.data, grid.size, axis=1), grid.size, axis=2)
    return replace(diffuse, data=coarser**2 * data * grid.within(TRACK.inner_radius), grid=grid)


def observe(track, sources, sky):
    """The visibilities, less the sources that the demo found."""
    diffuse, true = PixelPredictor(track, sky, ACCURACY), catalogue_samples(track, sources, True)
    found = catalogue_samples(track, FOUND, True)
    pieces = []
    for part in batched(zip(track.times_mjd, track.weights, strict=True), 32):
        uvw = np.vstack([track.uvw(mjd) for mjd, _ in part])
        vis = np.hstack([next(true) - next(found) + diffuse(mjd) for mjd, _ in part])
        weight = np.repeat([weight for _, weight in part], len(track.baselines[0]))
        pieces.append(Chunk(uvw, vis.astype(np.complex64), 0, weight[None]))
    return InMemory(pieces)


def cube(visibilities, settings=IMAGE):
    imager = Imager(visibilities, settings)
    return grid_visibilities(imager.dirty(), imager.psf(), noise_rms_jy(TRACK), CONFIG["cube"])


def compare(name, full, cheap):
    """Print the shift of each k bin, in units of its error from noise and sample variance."""
    rng, edges = np.random.default_rng(1), np.array(CONFIG["spectrum"]["k_edges_h_mpc"])
    cells = [np.round(each.field * (each.u + 1j * each.v)) for each in (full, cheap)]
    _, *shared = np.intersect1d(*cells, return_indices=True)
    full, cheap = (
        replace(c, data=c.data[:, i], noise_variance=c.noise_variance[:, i], u=c.u[i], v=c.v[i])
        for c, i in zip((full, cheap), shared, strict=True)
    )
    noise = rng.normal(size=(*full.data.shape, 2)) @ [1, 1j] * np.sqrt(full.noise_variance)
    transform = DelayTransform(full, CONFIG["spectrum"]["taper"])
    shells = spherical_bins(transform, edges, inverse_variance(full))
    before, after = (shells.delta2(transform.power(each.data + noise)) for each in (full, cheap))
    shift = (after / before - 1) / np.sqrt(transform.correlation / shells.modes)
    print(
        name,
        *(f"{k:.2f}: {z:+.2g}" for k, z in zip(shells.k, shift, strict=True)),
        sep="; ",
        flush=True,
    )


def times():
    sky, every = pixel_sky(2), replace(TRACK, nodes=None)
    condensed = observe(TRACK, SOURCES, sky)
    model = clean(condensed, IMAGE, CLEAN).model
    full = cube(observe(every, SOURCES, sky).less(model))
    compare(f"{TRACK.nodes} weighted times for 1440", full, cube(condensed.less(model)))
    even = observe(replace(every, samples=TRACK.nodes), SOURCES, sky)
    compare(f"{TRACK.nodes} even times for 1440", full, cube(even.less(model)))
    compare("No outer sources", full, cube(observe(TRACK, INNER, sky).less(model)))


def baselines():
    longer = replace(TRACK, max_baseline_m=1500).condensed()
    finer = replace(IMAGE, size=2 * IMAGE.size, pixel_arcsec=IMAGE.pixel_arcsec / 2)
    every = observe(longer, INNER, pixel_sky(1))
    every = every.less(clean(every, finer, CLEAN).model)
    short = every.within(TRACK.max_baseline_m)
    compare(
        f"Baselines to {TRACK.max_baseline_m} m for 1500", cube(every, finer), cube(short, finer)
    )
    compare(
        f"Image pixels of {IMAGE.pixel_arcsec} arcsec for half", cube(short, finer), cube(short)
    )


for case in sys.argv[1:] or ("times", "baselines"):
    {"times": times, "baselines": baselines}[case]()

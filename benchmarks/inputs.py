"""Tracks and skies like the demo's, made without the workflow."""

import numpy as np

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import to_radec
from dawnsift.planning.runs import checked_run
from dawnsift.settings.reading import load_settings
from dawnsift.sky.diffuse import diffuse_sky, uniform_sky
from dawnsift.sky.patch import inner_radius, sky_grid
from dawnsift.telescope.schedule import main_track

DEMO = checked_run(load_settings())
INNER_RADIUS = inner_radius(DEMO.band, DEMO.telescope)


def track(layout="SKA1", **observation):
    return main_track(
        load_settings({"telescope": {"layout": layout}, "observation": observation}).track_setup
    )


def pixels(track, pixel_arcsec=DEMO.sky.pixel_arcsec):
    freq, grid, rng = (
        track.freq_hz,
        sky_grid(DEMO.field, INNER_RADIUS, pixel_arcsec),
        np.random.default_rng(1),
    )
    return diffuse_sky(uniform_sky(freq), grid, freq, INNER_RADIUS, rng).as_fluxes(freq)


def sources(track, count=1050):
    """Four in five are within the beam's first null, and the others are faint and far out."""
    rng = np.random.default_rng(count)
    inner = rng.random(count) < 0.8
    radius = np.where(inner, INNER_RADIUS, 0.8) * np.sqrt(rng.random(count))
    offset = radius * np.exp(2j * np.pi * rng.random(count))
    flux = 0.05 * (1 + rng.pareto(1.5, count)) * np.where(inner, 1, 0.1)
    ra, dec = to_radec(offset.real, offset.imag, track.centre)
    return Catalogue.power_laws(ra, dec, flux, 154e6, rng.normal(-0.8, 0.2, count))

from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.coordinates import complete_lmn, to_lmn
from dawnsift.core.image import Grid, ImageCube
from dawnsift.telescope.beam import beam_power
from dawnsift.telescope.layouts import vogel_spiral
from dawnsift.telescope.predict_catalogue import CataloguePredictor
from dawnsift.telescope.predict_pixels import PixelPredictor
from dawnsift.telescope.schedule import main_track
from support import config, observation, snapshot_of, sources_at


def test_demo_array_and_transit():
    track = main_track(config().track_setup)
    assert len(track.telescope.stations) == 218
    assert np.hypot(*vogel_spiral(256, 38).T).max() == pytest.approx(19)
    east, north, _ = track.to_horizon(np.array([0, 0, 1.0]), track.times_mjd.mean())
    assert (east, north) == pytest.approx((0, np.sin(np.radians(-30 + 26.82))), abs=2e-4)
    snapshot = snapshot_of()
    assert snapshot.times_mjd[0] == pytest.approx(track.times_mjd.mean(), abs=1e-8)
    assert len(snapshot.telescope.stations) == 512


def test_interpolated_beam_matches_the_sum_over_antennas():
    track, rng = observation(channels=121), np.random.default_rng(1)
    track = replace(track, telescope=replace(track.telescope, element="isotropic"))
    lmn, mjd = complete_lmn(*rng.uniform(-0.07, 0.07, (2, 30))), track.times_mjd[0]
    offset = track.to_horizon(lmn - [0, 0, 1], mjd)[:, :2] @ track.telescope.antennas.T
    factor = np.exp(2j * np.pi * offset * track.freq_hz[:, None, None] / 299792458).mean(axis=2)
    np.testing.assert_allclose(beam_power(track, mjd, lmn), np.abs(factor) ** 2, atol=1e-8)


def test_many_channels_match_the_measurement_equation():
    track, rng = observation(channels=121, every=12), np.random.default_rng(2)
    shape = np.zeros((600, 3))
    shape[::2, :2] = 1e-9  # too small to matter, but takes the path for Gaussians
    sky = sources_at(
        track.centre, *rng.uniform(-0.5, 0.5, (2, 600)), rng.normal(size=600), -0.8, shape
    )
    mjd = track.times_mjd[0]
    path = track.uvw(mjd) @ (to_lmn(sky.ra, sky.dec, track.centre) - [0, 0, 1]).T
    fringe = np.exp(2j * np.pi * path * track.freq_hz[:, None, None] / 299792458)
    expected = np.einsum("cbs,cs->cb", fringe, sky.flux_at(track.freq_hz))
    ours = CataloguePredictor(track, sky, beam=False)(mjd)
    np.testing.assert_allclose(ours, expected, atol=1e-5 * expected.std())


def test_pixels_match_the_same_sky_as_a_catalogue():
    track, rng = observation(), np.random.default_rng(3)
    grid = Grid(256, 5e-4, track.centre)
    flux = rng.normal(size=(256, 256)) * (rng.random((256, 256)) < 0.002)
    sky = ImageCube(np.array([flux] * 4), track.freq_hz, grid, "Jy/pixel")
    l, m = (axis[flux != 0] for axis in grid.lm)
    mjd = track.times_mjd[0]
    expected = CataloguePredictor(track, sources_at(track.centre, l, m, flux[flux != 0]))(mjd)
    ours = PixelPredictor(track, sky, 1e-7)(mjd)
    np.testing.assert_allclose(ours, expected, atol=1e-5 * expected.std())


@pytest.mark.parametrize("layout", ["SKA1", "AA4"])  # AA4's stations differ by metres in height
def test_pixels_in_many_channels_match_the_measurement_equation(layout):
    changes = {"band": {"channels": 9, "channel_mhz": 2}, "telescope": {"layout": layout}}
    track, rng = main_track(config(**changes).track_setup), np.random.default_rng(4)
    stations = replace(track.telescope, stations=track.telescope.stations[::9])
    track, grid = replace(track, telescope=stations), Grid(32, 2.4e-3, track.centre)
    flux, mjd = rng.normal(size=(9, 32, 32)), track.times_mjd[0]
    lmn, uvw = complete_lmn(*grid.lm).reshape(-1, 3), track.uvw(mjd)
    waves = track.freq_hz[:, None, None] / 299792458 * uvw
    fringe = np.exp(2j * np.pi * waves @ (lmn - [0, 0, 1]).T)
    expected = np.einsum("cbp,cp->cb", fringe, flux.reshape(9, -1) * beam_power(track, mjd, lmn))
    expected *= np.abs(waves[..., :2]).max(axis=-1) < grid.longest_baseline
    ours = PixelPredictor(track, ImageCube(flux, track.freq_hz, grid, "Jy/pixel"), 1e-7)(mjd)
    assert (ours - expected).std() < 2e-7 * expected.std()

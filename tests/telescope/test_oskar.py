"""OSKAR and the embedded engine on one small sky."""

from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.image import Grid, ImageCube
from dawnsift.errors import InputError
from dawnsift.imaging.dataset import Dataset
from dawnsift.programs import Program
from dawnsift.settings.running import OskarSettings
from dawnsift.telescope import simulate
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.oskar import Oskar
from support import needs_program, observation, sources_at

pytestmark = needs_program("oskar_sim_interferometer")
OSKAR = Oskar(Program("oskar", OskarSettings()))
TRACK = observation(channels=3, every=6, max_baseline_m=600)


def visibilities(path):
    (chunk,) = Dataset([[path]]).chunks()
    return chunk.vis


def catalogue():
    rng = np.random.default_rng(1)
    shape = np.zeros((40, 3))
    shape[:8] = rng.uniform([2e-3, 5e-4, 0], [4e-3, 2e-3, 3], (8, 3))
    return sources_at(
        TRACK.centre, *rng.normal(0, 0.04, (2, 40)), rng.normal(1, 1, 40), -0.8, shape
    )


def pixels():
    data = np.random.default_rng(2).normal(size=(3, 32, 32))
    return ImageCube(data, TRACK.freq_hz, Grid(32, 3e-3, TRACK.centre), "Jy/pixel")


@pytest.mark.parametrize(
    ("sky", "beam", "smearing"),
    [
        (catalogue, True, False),
        (catalogue, False, False),
        (catalogue, True, True),
        (pixels, True, False),
    ],
)
def test_visibilities_agree(tmp_path, sky, beam, smearing):
    folder, track = tmp_path / "a space", replace(TRACK, smearing=smearing)
    OSKAR.simulate_sky(folder / "theirs.ms", track, sky(), beam)
    simulate.simulate_sky(folder / "ours.ms", track, sky(), beam)
    ours, theirs = visibilities(folder / "ours.ms"), visibilities(folder / "theirs.ms")
    assert np.abs(ours - theirs).max() < 1e-5 * np.sqrt(np.mean(np.abs(theirs) ** 2))


def test_empty_sky_gives_zeros(tmp_path):
    OSKAR.simulate_sky(tmp_path / "a.ms", TRACK, catalogue()[:0])
    assert not visibilities(tmp_path / "a.ms").any()


def test_beams_agree():
    grid = Grid(48, 3e-3, TRACK.centre)
    np.testing.assert_allclose(
        OSKAR.beam_image(TRACK, grid), simulate.beam_image(TRACK, grid), atol=1e-5
    )


def test_noise_has_the_right_level_and_is_uncorrelated_between_channels_and_seeds(tmp_path):
    track = observation(channels=3, every=2)
    for seed in (1, 2):
        OSKAR.simulate_noise(tmp_path / f"{seed}.ms", track, seed)
    noise = np.r_[visibilities(tmp_path / "1.ms"), visibilities(tmp_path / "2.ms")]
    np.testing.assert_allclose(noise.real.std(axis=1), np.tile(noise_rms_jy(track), 2), rtol=0.03)
    assert np.abs(np.corrcoef(noise) - np.eye(6)).max() < 4 / np.sqrt(noise.shape[1])


def test_gaussian_that_oskar_could_take_for_a_point_is_refused(tmp_path):
    wide = sources_at(TRACK.centre, 0.0, 0.0, shape=np.array([[0.03, 0.03, 0]]))
    with pytest.raises(InputError, match="wider than a degree"):
        OSKAR.simulate_sky(tmp_path / "a.ms", TRACK, wide)

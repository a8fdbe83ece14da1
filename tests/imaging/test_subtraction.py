from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.units import ARCSEC
from dawnsift.formats.fits_catalogue import read_catalogue, write_catalogue
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.embedded import clean
from dawnsift.settings.imaging import CleanRecipe, ImageSettings, UniformImageSettings
from dawnsift.subtraction.source_finder import correct_for_beam, filter_by_index, find_sources
from dawnsift.telescope.simulate import beam_image, simulate_noise, simulate_sky
from support import config, observation, observed, rms, snapshot_of, sources_at

CLEAN = config().imaging.clean
POINTS = replace(config().subtraction.points, radius_deg=5)
UNIFORM = UniformImageSettings(384, 100, taper_arcsec=300)


@pytest.fixture
def snapshot():
    """Small stations, so that the beam is still strong 4 degrees out."""
    changes = {"telescope": {"station_diameter_m": 10}, "snapshot": {"max_baseline_m": 2000}}
    return replace(snapshot_of(**changes), nights=1e4)


def found_in(files, snapshot):
    image = clean(
        Dataset([[file] for file in files]),
        UNIFORM,
        CleanRecipe(replace(CLEAN, major_cycles=6), subbands=4),
    ).restored
    return find_sources(correct_for_beam(image, beam_image(snapshot, image.grid), POINTS), POINTS)


def test_elongated_gaussian_far_off_centre_is_subtracted_to_one_percent(tmp_path, snapshot):
    shape = np.array([[900 * ARCSEC, 300 * ARCSEC, np.pi / 4]])
    off = np.sin(np.radians(4))
    sky = sources_at(snapshot.centre, 0.9 * off, np.sqrt(0.19) * off, 10.0, -0.7, shape)
    true = observed(tmp_path / "sky.ms", snapshot, sky, beam=True)
    simulate_noise(tmp_path / "noise.ms", snapshot, 1)
    found = found_in([tmp_path / "sky.ms", tmp_path / "noise.ms"], snapshot)
    assert len(found) == 1
    np.testing.assert_allclose(found.shape, shape, rtol=0.02)
    simulate_sky(tmp_path / "model.ms", snapshot, found)
    assert rms(Dataset([[tmp_path / "sky.ms"]], [[tmp_path / "model.ms"]])) < 0.01 * rms(true)


def test_pure_noise_gives_an_empty_catalogue_and_the_chain_goes_on(tmp_path, snapshot):
    simulate_noise(tmp_path / "noise.ms", snapshot, 2)
    settings = np.geterr()
    found = filter_by_index(found_in([tmp_path / "noise.ms"], snapshot), -2.5, 2.7)
    assert np.geterr() == settings
    write_catalogue(tmp_path / "none.fits", found)
    empty = read_catalogue(tmp_path / "none.fits")
    assert len(empty) == 0
    assert rms(observed(tmp_path / "model.ms", snapshot, empty, beam=True)) == 0


def test_index_filter():
    sky = sources_at((0, 0), np.zeros(6), np.zeros(6), index=[-3, -0.8, 0, np.nan, 2.7, 2.8])
    assert filter_by_index(sky, -2.5, 2.7).terms[:, 0].tolist() == [-0.8, 2.7]


def test_multiscale_model_predicts_extended_emission_with_its_spectrum(tmp_path):
    track = observation(freq_hz=np.linspace(122e6, 134e6, 8))
    shape = np.array([[0.006, 0.004, 1.0], [0.0, 0.0, 0.0]])
    sky = sources_at(track.centre, [0.01, -0.02], [-0.015, 0.005], [20, 1], -2.5, shape)
    true = observed(tmp_path / "sky.ms", track, sky, beam=True)
    made = clean(
        true,
        ImageSettings(128, 240),
        CleanRecipe(replace(CLEAN, major_cycles=5), subbands=4, multiscale=True, terms=3),
    )
    simulate_sky(tmp_path / "model.ms", track, made.model.as_fluxes(track.freq_hz, 3), beam=False)
    assert rms(Dataset([[tmp_path / "sky.ms"]], [[tmp_path / "model.ms"]])) < 0.05 * rms(true)

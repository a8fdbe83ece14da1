from dataclasses import replace

import numpy as np
import pytest

import dawnsift
from dawnsift.core.image import Grid, ImageCube
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.imaging.imager import GriddingImager
from dawnsift.settings.imaging import ImageSettings
from dawnsift.spectra.gridding import grid_visibilities
from dawnsift.spectra.power import DelayTransform
from dawnsift.telescope.schedule import main_track
from support import config, observed, sources_at

FREQ = 122e6 + 5e5 * np.arange(24)
CUBE = replace(config().cube, max_baseline=150)


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    """The dirty image and the PSF of some smooth sources, for a short and a long cut in baselines."""
    rng, made = np.random.default_rng(1), {}
    for metres in (500, 2000):
        settings = {"time_samples": 6, "core_radius_m": 1500, "max_baseline_m": metres}
        track = main_track(config(observation=settings).track_setup)
        telescope = replace(track.telescope, stations=track.telescope.stations[::3])
        track = replace(track, telescope=telescope, freq_hz=FREQ)
        sky = made.setdefault("sky", sources_at(track.centre, *rng.uniform(-0.04, 0.04, (2, 20))))
        data = observed(tmp_path_factory.mktemp("edge") / "sky.ms", track, sky)
        imager = GriddingImager(data, ImageSettings(256, 100, accuracy=1e-4))
        made[metres] = imager.dirty(), imager.psf()
    return made


def cube_of(pair, **changes):
    return grid_visibilities(*pair, np.ones(len(FREQ)), replace(CUBE, **changes).cells)


def beyond_the_wedge(cube):
    """The typical power from 0.5 to 0.75 us, which no source in the field has on short baselines."""
    return np.median(DelayTransform(cube, "blackmanharris").power(cube.data)[5:9])


def test_long_baselines_stay_out_of_the_analysed_cells_by_default(images):
    without = beyond_the_wedge(cube_of(images[500]))
    assert beyond_the_wedge(cube_of(images[2000], edge_deg=0)) > 10 * without
    assert beyond_the_wedge(cube_of(images[2000])) < 3 * without


def test_short_baselines_alone_keep_a_sharp_edge(images):
    np.testing.assert_array_equal(cube_of(images[500]).data, cube_of(images[500], edge_deg=0).data)


def test_taper_keeps_the_power_of_a_white_sky():
    grid, rng = Grid(120, np.radians(1 / 15), (0.0, 0.0)), np.random.default_rng(1)
    psf, weight = np.zeros((len(FREQ), 120, 120)), np.full(len(FREQ), 1e9)
    psf[:, 60, 60] = 1
    pair = [
        ImageCube(each, FREQ, grid, "Jy/beam", weight=weight)
        for each in (rng.normal(size=psf.shape), psf)
    ]
    sharp, tapered = (cube_of(pair, edge_deg=edge, max_baseline=400) for edge in (0, 0.5))
    sharp, tapered = (DelayTransform(each).power(each.data).mean() for each in (sharp, tapered))
    assert tapered == pytest.approx(sharp, rel=0.02)


def test_own_images_are_tapered_too_and_a_stored_cube_remembers_it(images, tmp_path):
    for name, image in zip(("dirty", "psf"), images[2000], strict=True):
        write_image(tmp_path / f"{name}.fits", image)
    files, options = (tmp_path / "dirty.fits", tmp_path / "psf.fits"), {"config": {"cube": CUBE}}
    cube = dawnsift.read_images(*files, "channel_differences", "ska_low", **options)
    assert beyond_the_wedge(cube) * cube.beam_mean_square < 3 * beyond_the_wedge(
        cube_of(images[500])
    )
    assert len(cube.freq_hz) == len(FREQ)  # a sky with no noise has no outlying channel
    write_cube(tmp_path / "cube.h5", cube)
    again = dawnsift.read_cube(tmp_path / "cube.h5", beam="ska_low", **options)
    assert again.beam_mean_square == pytest.approx(cube.beam_mean_square)

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import ARCSEC
from dawnsift.formats.fits_catalogue import write_catalogue
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.sky import read_sky
from dawnsift.imaging import dataset
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.imager import GriddingImager
from dawnsift.settings.imaging import ImageSettings, UniformImageSettings
from dawnsift.telescope.simulate import simulate_sky
from support import observation, observed, sources_at

SETTINGS = ImageSettings(128, 240)
PIXEL = 240 * ARCSEC


@pytest.mark.parametrize("weighting", [ImageSettings, UniformImageSettings])
@pytest.mark.parametrize("form", ["sky.catalogue.fits", "sky.fits"])
def test_offset_source_lands_on_the_right_pixel(tmp_path, form, weighting):
    """A power spectrum cannot reveal a mirrored sky, so astropy's WCS is the judge."""
    track = observation()
    source = sources_at(track.centre, 31 * PIXEL, -12 * PIXEL, 2.0)
    write_catalogue(tmp_path / "sky.catalogue.fits", source)
    pixels = np.zeros((1, 128, 128))
    pixels[0, 64 - 12, 64 - 31] = 2.0
    grid = Grid(128, PIXEL, track.centre)
    write_image(tmp_path / "sky.fits", ImageCube(pixels, track.freq_hz[:1], grid, "Jy/pixel"))

    data = observed(tmp_path / "a.ms", track, read_sky(tmp_path / form, track.freq_hz))
    write_image(tmp_path / "dirty.fits", GriddingImager(data, weighting(128, 240)).dirty())
    image, header = fits.getdata(tmp_path / "dirty.fits", header=True)
    x, y = WCS(header).celestial.world_to_pixel_values(*np.degrees([source.ra[0], source.dec[0]]))
    assert np.unravel_index(image[0, 0].argmax(), (128, 128)) == pytest.approx((float(y), float(x)))
    assert image.max() == pytest.approx(2.0, rel=1e-4)


def test_sums_blocks_and_chunks_give_the_same_image(tmp_path, monkeypatch):
    track = observation()
    bright, faint = sources_at(track.centre, 0.01, 0.02, 3.0), sources_at(track.centre, 0.01, 0.02)
    whole = observed(tmp_path / "whole.ms", track, sources_at(track.centre, 0.01, 0.02, 2.0))
    expected = GriddingImager(whole, SETTINGS, [slice(0, 3), slice(3, 4)]).dirty()
    files = {name: [tmp_path / f"{name}{n}.ms" for n in range(2)] for name in ("bright", "faint")}
    for name, sky in {"bright": bright, "faint": faint}.items():
        for path, freq in zip(files[name], np.split(track.freq_hz, 2), strict=True):
            simulate_sky(path, observation(freq_hz=freq), sky, beam=False)
    monkeypatch.setattr(dataset, "CHUNK_ROWS", 1000)
    pieces = Dataset([files["bright"]], [files["faint"]])
    ours = GriddingImager(pieces, SETTINGS, [slice(0, 3), slice(3, 4)]).dirty()
    np.testing.assert_allclose(ours.data, expected.data, atol=1e-4)
    np.testing.assert_array_equal(ours.weight, expected.weight)

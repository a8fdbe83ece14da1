import os

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS

import dawnsift
import outside
from dawnsift.core.coordinates import to_lmn
from dawnsift.core.units import jy_per_kelvin
from dawnsift.errors import InputError
from dawnsift.settings.plain import plain

SIZE, PIXEL_DEG, CENTRE_DEG = 40, 0.125, (30.0, -45.0)
FREQ_MHZ = 150 + 0.2 * np.arange(10)
SOURCE_DEG = (30.9, -45.3)
AXES = {
    "RA": ("RA---SIN", SIZE, SIZE // 2 + 1, CENTRE_DEG[0], -PIXEL_DEG, "deg"),
    "DEC": ("DEC--SIN", SIZE, SIZE // 2 + 1, CENTRE_DEG[1], PIXEL_DEG, "deg"),
    "FREQ": ("FREQ", 10, 1, 150e6, 2e5, "Hz"),
    "STOKES": ("STOKES", 4, 1, 1, 1, ""),
}


def write(path, at=SOURCE_DEG, order=tuple(AXES), changes=None, noise=1e-4, peak=1.0, **keys):
    """One lit pixel, placed by astropy's WCS, and noise in every plane. Gives the pixel's direction."""
    axes = [(AXES | (changes or {}))[name] for name in order]
    header = fits.Header({"BUNIT": "JY/BEAM"} | keys)
    for n, (kind, _, *rest) in enumerate(axes, 1):
        names = ("CTYPE", "CRPIX", "CRVAL", "CDELT", "CUNIT")
        header.update({f"{key}{n}": value for key, value in zip(names, (kind, *rest), strict=True)})
    data = np.random.default_rng(len(str(path))).normal(0, noise, [axis[1] for axis in axes])
    sky, turn = WCS(header).celestial, 1 if order[0] == "RA" else -1
    pixel = np.rint(sky.world_to_pixel_values(*at[::turn])).astype(int)
    data[(*pixel, *(0 if name == "STOKES" else slice(None) for name in order[2:]))] += peak
    fits.writeto(path, data.T.astype(np.float32), header, overwrite=True)
    return np.radians(sky.pixel_to_world_values(*pixel))[::turn]


def pair(folder, **options):
    """An image and its PSF, for an array that fills the uv plane."""
    direction = write(folder / "image.fits", **options)
    write(folder / "psf.fits", CENTRE_DEG, **options | {"noise": 0, "peak": 1, "BUNIT": "Jy/beam"})
    return direction


def read(folder, noise="stokes_v", images="image.fits", psf="psf.fits", beam=None, **data):
    noise = noise if "." not in noise else folder / noise
    config = {"cube": {"max_baseline": 150}, "data": data}
    return dawnsift.read_images(folder / images, psf and folder / psf, noise, beam, config)


def assert_holds(cube, direction, jy=1.0):
    l, m, _ = to_lmn(*direction, np.radians(CENTRE_DEG))
    seen = cube.data * jy_per_kelvin(cube.freq_hz, cube.field**2)[:, None]
    np.testing.assert_allclose(
        seen / jy / np.exp(2j * np.pi * (cube.u * l + cube.v * m)), 1, atol=0.03
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": ("RA", "DEC", "STOKES", "FREQ")},
        {"order": ("DEC", "RA", "FREQ", "STOKES")},
        {"changes": {"RA": ("RA---SIN", 45, 20, CENTRE_DEG[0], PIXEL_DEG, "deg")}},
        {"changes": {"DEC": ("DEC--SIN", 51, 30, CENTRE_DEG[1], -PIXEL_DEG, "deg")}},
        {"changes": {"FREQ": ("FREQ", 10, 2, 151.6, -0.2, "MHz")}},
        {"BUNIT": "mJy beam-1", "peak": 1000, "noise": 0.1},
    ],
    ids=["plain", "stokes first", "dec first", "east right", "north down", "descending", "mJy"],
)
def test_source_keeps_its_place_and_flux_in_any_layout(tmp_path, options):
    direction = pair(tmp_path, **options)
    cube = read(tmp_path)
    np.testing.assert_allclose(cube.freq_hz, FREQ_MHZ * 1e6)
    assert_holds(cube, direction)
    variance_jy = cube.noise_variance * jy_per_kelvin(cube.freq_hz, cube.field**2)[:, None] ** 2
    np.testing.assert_allclose(variance_jy, 32**2 * 1e-4**2 / 2, rtol=0.15)


def test_files_in_any_order_with_gaps_and_dead_channels(tmp_path):
    freq = np.r_[FREQ_MHZ, 152.47, 152.67, 153.3] * 1e6
    for name, hz in zip(np.random.default_rng(0).permutation(len(freq)), freq, strict=True):
        one = {"changes": {"FREQ": ("FREQ", 1, 1, hz, 2e5, "Hz")}}
        peak = {freq[2]: np.nan, freq[4]: 1e30}.get(hz, 1)
        direction = write(tmp_path / f"{name}-dirty.fits", peak=peak, **one)
        write(tmp_path / f"{name}-psf.fits", CENTRE_DEG, noise=0, peak=hz != freq[3], **one)
    write(tmp_path / "all-MFS-dirty.fits")
    cube = read(tmp_path, images="*-dirty.fits", psf="*-psf.fits", flagged_mhz=[150.83])
    np.testing.assert_allclose(cube.freq_hz, np.delete(freq, [2, 3, 4]))
    assert_holds(cube, direction)


def test_kelvin_needs_no_psf_and_a_small_image_is_used_whole(tmp_path):
    small = {name: (*AXES[name][:1], 24, 13, *AXES[name][3:]) for name in ("RA", "DEC")}
    write(tmp_path / "image.fits", changes=small, BUNIT="mK")
    cube = read(tmp_path, psf=None)
    assert np.degrees(cube.field) == pytest.approx(3)
    np.testing.assert_allclose(np.abs(cube.data), 1e-3 / 24**2, rtol=0.02)


def test_beam_file_in_another_projection_gives_the_named_beam(tmp_path):
    pair(tmp_path)
    header = fits.Header(
        {"CTYPE1": "RA---ARC", "CTYPE2": "DEC--ARC", "CDELT1": -0.05, "CDELT2": 0.05}
    )
    header.update(CRPIX1=60.5, CRPIX2=60.5, CRVAL1=CENTRE_DEG[0], CRVAL2=CENTRE_DEG[1])
    fwhm = np.degrees(1.02 * 299.792458 / 150.9 / 25)
    radius = 0.05 * np.hypot(*np.mgrid[-59.5:60, -59.5:60])
    fits.writeto(tmp_path / "beam.fits", 0.5 ** (2 * radius / fwhm) ** 2, header)
    named, given = (read(tmp_path, beam=beam) for beam in ("NenuFAR", tmp_path / "beam.fits"))
    assert 0.3 < named.beam_mean_square < 0.7 and read(tmp_path).beam_mean_square == 1
    assert given.beam_mean_square == pytest.approx(named.beam_mean_square, rel=2e-3)
    fits.setval(tmp_path / "beam.fits", "CRVAL1", value=33.0)
    with pytest.raises(InputError, match=r"beam\.fits does not cover the data's field"):
        read(tmp_path, beam=tmp_path / "beam.fits")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        (
            "psf",
            {"changes": {"DEC": (*AXES["DEC"][:3], -44.0, *AXES["DEC"][4:])}},
            r"psf\.fits are on different grids",
        ),
        (
            "psf",
            {"changes": {"DEC": ("DEC--SIN", 36, 19, *AXES["DEC"][3:])}},
            r"psf\.fits are on different grids",
        ),
        (
            "psf",
            {"changes": {"FREQ": ("FREQ", 9, 1, 150e6, 2e5, "Hz")}},
            r"psf\.fits: the PSF is on other channels",
        ),
        ("psf", {}, r"psf\.fits is not a PSF"),
        (
            "noise",
            {"changes": {"FREQ": ("FREQ", 10, 1, 150.1e6, 2e5, "Hz")}},
            r"noise\.fits: the noise is on other channels",
        ),
        ("image", {"BMAJ": 0.2}, r"image\.fits is a restored image"),
        ("image", {"BUNIT": "counts"}, r"image\.fits has unknown units: BUNIT is 'counts'"),
        ("image", {"BUNIT": ""}, r"image\.fits has unknown units"),
        ("image", {"peak": np.nan}, r"image\.fits: everything is flagged"),
        ("image", {"order": ("RA", "DEC")}, r"image\.fits has no FREQ axis"),
        ("image", {"PC1_2": 0.1}, r"image\.fits: its pixels are rotated"),
        (
            "image",
            {"changes": {"STOKES": ("STOKES", 1, 1, 2, 1, "")}},
            r"image\.fits has no Stokes I",
        ),
    ],
)
def test_bad_file_is_named_with_the_cause(tmp_path, name, options, message):
    pair(tmp_path)
    write(tmp_path / "noise.fits")
    write(tmp_path / f"{name}.fits", **options)
    with pytest.raises(InputError, match=message):
        read(tmp_path, "noise.fits")


@pytest.mark.parametrize("size", [0, 1000, 100_000])
def test_truncated_file(tmp_path, size):
    pair(tmp_path)
    os.truncate(tmp_path / "image.fits", size)
    with pytest.raises(InputError, match=r"image\.fits cannot be read as a FITS image"):
        read(tmp_path)


def test_too_many_channels_are_refused_before_any_is_read_unless_split(tmp_path):
    pair(
        tmp_path,
        changes={
            "FREQ": ("FREQ", 1030, 1, 150e6, 1e5, "Hz"),
            "STOKES": ("STOKES", 1, 1, -5, 1, ""),
        },
    )
    data = {
        "images": str(tmp_path / "image.fits"),
        "psf": str(tmp_path / "psf.fits"),
        "noise": "channel_differences",
    }
    with pytest.raises(
        InputError, match=r"image\.fits spans 1030 channels, and a band may have 1024"
    ):
        outside.settings(**data)
    band = outside.settings(**data, bands_mhz=[[151, 166]]).band
    assert plain(band) == pytest.approx({"start_mhz": 151, "channel_mhz": 0.1, "channels": 150})

"""One observation, entered by each way."""

import numpy as np
import pytest

import dawnsift
import outside
from dawnsift.errors import InputError
from dawnsift.spectra.power import cube_spectra
from outside import SETTINGS, needs_ps_eor
from support import config, needs_program

PS_EOR_CUBES = """
for name, stokes in [("vis", "I"), ("noise", "V")]:
    images, psfs = sorted(glob(f"w-0*-{stokes}-dirty.fits")), sorted(glob("w-0*-psf.fits"))
    load = datacube.CartDataCube.load_from_fits_image_and_psf
    load(images, psfs, 20, 120, np.radians(4), int_time=10, total_time=40).save(name + ".h5")
"""


def spectrum(cube):
    edges = config(**SETTINGS).cube.baseline_edges, np.array([0.05, 0.1, 0.2, 0.3, 0.45, 0.7])
    return cube_spectra(cube, *edges, "hann")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("ways")
    outside.written(outside.field(), made / "a.ms")
    return made


@pytest.fixture(scope="module")
def from_ms(folder):
    return outside.cube(visibilities=str(folder / "a.ms"), beam="ska_low")


@pytest.fixture(scope="module")
def images(folder):
    outside.wsclean(folder / "a.ms", folder / "w", "-pol", "IV", "-channels-out", 24)
    return {"images": f"{folder}/w-*-I-dirty.fits", "psf": f"{folder}/w-*-psf.fits"}


def assert_same(cube, expected):
    np.testing.assert_allclose([cube.u, cube.v], [expected.u, expected.v], atol=1e-6)
    np.testing.assert_allclose(cube.centre, outside.CENTRE, atol=1e-7)
    assert np.std(cube.data - expected.data) < 1e-3 * np.std(expected.data)
    ours, theirs = spectrum(cube), spectrum(expected)
    np.testing.assert_allclose(ours.delta2_mk2, theirs.delta2_mk2, rtol=0.01)
    np.testing.assert_allclose(ours.noise_mk2, theirs.noise_mk2, rtol=0.07)


@pytest.mark.parametrize(("name", "noise"), [("a.uvfits", "stokes_v"), ("a.uvh5", None)])
def test_pyuvdata_files(tmp_path, from_ms, name, noise):
    path = outside.written(outside.field(), tmp_path / name)
    assert_same(outside.cube(visibilities=path, noise=noise, beam="ska_low"), from_ms)


@needs_program("wsclean")
def test_wsclean_images(folder, from_ms, images):
    noise = f"{folder}/w-*-V-dirty.fits"
    assert_same(outside.cube(**images, noise=noise, beam="ska_low"), from_ms)


@needs_ps_eor
@needs_program("wsclean")
def test_ps_eor_cubes(folder, from_ms, images):
    outside.ps_eor(PS_EOR_CUBES, folder)
    cube = dawnsift.read_cube(folder / "vis.h5", folder / "noise.h5", "ska_low", SETTINGS)
    assert_same(cube, from_ms)


@needs_program("wsclean")
def test_restored_image_is_refused_but_the_dirty_one_of_the_same_clean_is_not(folder):
    outside.wsclean(folder / "a.ms", folder / "c", "-channels-out", 8, "-niter", 5)
    common = {"psf": f"{folder}/c-*-psf.fits", "noise": "channel_differences"}
    for kind in ("dirty", "residual"):
        assert len(outside.cube(images=f"{folder}/c-*-{kind}.fits", **common).freq_hz) == 8
    with pytest.raises(InputError, match=r"c-0000-image\.fits is a restored image"):
        outside.settings(images=f"{folder}/c-*-image.fits", **common)
    run = outside.settings(images=f"{folder}/c-*-image.fits", treat_as_dirty=True, **common)
    assert "restored" in run.caveats[1]


def test_flagged_channels_full_of_huge_values_leave_the_spectrum_within_its_errors(
    tmp_path, from_ms
):
    made, flagged = outside.field(), [4, 13, 14, 15]
    made.flag_array[:, flagged], made.data_array[:, flagged] = True, 1e20
    made.data_array[::7, flagged] = np.nan
    path = outside.written(made, tmp_path / "a.ms")
    cube = outside.cube(visibilities=path, beam="ska_low")
    np.testing.assert_array_equal(cube.freq_hz, np.delete(outside.FREQ, flagged))
    np.testing.assert_allclose(spectrum(cube).delta2_mk2, spectrum(from_ms).delta2_mk2, rtol=0.15)
    whole, gapped = (dawnsift.fit_model(each, config=SETTINGS).spectrum for each in (from_ms, cube))
    error = np.hypot(*(each["upper_68"] - each["lower_68"] for each in (whole, gapped))) / 2
    assert np.all(np.abs(gapped["delta2_mk2"] - whole["delta2_mk2"]) < error)

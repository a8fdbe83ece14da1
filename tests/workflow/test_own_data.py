"""The examples of docs/own-data.md, as they are written."""

import contextlib
import json
import re
import shutil

import h5py
import numpy as np
import pytest
import yaml
from astropy import units
from astropy.io import fits
from astropy.table import Table

import outside
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.units import ARCSEC, jy_per_kelvin
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.formats.fits_image import read_image, write_image
from dawnsift.formats.ps_eor import write_ps_eor
from dawnsift.settings.plain import overlaid
from dawnsift.settings.spectra import CubeSettings
from dawnsift.spectra.gridding import Cells
from dawnsift.spectra.power import DelayTransform, inverse_variance, spherical_bins
from outside import FREQ, SETTINGS
from pins import Pin, check_pins
from support import (
    REFERENCE,
    ROOT,
    config,
    gaussian_cube,
    needs_program,
    planned,
    released_example,
    workflow,
)

PAGE = (ROOT / "docs" / "own-data.md").read_text(encoding="utf-8")
EXAMPLES = {
    each["name"]: each for each in map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.S))
}
LAG = np.abs(FREQ - FREQ[:, None]) / 1e6


def run(folder, name, *arguments, tiny=False, **changes):
    overlay = overlaid(changes, EXAMPLES[name])
    return workflow(folder, *arguments, "--cores", "1", overlay=overlay, tiny=tiny)


@pytest.fixture
def truth(tmp_path):
    """Writes vis.h5 and noise.h5, and gives the signal's spectrum."""
    rng = np.random.default_rng(3)
    noise, other, signal, smooth = (
        gaussian_cube(rng, covariance, FREQ, variance)
        for covariance, variance in [
            (0 * LAG, 1e-7),
            (0 * LAG, 1e-7),
            (1e-6 * np.exp(-LAG / 0.4), 0),
            (1e-2 * np.exp(-0.5 * (LAG / 40) ** 2), 0),
        ]
    )
    write_ps_eor(tmp_path / "noise.h5", other)
    noise.data[...] += signal.data + smooth.data
    write_ps_eor(tmp_path / "vis.h5", noise)
    transform, edges = DelayTransform(noise), config().spectrum.k_edges
    return spherical_bins(transform, edges, inverse_variance(noise)).delta2(
        transform.power(signal.data)
    )


def test_three_line_config(tmp_path, truth):
    run(tmp_path, "my-field")
    results = tmp_path / "results" / "my-field"
    model = json.loads((results / "summary.json").read_text())["models"]["analytic"]
    assert model["log_z"] > model["log_z_no21"] + 20
    assert model["rms_z"] is model["null"]["verdict"] is model["spectrum"]["truth_mk2"] is None
    np.testing.assert_allclose(model["spectrum"]["delta2_mk2"][1:], truth[1:], rtol=0.25)
    assert "apparent sky" in (results / "report.html").read_text()

    folder = results / "export" / "models" / "analytic"
    table = Table.read(folder / "spectrum.ecsv")
    np.testing.assert_allclose(
        table["delta2"].to(units.K**2).value * 1e6, model["spectrum"]["delta2_mk2"]
    )
    np.testing.assert_allclose(
        table["k"].to(1 / units.Mpc).value / PLANCK_2018.h, model["spectrum"]["k_h_mpc"]
    )
    data = read_cube(results / "cubes" / "data.h5")
    parts = {
        name: read_cube(folder / f"{name}.h5").data for name in ("intrinsic", "mixing", "signal")
    }
    assert np.std((data.data - sum(parts.values())).real) < 1e-7**0.5
    image = read_image(folder / "signal.fits")
    chosen = CubeSettings(np.degrees(data.field), edge_deg=0, max_baseline=150)
    cells = Cells(image.grid, chosen.cells)
    np.testing.assert_allclose(
        cells.transform(image.data) / image.grid.size**2, parts["signal"], atol=1e-8
    )

    assert "Nothing to be done" in run(tmp_path, "my-field", "-n")
    assert planned(run(tmp_path, "my-model", "-n"))["fit"] == 4


PYTHON_EXAMPLES = {*re.findall(r"```python\n(.*?)```", PAGE, re.S), released_example("own-data")}


@pytest.mark.parametrize("code", sorted(PYTHON_EXAMPLES), ids=len)
def test_python_example_of_today_and_of_the_release(code, tmp_path, truth):
    assert len(code.splitlines()) <= 10
    with contextlib.chdir(tmp_path):
        exec(code, names := {})
    found = names["fit"].spectrum["delta2_mk2"] * names["cube"].beam_mean_square
    np.testing.assert_allclose(found[1:], truth[1:], rtol=0.25)
    assert names["residual"].std() < 0.02 * names["cube"].data.std()
    assert (tmp_path / "spectrum.png").read_bytes().startswith(b"\x89PNG")


def write_beam(path, centre, freq_hz):
    write_image(
        path, ImageCube(np.full((len(freq_hz), 20, 20), 0.5), freq_hz, Grid(20, 0.005, centre), "")
    )


@needs_program("wsclean")
def test_wsclean_images_in_two_bands(tmp_path):
    ms = outside.written(outside.field(), tmp_path / "a.ms")
    outside.wsclean(ms, tmp_path / "wsclean", "-pol", "IV", "-channels-out", 24)
    write_beam(tmp_path / "beam.fits", outside.CENTRE, FREQ)
    run(tmp_path, "two-bands", "results/two-bands/summary.json", **SETTINGS)
    results = tmp_path / "results" / "two-bands"
    bands = json.loads((results / "summary.json").read_text())["bands"]
    assert {label: band["redshift"] for label, band in bands.items()} == {
        "122-125MHz": 10.51,
        "125-128MHz": 10.24,
    }
    first, second = (read_cube(results / label / "cubes" / "data.h5") for label in bands)
    np.testing.assert_allclose(np.r_[first.freq_hz, second.freq_hz], np.delete(FREQ, [6, 22]))
    assert first.beam_mean_square == pytest.approx(0.25)
    assert 'href="125-128MHz/report.html"' in (results / "report.html").read_text()
    learned = EXAMPLES["two-bands"] | {"gpr": {"fit": ["wedge"]}}
    plan = workflow(tmp_path, "-n", overlay=learned, tiny=False)
    assert len(set(re.findall(r"cache/vae/(\w+)/decoder", plan))) == 2


def test_two_nights_are_subtracted_and_an_injection_passes_through(tmp_path):
    l, m, flux = (
        [0.012, -0.02],
        [-0.005, 0.015],
        np.array([5.0, 2.0]) * (FREQ[:, None] / 125e6) ** -0.8,
    )
    first, second = (outside.uvdata(l, m, flux, seed=seed) for seed in (1, 2))
    second.time_array = second.time_array + 0.99727
    (tmp_path / "night1").mkdir()
    for part in (range(12), range(12, 24)):
        outside.written(
            first.select(freq_chans=part, inplace=False), tmp_path / f"night1/{part.stop}.ms"
        )
    outside.written(second, tmp_path / "night2.uvfits")
    results = tmp_path / "results" / "two-nights"
    small = {
        "imaging": {
            "uniform": {"size": 96, "pixel_arcsec": 400, "taper_arcsec": 0, "taper_edge": 0}
        },
        "subtraction": {"extended": {"subbands": 4}},
    }
    names = ("data", "injection_0", "injected_0")
    targets = [f"results/two-nights/cubes/{name}.h5" for name in names]
    run(
        tmp_path,
        "two-nights",
        *targets,
        **overlaid(SETTINGS, small),
    )

    found = read_catalogue(results / "subtraction" / "data" / "points.catalogue.fits")
    np.testing.assert_allclose(np.sort(found.flux_at(np.array([125e6]))[0]), [2, 5], rtol=0.05)
    data, alone, both = (read_cube(tmp_path / target) for target in targets)
    to_jy = jy_per_kelvin(FREQ, data.field**2)[:, None]
    assert np.std(data.data * to_jy) < 0.1
    assert alone.data.std() > 0.1 * data.data.std()
    passed = np.vdot(alone.data, both.data - data.data) / np.vdot(alone.data, alone.data)
    assert 0.6 < passed.real < 1.1  # CLEAN takes some of it

    def amplitudes(name):
        with h5py.File(results / "visibilities" / name / "0.h5") as file:
            return [np.abs(file["0"][key]).mean(dtype=float) for key in ("vis", "weight")]

    gridded = read_cube(results / "gridded" / "data.h5")
    check_pins(
        {
            "copy_stokes": Pin(amplitudes("observed"), 1e-5),
            "own_sources": Pin(np.sort(found.flux_jy), 2e-3),
            "subtract_sources": Pin(amplitudes("data"), 0.01),
            "own_clean": Pin(
                [read_image(results / "subtraction/data/natural.fits").data.std()], 0.05
            ),
            "grid_own": Pin([gridded.noise_variance.mean(), gridded.data.size], 1e-3),
            "inject": Pin([read_cube(results / "gridded/injection_0.h5").data.std()], 1e-3),
            "own_injected_cube": Pin([alone.data.std(), alone.noise_variance.mean()], 1e-3),
        }
    )


def test_data_challenge_tables_hold_the_signals_power(tmp_path):
    """A band of the signal's exponential covariance, whose power is known, seen with no gap in uv."""
    freq, grid, rng = (
        166e6 + 2e5 * np.arange(75),
        Grid(48, 150 * ARCSEC, (0, -0.5)),
        np.random.default_rng(0),
    )
    lag = np.abs(freq - freq[:, None])
    white, noise, other = rng.standard_normal((3, len(freq), 48, 48))
    kelvin = 0.5 * np.tensordot(np.linalg.cholesky(1e-4 * np.exp(-lag / 0.6e6)), white, 1)
    to_jy = jy_per_kelvin(freq, grid.pixel**2)[:, None, None]
    psf = np.zeros(kelvin.shape)
    psf[:, 24, 24] = 1
    images = {"image": (kelvin + 1e-3 * noise) * to_jy, "noise": 1e-3 * other * to_jy, "psf": psf}
    for name, pixels in images.items():
        write_image(tmp_path / f"{name}.fits", ImageCube(pixels, freq, grid, "Jy/beam"))
    fits.setval(tmp_path / "image.fits", "BMAJ", value=0.02)
    write_beam(tmp_path / "station_beam.fits", grid.centre, freq)
    example = overlaid(
        EXAMPLES["sdc3a"],
        {
            "data": {"bands_mhz": [[166, 181]], "noise": "noise.fits"},
            "spectrum": {"draws": [5, 5, 5]},
        },
    )
    # With no foregrounds here, a mixing kernel would only share the signal's power.
    gpr = SETTINGS["gpr"] | {"models": {"analytic": {"mixing": None}}}
    folder = "results/sdc3a/export/models/analytic"
    workflow(tmp_path, folder, overlay=overlaid(example, {"gpr": gpr}), tiny=False)
    power, error = (
        np.loadtxt(tmp_path / folder / f"OurTeam_166.0MHz-181.0MHz{end}.data")
        for end in ("", "_errors")
    )
    geometry = PLANCK_2018.geometry(freq)
    length, k_par = 0.6e6 * geometry.per_hz, 0.05 * np.arange(1, 11)[:, None]
    true = 1e-4 * (grid.pixel * geometry.per_radian) ** 2 * 2 * length / (1 + (k_par * length) ** 2)
    assert power.shape == (10, 10)
    np.testing.assert_allclose(np.median(power / true, axis=1), 1, atol=0.25)
    assert 0.6 < np.std((power - true) / error) < 1.6


def test_own_sky_telescope_and_signal(tmp_path):
    shutil.copytree(
        REFERENCE / "oskar" / "telescope.tm", tmp_path / "array.tm", copy_function=shutil.copyfile
    )
    np.savetxt(
        tmp_path / "array.tm" / "layout.txt", np.random.default_rng(0).uniform(-130, 130, (60, 2))
    )
    (tmp_path / "sources.osm").write_text("0.5 -30.2 3\n")
    grid, freq = Grid(32, 480 * ARCSEC, (2, 1)), 121e6 + 1e6 * np.arange(8)
    wave = np.cos(2 * np.pi * 5 * grid.lm[0] / (32 * grid.pixel))
    write_image(tmp_path / "brightness.fits", ImageCube(np.array([wave] * 8), freq, grid, "K"))
    results = "results/my-simulation"
    run(
        tmp_path,
        "my-simulation",
        f"{results}/cubes/signal.h5",
        f"{results}/sky/sources.catalogue.fits",
        tiny=True,
    )
    assert read_catalogue(
        tmp_path / results / "sky" / "sources.catalogue.fits"
    ).flux_jy.tolist() == [3]
    cube = read_cube(tmp_path / results / "cubes" / "signal.h5")
    peak = np.abs(cube.data).mean(axis=0).argmax()
    assert (cube.u[peak], cube.v[peak]) == pytest.approx((5 / (32 * grid.pixel), 0), abs=7)

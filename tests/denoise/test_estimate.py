"""The shipped model, through Python and the command line."""

import subprocess
import sys
from dataclasses import asdict
from importlib.util import find_spec

import numpy as np
import pytest
from astropy import units

from dawnsift.denoise import denoise, denoise_cube
from dawnsift.denoise.evaluation import fractional_error
from dawnsift.denoise.models import SHIPPED
from dawnsift.denoise.spectra import PAPER_MOCK, read_paper_spectra
from dawnsift.errors import InputError
from dawnsift.formats.weights import read_weights
from dawnsift.spectra.cylindrical import CylindricalGrid
from support import DATA, needs_data

GRID = CylindricalGrid.logarithmic(200, 64)
SQUARE = CylindricalGrid(200, 64, np.linspace(0.03, 1, 17), np.linspace(0.03, 1, 17))


def gaussian_spectra(grid, count=40):
    """Realisations of a bent power law with Kaiser's anisotropy, and their mean."""
    perp, par = grid.mean_k
    k = np.hypot(perp[:, None], par)
    mean = 20 * k**1.8 / (0.05 + k**1.5) * (1 + 0.7 * (par / k) ** 2) ** 2
    shape = np.where(grid.modes > 0, grid.modes / 2, np.nan)
    return mean * np.random.default_rng(1).gamma(shape, size=(count, *grid.shape)) / shape, mean


@pytest.mark.parametrize(
    "grid",
    [
        GRID,
        SQUARE,
        CylindricalGrid.logarithmic(60, 20, (8, 6)),
        CylindricalGrid.logarithmic(1500, 512, (60, 45)),
        CylindricalGrid(
            100, 48, np.linspace(0, 1.5, 11), 2 * np.pi / 100 * np.arange(-0.5, 24).clip(0)
        ),
    ],
    ids=["log", "linear", "small", "large", "from zero"],
)
def test_any_box_and_binning(grid):
    spectra, mean = gaussian_spectra(grid)
    made = denoise(spectra, **asdict(grid))
    np.testing.assert_array_equal(np.isnan(made.delta2), np.isnan(spectra))
    raw, ours = (np.nanmean(fractional_error(each, mean)) for each in (spectra, made.delta2))
    assert ours < raw / 2
    assert np.mean((np.abs(made.delta2 - mean) < made.sigma)[:, grid.modes > 0]) > 0.55


def test_leading_axes_units_masks_and_an_ionised_box():
    spectra = gaussian_spectra(GRID, 6)[0].reshape(2, 3, *GRID.shape)
    spectra[0, 1], spectra[1, 2, 20:24, 5:9] = 0 * spectra[0, 1], np.nan
    made = denoise(spectra, **asdict(GRID))
    assert np.nanmax(made.delta2[0, 1]) == np.nanmax(made.sigma[0, 1]) == 0
    for index in [(0, 0), (1, 2)]:
        alone = denoise(spectra[index] / 1e6 * units.K**2, **asdict(GRID))
        np.testing.assert_allclose(alone.delta2, made.delta2[index], rtol=1e-4)
    assert np.nanmax(denoise_cube(np.zeros((16, 16, 16)), 50).delta2) == 0


@pytest.mark.parametrize(
    ("grid", "change", "message"),
    [
        (GRID, lambda given: {"delta2": -given["delta2"]}, "negative"),
        (GRID, lambda given: {"delta2": given["delta2"].mT}, "transposed"),
        (SQUARE, lambda given: {"delta2": given["delta2"].mT}, "transposed"),
        (GRID, lambda given: {"kpar_edges": given["kpar_edges"][1:]}, "one longer than its axis"),
        (
            GRID,
            lambda given: {"kpar_edges": given["kpar_edges"][::-1]},
            "kpar_edges must be .*ascending",
        ),
        (GRID, lambda given: {"kperp_edges": 30 * given["kperp_edges"]}, "do not fit the box"),
        (GRID, lambda given: {"box_mpc": 20000}, "far outside the training range"),
        (GRID, lambda given: {"cells": 64.5}, "cells must be one whole number"),
        (
            GRID,
            lambda given: {"model": "missing.safetensors"},
            "missing.safetensors is not a model",
        ),
    ],
)
def test_bad_input_names_its_cause(grid, change, message):
    given = {"delta2": gaussian_spectra(grid, 1)[0], **asdict(grid)}
    with pytest.raises(InputError, match=message):
        denoise(**given | change(given))


def command(*arguments):
    line = [sys.executable, "-m", "dawnsift", "denoise", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True)


def test_command_gives_what_python_does_and_keeps_its_input(tmp_path):
    spectra, source = gaussian_spectra(GRID, 3)[0], tmp_path / "in put.npz"
    np.savez(source, delta2=spectra, note=np.array({}), **asdict(GRID))
    assert command(source, tmp_path / "out.npz").returncode == 0
    written, expected = np.load(tmp_path / "out.npz"), denoise(spectra, **asdict(GRID))
    np.testing.assert_array_equal(
        [written["delta2"], written["sigma"]], [expected.delta2, expected.sigma]
    )
    assert "or the input" in command(source, source).stderr
    source.write_bytes(source.read_bytes()[:300])
    assert "in put.npz cannot be read" in command(source, tmp_path / "out.npz").stderr


def test_command_takes_a_cube_and_a_lightcone_of_21cmfast(tmp_path):
    import py21cmfast as p21

    inputs = p21.InputParameters.from_template(
        "Park19", random_seed=1, BOX_LEN=64, HII_DIM=16, DIM=32, R_BUBBLE_MAX=20,
        USE_TS_FLUCT=False, RECOMB_MODEL="none", node_redshifts=[9.6, 8.9],
    )  # fmt: skip
    slices = p21.RectilinearLightconer.between_redshifts(9.0, 9.5, 4 * units.Mpc)
    made = p21.run_lightcone(
        lightconer=slices, inputs=inputs, write=p21.CacheConfig.off(), cache=None
    )
    made.save(tmp_path / "cone.h5")
    assert command(tmp_path / "cone.h5", tmp_path / "cone.npz").stderr == ""
    cells, written = made.lightcones["brightness_temp"], np.load(tmp_path / "cone.npz")
    start = cells.shape[2] % 16 // 2
    assert written["redshift"][0] == pytest.approx(slices.lc_redshifts[start + 8], abs=1e-3)

    np.save(tmp_path / "cube.npy", cells[..., start : start + 16])
    assert "--box-mpc" in command(tmp_path / "cube.npy", tmp_path / "cube.npz").stderr
    assert command(tmp_path / "cube.npy", tmp_path / "cube.npz", "--box-mpc", 64).returncode == 0
    np.testing.assert_allclose(
        np.load(tmp_path / "cube.npz")["delta2"], written["delta2"][0], rtol=1e-4
    )


@pytest.fixture(scope="module")
def paper():
    return read_paper_spectra(DATA / "denoiser_spectra.npz", read_weights(SHIPPED)[1]["held_out"])


@needs_data
def test_no_parameter_set_is_in_both_splits_and_the_mock_is_held_out(paper):
    trained, tested = ({tuple(row) for row in split.params.tolist()} for split in paper)
    assert not trained & tested
    assert trained == {tuple(row) for row in read_weights(SHIPPED)[1]["paper_parameter_sets"]}
    assert any(np.allclose(row, PAPER_MOCK, rtol=0.01) for row in tested)


@needs_data
@pytest.mark.parametrize(
    ("model", "rows", "most"),
    [
        ("shipped", slice(None), 1.25),
        pytest.param(
            "published",
            slice(None, None, 6),
            1.05,
            marks=pytest.mark.skipif(
                not find_spec("psdenoiser"), reason="21cmPSDenoiser is not installed"
            ),
        ),
    ],
)
def test_error_on_the_papers_held_out_spectra(paper, model, rows, most):
    tested = paper[1][rows]
    ours = denoise(tested.delta2, **asdict(tested.grid), model=model).delta2
    errors = [np.median(fractional_error(each, tested.truth)) for each in (ours, tested.published)]
    assert errors[0] < most * errors[1]

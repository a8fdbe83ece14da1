"""What users stored with a release still opens, whole, and the Python of its docs still runs."""

import contextlib
import json

import h5py
import numpy as np
import pytest

import dawnsift
from dawnsift.denoise import denoise_cube
from dawnsift.formats.chains import read_fit
from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.gpr.results import Assessment, GprFit
from dawnsift.gpr.summary import GprSummary
from dawnsift.gpr.vae.decoder import Decoder
from dawnsift.inference.measurements import Measurements
from dawnsift.inference.simulations import Simulations
from dawnsift.spectra.cylindrical import CylindricalGrid
from dawnsift.spectra.power import CubeSpectra
from support import RELEASED, released_example

ANSWERS = np.load(RELEASED / "answers.npz")
FIT = RELEASED / "gpr/fits/data/analytic/fit.json"


def leaves(stored, path=()):
    """Each value of nested JSON, under the keys that lead to it."""
    if not isinstance(stored, dict):
        return {path: stored}
    return {k: v for key, each in stored.items() for k, v in leaves(each, (*path, key)).items()}


@pytest.mark.parametrize(("kind", "path"), [(GprSummary, RELEASED / "summary.json"), (GprFit, FIT)])
def test_json_keeps_every_value_when_it_is_read_and_written_again(kind, path, tmp_path):
    kind.read(path).write(tmp_path / "again.json")
    before, after = (
        leaves(json.loads(each.read_text())) for each in (path, tmp_path / "again.json")
    )
    assert len(before) > 20 and before == {key: after[key] for key in before}


@pytest.mark.parametrize(
    ("read", "name"),
    [
        (CubeSpectra.read, "spectra/data.npz"),
        (Assessment.read, "gpr/spectra/analytic.npz"),
        (Measurements.read, "inference/data.npz"),
        (lambda path: Simulations.read([path]), "inference/simulations.npz"),
    ],
)
def test_arrays_are_all_kept_when_they_are_read_and_written_again(read, name, tmp_path):
    read(RELEASED / name).write(tmp_path / "again.npz")
    before, after = np.load(RELEASED / name), np.load(tmp_path / "again.npz")
    for key in before:
        np.testing.assert_array_equal(after[key], before[key])


def test_summary_has_its_types():
    summary = GprSummary.read(RELEASED / "summary.json")
    assert summary.leading.spectrum.delta2_mk2.shape == summary.upper_limits.k_h_mpc.shape
    assert summary.subtraction.sources == 29 and summary.cross_night is None


def test_cube_and_catalogue():
    path = RELEASED / "cubes/data.h5"
    every_cell = {"cube": {"min_baseline": 30}, "data": {"flag_outliers": False}}
    for cube in (read_cube(path), dawnsift.read_cube(path, config=every_cell)):
        with h5py.File(path) as file:
            for key in ("data", "noise_variance", "freq_hz", "u", "v"):
                np.testing.assert_allclose(getattr(cube, key), file[key], rtol=1e-12)
            assert cube.beam_mean_square == file["beam_mean_square"][()]
    assert read_catalogue(RELEASED / "sky/sources.catalogue.fits").flux_jy.min() > 0


def test_chain_gives_the_medians_that_were_stored_beside_it():
    chain, record = read_fit(FIT), GprFit.read(FIT)
    names = FIT.with_name("chain.paramnames").read_text().split()
    for name, samples in zip(names, chain.samples.T, strict=True):
        below = chain.weights[samples < record.posterior[name].median].sum() / chain.weights.sum()
        assert below == pytest.approx(0.5, abs=0.01)


def test_vae_gives_the_same_spectra():
    made = Decoder.read(RELEASED / "decoder.npz").delta2(np.array([[0, 0], [1, -1.0]]))
    np.testing.assert_allclose(made, ANSWERS["decoder"], rtol=1e-10)


@pytest.mark.parametrize("kind", ["spline", "score"])
def test_denoiser_gives_the_same_spectrum(kind):
    cube = np.random.default_rng(0).normal(0, 10, (16, 16, 16))
    made = denoise_cube(cube, box_mpc=80, model=RELEASED / f"denoiser/{kind}.safetensors")
    np.testing.assert_allclose(made.delta2, ANSWERS[kind], rtol=1e-3)


def test_example_of_the_denoiser():
    grid = CylindricalGrid.logarithmic(300, 200)
    cube = np.random.default_rng(1).normal(0, 10, (50, 50, 50))
    names = {
        "delta2": np.where(grid.modes > 0, 10.0, np.nan),
        "kperp_edges": grid.kperp_edges,
        "kpar_edges": grid.kpar_edges,
        "brightness_mk": cube,
    }
    exec(released_example("denoiser"), names)
    made = names["made"]
    assert np.nanmedian(made.delta2 / made.grid.spectrum(cube)) == pytest.approx(1, abs=0.1)


def test_example_of_the_formats(capsys):
    """workflow/test_run.py runs it on today's files, and test_own_data.py runs the third example."""
    with contextlib.chdir(RELEASED):
        exec(released_example("formats"), {})
    assert "dawnsift-cube-1" in capsys.readouterr().out

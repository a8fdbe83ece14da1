"""A stage whose results change must have a new version, or users would keep its old results.

The stages of a user's visibilities are pinned in test_own_data.py, and the validation's stages
that need a simulation in test_run.py, where their runs are.
"""

import json
from dataclasses import replace

import numpy as np
import pytest
from astropy.table import Table

from dawnsift.formats.cube_hdf5 import read_cube
from dawnsift.formats.fits_catalogue import read_catalogue
from dawnsift.formats.fits_image import read_image
from dawnsift.formats.measurement_set import read_rows
from dawnsift.formats.weights import read_weights
from dawnsift.gpr.checks.true_shape import fit_true_shape, with_true_shape
from dawnsift.gpr.fit import load_model
from dawnsift.spectra.power import CubeSpectra
from dawnsift.stages.plan import STAGES
from pins import PINS, Pin, check_pins
from support import ROOT, config, workflow

# These compute nothing: they copy, or they draw, which any change to the drawing code repeats.
UNPINNED = {
    *("download_gleam", "download_gsm", "summary", "input_digests", "report", "join_bands"),
    *(name for name in STAGES if name.endswith(("figure", "figures", "tables"))),
}


def test_every_stage_is_pinned_at_its_version():
    assert set(PINS) == {f"{name}-{STAGES[name].version}" for name in STAGES.keys() - UNPINNED}


def rms(values):
    return np.sqrt(np.nanmean(np.abs(values) ** 2, dtype=float))


@pytest.mark.xdist_group("run")
def test_stages_of_a_simulation(folder):
    run = folder / "results" / "tiny"

    def images(*paths):
        return [rms(read_image(run / f"{path}.fits").data) for path in paths]

    def visibilities(*names):
        paths = (run / f"visibilities/{name}/0000-0008.ms" for name in names)
        return [rms(read_rows(path, "DATA", 0, 500)) for path in paths]

    def sources(path):
        return [len(found := read_catalogue(run / f"{path}.catalogue.fits")), found.flux_jy.sum()]

    cube, spectra = read_cube(run / "cubes/signal.h5"), np.load(run / "spectra/signal.npz")
    (grid,), (decoder,) = (folder.glob(f"cache/vae/*/{name}*.npz") for name in ("spec", "decoder"))
    check_pins(
        {
            "lightcone": Pin(images("sky/signal"), 1e-3),
            "point_sources": Pin(sources("sky/sources"), 1e-6),
            "diffuse_sky": Pin(images("sky/diffuse"), 1e-5),
            "observe": Pin(visibilities("sources", "diffuse"), 1e-4),
            "thermal_noise": Pin(visibilities("noise", "null_noise"), 1e-5),
            "image_snapshot": Pin(images("subtraction/data/uniform"), 2e-3),
            "find_sources": Pin(sources("subtraction/data/points"), 0.01),
            "predict_points": Pin(visibilities("data_points"), 0.01),
            "clean_extended": Pin(images("subtraction/data/natural"), 0.02),
            "predict_extended": Pin(images("images/data/0000-0008"), 0.1),  # its own are deleted
            "image": Pin(images("images/observed/0000-0008", "images/psf/0000-0008"), 1e-4),
            "deconvolve": Pin(images("images/deconvolved/diffuse"), 0.01),
            "primary_beam": Pin(images("images/beam"), 1e-5),
            "cube": Pin([rms(cube.data), cube.noise_variance.mean(), cube.beam_mean_square], 1e-3),
            "power_spectra": Pin([spectra[key][-1] for key in ("delta2_mk2", "noise_mk2")], 1e-3),
            "injection_sky": Pin(images("sky/injection_0"), 1e-3),
            "vae_grid": Pin([np.median(np.load(grid)["delta2_mk2"])], 1e-3),
            "train_vae": Pin([np.load(decoder)["rms_error"]], 0.02),
        }
    )


@pytest.mark.xdist_group("run")
def test_stages_of_the_second_paper(folder):
    run = folder / "results" / "tiny"
    toy, unseen = (
        json.loads((run / f"denoiser/tests/{name}.json").read_text())["estimators"]
        for name in ("toy", "unseen")
    )
    (simulations,) = run.glob("inference/simulations-*")
    noise, data = np.load(run / "denoiser/hera-noise.npz"), np.load(run / "inference/data.npz")
    weights = read_weights(run / "denoiser/spline.safetensors")[0]
    summary = json.loads((run / "inference/summary.json").read_text())["inference"]["denoised"]
    posterior = json.loads((run / "inference/denoised/fit.json").read_text())["posterior"]
    check_pins(
        {
            "ensemble": Pin(
                [each["realisation"]["all"]["median_ae"] for each in (toy, unseen)], 0.01
            ),
            "train_denoiser": Pin([rms(np.concatenate([*map(np.ravel, weights.values())]))], 1e-3),
            "test_denoiser": Pin(
                [toy[n]["all"]["median_fe"] for n in ("smoother", "spline")], 0.01
            ),
            "hera_noise": Pin([noise["thermal_mk2"].min()], 1e-3),
            "measurements": Pin([data["delta2"].sum(), np.trace(data["covariance"])], 1e-3),
            "design": Pin([rms(np.load(simulations / "round-0.npz")["params"][:, :3])], 1e-6),
            "forward_models": Pin([rms(np.load(simulations / "round-0/0.npz")["delta2"])], 1e-3),
            "infer": Pin(list(posterior["log_f_star"].values()), amount=0.02),
            "inference_summary": Pin([summary["log_f_star"]["width_68"]], 0.2),
        }
    )


def test_stages_of_a_fit(tmp_path):
    """On a stored cube, since a simulation's CLEAN differs a little between processors."""
    overlay = {
        "data": {"cube": str(ROOT / "tests/gpr/data/peaked.h5"), "flagged_mhz": [[128, 140]]},
        "gpr": {"fit": ["analytic"]},
        "validation": {"strengths": [1], "shapes": {"rising": None, "knee": None}},
    }
    run = tmp_path / "results" / "demo"
    made = "export/models/analytic", "export/data-spherical.ecsv", "validation/summary.json"
    workflow(tmp_path, *(f"results/demo/{each}" for each in made), overlay=overlay, tiny=False)
    cube, spectrum = read_cube(run / "cubes/data.h5"), np.load(run / "gpr/spectra/analytic.npz")
    fit, summary, injections, validation = (
        json.loads((run / f"{name}.json").read_text())
        for name in (
            "gpr/fits/data/analytic/fit",
            "gpr/summary",
            "validation/recommended/injections",
            "validation/summary",
        )
    )
    bins = slice(4, 6)
    recovered = [spectrum[key][bins] for key in ("delta2_mk2", "upper_limit_95", "free_error_mk2")]
    component = read_cube(run / "export/models/analytic/signal.h5")
    like_the_fit = replace(
        CubeSpectra.read(run / "spectra/data.npz"), delta2_mk2=spectrum["delta2_mk2"]
    )
    settings = config()
    components = with_true_shape(settings.gpr.models["analytic"], like_the_fit)
    model = load_model(components, settings.cube, run / "cubes/data.h5")
    shaped = fit_true_shape(model, cube, like_the_fit, settings.gpr.sampler, settings.spectrum, 1)
    check_pins(
        {
            "fit_true_shape": Pin(shaped.recovered_over_true[bins], 0.06),
            "own_cube": Pin([rms(cube.data), cube.noise_variance.mean(), cube.data.size], 1e-6),
            "fit": Pin([fit["log_z"]], amount=0.3),
            "recover": Pin(np.ravel(recovered), 0.03),
            "compare": Pin([summary["models"]["analytic"]["delta_log_z_21"]], amount=0.4),
            "recover_injections": Pin(injections["injections"][0]["recovered_ratio"][bins], 0.05),
            "tally_validation": Pin(
                validation["validation"]["analytic"]["upper_limit_95"][bins], 0.03
            ),
            "export_model": Pin([rms(component.data)], 0.07),
            "export_spectrum": Pin(Table.read(run / "export/data-spherical.ecsv")["k"][bins], 1e-9),
        }
    )

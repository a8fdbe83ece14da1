"""Where a run is smaller than the papers', or has something synthetic in place of data."""

import math
from pathlib import Path

from dawnsift.gpr.specification import needs_vae
from dawnsift.gpr.vae.grid import grid_models
from dawnsift.settings.denoiser import Ensemble
from dawnsift.settings.inference import ForwardModelSettings
from dawnsift.settings.whole import Run
from dawnsift.telescope.layouts import LAYOUT_FILES


def _simulation(run: Run) -> list[str]:
    sky, observation, box = run.sky, run.observation, run.lightcone
    natural, uniform = run.imaging.natural, run.imaging.uniform
    nyquist = math.pi * box.cells / box.box_mpc / run.cosmology.universe.h
    own_telescope = run.telescope.layout not in LAYOUT_FILES
    sentences = {
        f"The 21-cm signal comes from {Path(sky.signal or '').name}, in place of 21cmFAST.": (
            sky.signal
        ),
        f"The telescope is {Path(run.telescope.layout).name}. Its first station's flat "
        "layout stands for all, with no gains, errors or element patterns.": own_telescope,
        "Its stations are taken to be as sensitive as SKA-Low's: see telescope.sefd_jy.": (
            own_telescope and not run.telescope.sefd_jy
        ),
        "Point sources are drawn from published counts, not taken from GLEAM.": (
            sky.sources.catalogue == "counts"
        ),
        f"Point sources come from {Path(sky.sources.catalogue).name}, in place of GLEAM.": (
            sky.sources.catalogue not in ("counts", "gleam")
        ),
        f"The diffuse sky comes from {Path(sky.diffuse.map).name}, in place of GSM2016.": (
            sky.diffuse.map not in ("uniform", "gsm2016")
        ),
        f"Only the {sky.sources.outer_count} brightest outer sources are simulated.": (
            sky.sources.outer_count is not None
        ),
        "The diffuse sky is a uniform one plus a random field, not GSM2016.": (
            sky.diffuse.map == "uniform"
        ),
        f"The track has {observation.time_samples} time samples, not 1440.": (
            observation.time_samples < 1440
        ),
        f"The track uses the stations within {observation.core_radius_m} m.": (
            observation.core_radius_m is not None
        ),
        f"The track's baselines end at {observation.max_baseline_m} m.": (
            observation.max_baseline_m is not None
        ),
        f"Source finding uses baselines up to {run.snapshot.max_baseline_m} m.": (
            run.snapshot.max_baseline_m is not None
        ),
        f"Images are {natural.size} and {uniform.size} pixels wide, not 1024 and 2048.": (
            natural.size < 1024 or uniform.size < 2048
        ),
        f"The sky has pixels of {sky.pixel_arcsec} arcsec, not 32.": sky.pixel_arcsec > 32,
        f"The lightcone has {box.cells} cells across {box.box_mpc} Mpc, not 512 across 1223. "
        f"It holds no power above k = {nyquist:.2f} h/Mpc.": (box.cells < 512 and not sky.signal),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def stand_ins(run: Run) -> list[str]:
    """One sentence for each. A user's data have the caveats that were found in them."""
    sentences, vae = _simulation(run) if run.simulated else list(run.caveats), run.vae
    learned = needs_vae(run.gpr)
    reduced = learned and (len(grid_models(vae)) < 768 or vae.training.epochs < 20000)
    return sentences + reduced * [
        f"The VAE learns from {len(grid_models(vae))} coeval boxes of {vae.box.cells} cells "
        f"a side, for {vae.training.epochs} epochs, not the grid's 768 for 20000."
    ]


def describe_ensemble(ensemble: Ensemble | ForwardModelSettings) -> str:
    """What an ensemble is, and whether it is reduced from the second paper's."""
    physics = {
        "lightcone": "21cmFAST lightcones",
        "coeval": "21cmFAST coeval boxes with saturated spin temperature",
        "gradient": "21cmFAST coeval boxes with saturated spin temperature, and no cell moved",
        "real_space": "21cmFAST coeval boxes with saturated spin temperature, in real space",
        "toy": "a toy bubble model, not 21cmFAST",
    }[ensemble.physics]
    full = ensemble.physics == "lightcone" and ensemble.cells >= 200
    size = f"{ensemble.cells} cells across {ensemble.box_mpc} Mpc"
    return f"{physics}, {size}" + ("" if full else " (reduced from the paper's)")

"""Costs of the fits, and of what follows from them."""

import math

from dawnsift.config.costs.cost import START_S, Cost
from dawnsift.gpr import specification
from dawnsift.gpr.vae_grid import grid_models
from dawnsift.units import Settings

LIKELIHOOD_CALLS = {"importance": 90, "nautilus": 190, "polychord": 4500}  # a live point


def analysis_costs(config: Settings) -> dict[str, Cost]:
    vae, cube, sampler = config["vae"], config["cube"], config["gpr"]["sampler"]
    models = [config["gpr"]["models"][name] for name in config["gpr"]["fit"]]
    fits = 2 * (len(models) + len({specification.twin_name(model) for model in models}))
    learned, runs = any(map(specification.uses_vae, models)), len(grid_models(vae))
    jobs, cells = min(vae["jobs"], runs), vae["box"]["cells"] ** 3
    steps = vae["training"]["epochs"] * math.ceil(runs / vae["training"]["batch_size"])
    lanes = math.ceil((cube["max_baseline"] - cube["min_baseline"]) / cube["bin_width"] / 8)
    call_s = 2e-5 + lanes * 9e-5 * (config["band"]["channels"] / 121) ** 3
    own_s = {"importance": 0, "nautilus": 5e-4, "polychord": 5e-5}[sampler["engine"]]
    fit_s = START_S + LIKELIHOOD_CALLS[sampler["engine"]] * sampler["live_points"] * (
        call_s + own_s
    )
    fine = cells * vae["box"]["refinement"] ** 3
    grid_s = 4 + 6e-7 * fine + runs / jobs * (0.13 + 7e-7 * cells)
    points, fields, _ = config["spectrum"]["draws"]
    return {
        "power_spectra": Cost(3, START_S / 2),
        "vae_grid": Cost(jobs * learned, grid_s, 750 + 14e-6 * fine + 50e-6 * cells),
        "train_vae": Cost(learned, 3 + 5e-4 * steps, 400),
        "fit": Cost(fits, fit_s, 350 + 3e-3 * lanes * config["band"]["channels"] ** 2, 0.5),
        "fit_true_shape": Cost(0, fit_s + 1e-3 * points * fields, 400),
        "recover": Cost(len(models), START_S + 1e-3 * points * fields, 300),
        "compare": Cost(1, START_S),
    }

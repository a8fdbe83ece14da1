"""Costs of the fits, and of what follows from them."""

import math
import statistics

from dawnsift.gpr import specification
from dawnsift.gpr.vae.grid import grid_models
from dawnsift.settings.gpr import Components
from dawnsift.settings.whole import Run
from dawnsift.stages.costs.cost import START_S, Cost

# For each nested sampler: its calls for each live point, and its own seconds for each call.
NESTED = {"nautilus": (190, 5e-4), "polychord": (4500, 5e-5)}
HAMILTONIAN_CALLS = 30  # for each effective sample
POINT_CALLS = 40  # what predicting the signal at one posterior point costs, in likelihoods
REPEAT_CALLS = 2500
RIVALS = 3  # that a model's spectrum is usually checked against, each with about 20 parameters


def _night_factor(run: Run) -> int:
    """A likelihood's cost over that of one night, whose cells need not be visited."""
    nights = len(run.nights)
    return 7 * (nights + 1) if nights > 1 else 1


def _call_s(run: Run) -> float:
    cube = run.cube
    lanes = math.ceil((cube.longest - cube.shortest) / cube.width / 8)
    return 2e-5 + lanes * _night_factor(run) * 9e-5 * (run.band.channels / 121) ** 3


def _memory_mb(run: Run) -> float:
    return 350 + (4e-3 + 1e-4 * _night_factor(run)) * run.band.channels**2


def _difficulty(model: Components) -> float:
    """A model's free parameters, over the eight of the paper's."""
    free = sum(each.prior.kind != "fixed" for each in specification.constraints(model))
    return max(1, free / 8)


def _injection_calls(model: Components) -> float:
    return 2 * (REPEAT_CALLS * _difficulty(model) + 150 * POINT_CALLS)


def analysis_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule from the cubes to the comparison of models, with the VAE's."""
    vae, sampler = run.vae, run.gpr.sampler
    models = list(run.gpr.fitted.values())
    datasets = 2 if run.simulated else 1
    fits = datasets * (len(models) + len({specification.no_signal_name(model) for model in models}))
    learned, runs = specification.needs_vae(run.gpr), len(grid_models(vae))
    jobs, cells = min(vae.jobs, runs), vae.box.cells**3
    steps = vae.training.epochs * math.ceil(runs / vae.training.batch_size)
    call_s, memory = _call_s(run), _memory_mb(run)
    if sampler.engine in NESTED:
        calls, own_s = NESTED[sampler.engine]
        base_s, power = calls * sampler.live_points * (call_s + own_s), 2
    else:
        base_s, power = HAMILTONIAN_CALLS * sampler.effective_samples * call_s, 1
    fit_s = [START_S + base_s * _difficulty(model) ** power for model in models]
    fine = cells * vae.box.refinement**3
    grid_s = 4 + 6e-7 * fine + runs / jobs * (0.13 + 7e-7 * cells)
    points, fields, _ = run.spectrum.draws
    draws_s = points * call_s * (POINT_CALLS + 8 * fields)
    counts_loss = run.subtracts_sources and run.subtraction.count_loss
    rival_calls = RIVALS * (2.5 * REPEAT_CALLS + 100 * POINT_CALLS)
    injection_s = [(_injection_calls(model) + rival_calls) * call_s for model in models]
    return {
        "injection_sky": Cost(int(counts_loss), START_S, 400, 10),
        "power_spectra": Cost(2 * datasets - 1, START_S / 2),
        "vae_grid": Cost(jobs * learned, grid_s, 750 + 14e-6 * fine + 50e-6 * cells),
        "train_vae": Cost(learned, 3 + 5e-4 * steps, 400),
        "fit": Cost(fits, statistics.mean(fit_s), memory, 0.5, 2 * max(fit_s)),
        "fit_true_shape": Cost(0, min(fit_s) + draws_s, memory),
        "recover": Cost(
            len(models),
            START_S + draws_s + statistics.mean(injection_s),
            memory,
            longest=draws_s + max(injection_s) + 2 * max(fit_s),
        ),
        "compare": Cost(1, START_S),
    }


def validation_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule of the validation.

    The injections' passes through the subtraction are left out. Any model may turn out to be the
    recommended one, so that is costed as the model with the most free parameters.
    """
    settings, call_s, memory = run.validation, _call_s(run), _memory_mb(run)
    fitted = run.gpr.fitted
    hardest = max(fitted.values(), key=_difficulty)
    models = [fitted.get(name, hardest) for name in settings.models]
    jobs = min(settings.jobs, settings.realisations)
    each_s = [call_s * (2 * REPEAT_CALLS * _difficulty(m) + 150 * POINT_CALLS) for m in models]
    batch_s = [START_S + settings.realisations / jobs * seconds for seconds in each_s]
    injections = len(settings.shapes) * (len(settings.strengths) + 1.5)
    injections_s = [START_S + injections * _injection_calls(model) * call_s for model in models]
    return {
        "recover_injections": Cost(
            len(models), statistics.mean(injections_s), memory, longest=2 * max(injections_s)
        ),
        "fit_realisations": Cost(
            len(models) * jobs * run.simulated,
            statistics.mean(batch_s),
            memory,
            longest=max(batch_s),
        ),
        "tally_validation": Cost(1, START_S),
    }

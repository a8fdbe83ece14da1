"""Costs of the ensembles, the denoisers and the inference."""

from dataclasses import replace

from dawnsift.settings.sky import CubeSeries
from dawnsift.settings.whole import Run
from dawnsift.stages.costs.cost import START_S, Cost, together


def ensemble_cost(ensemble: CubeSeries, runs: int, jobs: int) -> Cost:
    """The cost of so many `runs` of a simulator, shared evenly between so many `jobs`."""
    cells, count = ensemble.cells**3 * ensemble.chunks, len(ensemble.redshifts)
    fine = cells * ensemble.refinement**3
    each = {"toy": 3e-7 * cells * count, "lightcone": 35 + 4e-4 * cells + 3e-6 * fine}.get(
        ensemble.physics, 0.5 + 3e-7 * fine + count * (0.16 + 1e-6 * cells)
    )
    per_cell = 1500e-6 if ensemble.physics == "lightcone" else 100e-6
    rows = runs * count * ensemble.chunks / jobs
    memory = 750 + 30e-6 * fine + per_cell * cells + 4e-3 * rows
    return Cost(jobs, 4 + each * runs / jobs, memory, 2.1e-3 * rows)


def denoiser_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that simulates the ensembles, or trains or tests the denoisers."""
    denoiser = run.denoiser
    spline, score = denoiser.spline, denoiser.score
    ensembles = [
        ensemble_cost(each.series(run.cosmology.universe), each.simulations, each.jobs)
        for each in denoiser.ensembles.values()
    ]
    memory = 700 + 3 * sum(cost.jobs * cost.disk_mb for cost in ensembles)
    weights = spline.rounds * spline.width * (900 + 2 * spline.width)
    spline_s = spline.members * spline.steps * (0.008 + 1e-10 * spline.batch_size * weights)
    score_s = 2e-6 * score.channels**2 * score.levels if score else 0.0  # a spectrum's pass
    passes = 3 * score.steps * score.batch_size if score else 0
    draws = denoiser.test_rows * score.draws * score.solver_steps if score else 0
    training = [(1, Cost(1, 5 + spline_s, memory, 4e-6 * weights))]
    training += [(1, Cost(1, 5 + passes * score_s, memory + 500, 5))] if score else []
    tests = len(denoiser.used_for("test"))
    return {
        "ensemble": together([(cost.jobs, cost) for cost in ensembles] or [(1, Cost(0, 0))]),
        "train_denoiser": together(training),
        "hera_noise": Cost(1, 5, 400),
        "test_denoiser": Cost(tests + bool(denoiser.spectra), 15 + draws * score_s, memory + 500),
    }


def inference_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule of the astrophysical inference, with its forward models."""
    inference = run.inference
    design, mock, coverage = inference.design, inference.mock, inference.coverage

    def batch(runs: int, jobs: int) -> tuple[int, Cost]:
        return jobs, ensemble_cost(run.forward_model, runs, jobs)

    batches = [batch(runs, design.jobs) for runs in (*design.rounds, design.scatter)]
    batches += [batch(mock.realisations, mock.jobs)] * (inference.data == "hera_mock")
    models, points = together(batches), sum(design.rounds)
    repeat = batch(points, design.jobs)[1]
    calls = 48 if inference.sampler.engine == "grid" else 70 * inference.sampler.live_points
    call_s = batch(1, 1)[1].seconds if inference.mode == "direct" else 2e-5 + 3e-7 * points
    coverage_s = 3 * coverage.initial_conditions * (8 + 0.02 * points + 0.05 * coverage.mocks)
    return {
        "measurements": Cost(1, 3 + 0.3 * len(mock.redshifts), 400),
        "design": Cost(len(design.rounds), 1 + 0.01 * points, 400),
        "forward_models": replace(models, longest=max(models.longest, repeat.seconds)),
        "infer": Cost(
            3, 1 + calls * call_s, models.memory_mb if inference.mode == "direct" else 400
        ),
        "external_posterior": Cost(run.denoiser.posterior == "external", START_S),
        "inference_summary": Cost(1, START_S),
        "count_coverage": Cost(0, coverage_s, 600 + coverage.mocks),
        "summary": Cost(1, START_S),
    }

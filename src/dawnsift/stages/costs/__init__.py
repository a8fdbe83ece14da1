"""What each rule's jobs cost, for `dawnsift check` and for the resources asked of a scheduler.

The coefficients are measured: `python benchmarks/costs.py` sets them beside a finished run's.
"""

from dawnsift.settings.whole import Run
from dawnsift.stages.costs.analysis import analysis_costs, validation_costs
from dawnsift.stages.costs.cost import Cost
from dawnsift.stages.costs.denoiser import denoiser_costs, inference_costs
from dawnsift.stages.costs.figures import figure_costs
from dawnsift.stages.costs.own_data import export_costs, own_data_costs
from dawnsift.stages.costs.simulation import sky_costs, visibility_costs


def by_target(run: Run) -> dict[str, dict[str, Cost]]:
    """The estimated cost of each rule in a run from nothing, by target and then by rule.

    Temporary visibilities count towards the disk.
    """
    simulated = run.simulated
    cube = sky_costs(run) | visibility_costs(run) if simulated else own_data_costs(run)
    return {
        "gpr": cube | analysis_costs(run),
        "denoiser": denoiser_costs(run),
        "inference": inference_costs(run),
        "validate": validation_costs(run),
        "figures": figure_costs(run),
        "export": export_costs(run),
    }


def estimate(run: Run) -> dict[str, Cost]:
    """The estimated cost of every rule of every target, by the rule's name."""
    return {rule: cost for costs in by_target(run).values() for rule, cost in costs.items()}

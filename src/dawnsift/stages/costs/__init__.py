"""What each rule's jobs cost, for `dawnsift check` and for the resources asked of a scheduler.

The coefficients are measured: `python benchmarks/costs.py` sets them beside a finished run's.
"""

from dawnsift.core.units import Settings
from dawnsift.planning.data_settings import is_simulated
from dawnsift.stages.costs.analysis import analysis_costs, validation_costs
from dawnsift.stages.costs.cost import Cost
from dawnsift.stages.costs.denoiser import denoiser_costs, inference_costs
from dawnsift.stages.costs.figures import figure_costs
from dawnsift.stages.costs.own_data import export_costs, own_data_costs
from dawnsift.stages.costs.simulation import sky_costs, visibility_costs


def by_target(config: Settings) -> dict[str, dict[str, Cost]]:
    """Each rule's cost in a run from nothing. Temporary visibilities count towards the disk."""
    simulated = is_simulated(config)
    cube = sky_costs(config) | visibility_costs(config) if simulated else own_data_costs(config)
    return {
        "gpr": cube | analysis_costs(config),
        "denoiser": denoiser_costs(config),
        "inference": inference_costs(config),
        "validate": validation_costs(config),
        "figures": figure_costs(config),
        "export": export_costs(config),
    }


def estimate(config: Settings) -> dict[str, Cost]:
    return {rule: cost for costs in by_target(config).values() for rule, cost in costs.items()}

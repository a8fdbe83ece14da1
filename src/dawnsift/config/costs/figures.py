"""Costs of the figures and the report."""

from dawnsift.config.costs.cost import Cost
from dawnsift.units import Settings


def figure_costs(config: Settings) -> dict[str, Cost]:
    return {
        "denoiser_figures": Cost(1, 10, 1000, 2),
        "inference_figures": Cost(1, 6, 400, 1),
        "report": Cost(1, 3, 300, 1),
    }

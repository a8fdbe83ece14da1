"""Costs of the figures and the report."""

from dawnsift.settings.whole import Run
from dawnsift.stages.costs.cost import Cost


def figure_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that makes figures, tables or the report."""
    models = len(run.gpr.fitted)
    return {
        "sky_figures": Cost(1, 6, 400, 3),
        "gpr_figures": Cost(1, 5 + models, 400, 2),
        "posterior_figures": Cost(1, 2 * models, 500, models),
        "validation_figures": Cost(1, 3, 300, 1),
        "gpr_tables": Cost(1, 4, 300, 1),
        "workflow_figure": Cost(1, 5, 400, 1),
        "denoiser_figures": Cost(1, 10, 1000, 2),
        "inference_figures": Cost(1, 4, 400, 1),
        "input_digests": Cost(1, 1, longest=3600),  # a user's visibilities may be terabytes
        "report": Cost(1, 2, 300, 5),
    }

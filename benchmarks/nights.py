"""The joint likelihood of four nights of the demo's size, whose noise is equal or uneven.

The model is `analytic` plus an incoherent excess. The peer is ps_eor, since crossgp takes only two
nights. ps_eor is only ever a peer.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from dawnsift.core.cube import Nights
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from gp_case import TRUTH, Case, move_kernels, peer_cubes, peer_kernels
from inputs import DEMO
from timing import best_of, installed, row

EXCESS = {"excess.log10_variance": -3.5, "excess.length_mhz": 0.4}


def several(case, count, equal):
    """A model on nights that share the case's sky, and a draw of each night's noise."""
    levels = np.sqrt(np.linspace(1, 2, count))
    noises = [level * Case(250, seed).noise for seed, level in enumerate(levels)]
    data = np.array([case.cube.data + noise[::-1] for noise in noises])
    noises = noises[:1] * count if equal else noises
    variance = np.array([case.variance_of(noise) for noise in noises])
    cube = replace(case.cube, nights=Nights(data, variance, ()))
    components = DEMO.gpr.models["excess_variance"]
    components = components | {"excess": components["excess"] | {"coherent": False}}
    return Model(components, GroupedData.of(cube, case.edges)), data, noises


def peer_likelihood(case, model, data, noises):
    import torch
    from ps_eor.ml_gpr import kernels
    from ps_eor.ml_gpr.multidata import MultiEpochData
    from ps_eor.ml_gpr.regressor import MultiGPRegressor

    own = peer_kernels() | {"excess": kernels.UVScaledKernel("matern52")}
    parts = {
        name: kernels.TimeKron(
            kernel,
            kernels.IndependentTimeCovariance()
            if name == "excess"
            else kernels.CoherentTimeCovariance(),
        )
        for name, kernel in own.items()
    }
    binned = MultiEpochData(
        peer_cubes(case.cube, data, halves=2),
        np.arange(len(data)),
        peer_cubes(case.cube, noises, halves=2),
        norm_factor=1 / model.data.scale_k,
        uv_bins=list(pairwise(case.edges)),
    )
    process = MultiGPRegressor(binned, parts | {"noise": kernels.WhiteHeteroscedasticKernel()})

    def log_likelihood(point):
        move_kernels(own, model.names, point)
        with torch.no_grad():
            return float(process.log_marginal_likelihood())

    return log_likelihood


def rows(full):
    case = Case(250)
    for name, count, equal in (
        ("nights", 4, True),
        ("nights_uneven", 4, False),
        ("nights_uneven_large", 30, False),
    ):
        model, data, noises = several(case, count, equal)
        truth = np.array([(TRUTH | EXCESS)[each] for each in model.names])
        points = truth * case.rng.uniform(0.8, 1.2, (32, len(truth)))
        peer_seconds = None
        if count == 4 and installed("ps_eor"):
            peer = peer_likelihood(case, model, data, noises)
            ours = 2 * Likelihood(model, centred=False)(points[:3])
            np.testing.assert_allclose(ours, [peer(point) for point in points[:3]], rtol=1e-7)
            peer_seconds = best_of(lambda peer=peer, few=points[:2]: [*map(peer, few)], 3) / 2
        likelihood = Likelihood(model)
        seconds = best_of(lambda own=likelihood, points=points: own(points), 3) / len(points)
        yield row(name, seconds, "ps_eor" if count == 4 else None, peer_seconds)

"""The posterior mean of each of a fitted model's components."""

from dataclasses import replace

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.gpr.model import Model
from dawnsift.gpr.solvers.base import Covariances
from dawnsift.gpr.solvers.process import GroupProcess
from dawnsift.gpr.specification import SIGNAL

POINTS = 20  # of the posterior, that the means are averaged over


def _conditional_means(
    process: GroupProcess, covariances: dict[str, Covariances]
) -> dict[str, Array]:
    """Each component's mean [channel, column] in one group, from its covariances at one point.

    The fit ignores each cell's mean over frequency, so that can come from no component but a
    foreground. It goes to the one whose own mean varies most. What is incoherent is averaged over
    the nights as the data are.
    """
    group = process.group
    place = 0, group.lag_index, group.bin
    means = {name: each.coherent[place] @ process.solved for name, each in covariances.items()}
    if foregrounds := [name for name in covariances if name != SIGNAL]:
        smoothest = max(foregrounds, key=lambda name: covariances[name].coherent[place].sum())
        means[smoothest] += np.mean(process.sky - sum(means.values()), axis=0)
    shares = (group.mean_noise / group.noise)[..., None]
    for name, each in covariances.items():
        if each.incoherent.any():
            means[name] += np.sum(shares * (each.incoherent[place] @ process.night_solved), axis=0)
    return means


def component_cubes(
    model: Model, fitted: Result, cube: VisibilityCube, rng: np.random.Generator
) -> dict[str, VisibilityCube]:
    """Separate the data into the posterior mean of each of a model's sky components.

    What the components leave of the data is noise. A posterior mean has less power than the
    component itself, so take spectra from `recover_spectrum`.

    Parameters
    ----------
    model, fitted : Model, Result
        A model on the `cube`, and its posterior.
    cube : VisibilityCube
    rng : Generator
        It draws the posterior points that the means are averaged over.

    Returns
    -------
    dict of VisibilityCube
        By the component's name: its mean [channel, cell] in kelvin, with the data's noise variance.
        It is zero wherever no data were fitted.
    """
    totals = {name: np.zeros(cube.data.shape, complex) for name in model.sky}
    for point in fitted.draw(POINTS, rng):
        covariances = {name: model.covariances(point[None], [name]) for name in model.sky}
        for process in model.processes(point):
            place = np.ix_(process.group.channels, process.group.cells)
            for name, columns in _conditional_means(process, covariances).items():
                real, imaginary = np.hsplit(columns, 2)
                totals[name][place] += real + 1j * imaginary
    return {
        name: replace(cube, data=total * model.data.scale_k / POINTS, nights=None)
        for name, total in totals.items()
    }

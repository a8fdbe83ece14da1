"""A fitted model, for other tools: its components' cubes, and the Data Challenge's tables."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.result import Result
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats import sdc3a
from dawnsift.formats.cube_hdf5 import write_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.formats.ps_eor import write_ps_eor
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.recovery import power_draws
from dawnsift.settings.spectra import SpectrumSettings
from dawnsift.spectra.gridding import to_images
from dawnsift.spectra.power import MK2_PER_K2, DelayTransform, SphericalBins, inverse_variance


def write_components(folder: Path, model: Model, cubes: dict[str, VisibilityCube]) -> None:
    """Write each component's cube to `folder`, as HDF5, as ps_eor's HDF5 and as FITS images.

    A cube of single baselines gets only the first. A FITS cube has the whole band, with NaN in the
    flagged channels.
    """
    for name, cube in cubes.items():
        write_cube(folder / f"{name}.h5", cube)
        if not cube.gridded:  # single baselines have no image, and no place on ps_eor's grid
            continue
        write_ps_eor(folder / f"{name}.ps_eor.h5", cube)
        images, band_hz = to_images(cube), model.data.axes.band_hz
        planes = np.full((len(band_hz), *images.data.shape[1:]), np.nan, np.float32)
        planes[model.data.axes.channels] = images.data
        write_image(folder / f"{name}.fits", replace(images, data=planes, freq_hz=band_hz))


def challenge_power(
    model: Model,
    fitted: Result,
    cube: VisibilityCube,
    settings: SpectrumSettings,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """The signal's cylindrical power spectrum, in the bins of SKA Data Challenge 3a.

    Parameters
    ----------
    model, fitted : Model, Result
        A model on the `cube`, and its posterior.
    cube : VisibilityCube
    settings : SpectrumSettings
        It gives the frequency taper and the numbers of draws.
    rng : Generator

    Returns
    -------
    power : array [k_par, k_perp]
        The posterior mean, in K^2 (Mpc/h)^3.
    error : array [k_par, k_perp]
        Its standard deviation in the same unit, with sample variance.

    Raises
    ------
    InputError
        If some of the challenge's bins hold no mode of the data.
    """
    transform = DelayTransform(replace(cube, freq_hz=model.data.axes.band_hz), settings.taper)
    along, across = (
        np.digitize(k, sdc3a.EDGES_H_MPC) - 1 == np.arange(sdc3a.BINS)[:, None]
        for k in (transform.k_par, transform.k_perp)
    )
    if not (along.any(axis=1).all() and across.any(axis=1).all()):
        raise InputError("data.team: some of the challenge's bins hold no measured mode.")
    weights = np.einsum("id,jc->ijdc", along, across * inverse_variance(cube))
    weights = weights.reshape(-1, *weights.shape[2:])
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    bins = SphericalBins(np.empty(0), weights, 2 / np.sum(weights**2, axis=(1, 2)), np.empty(0))
    estimator = Estimator.over(cube, model.data, transform, bins)
    draws = power_draws(model, fitted, estimator, settings.draws[:2], rng) / MK2_PER_K2
    power = draws.mean(axis=0)
    error = np.sqrt(draws.var(axis=0) + power**2 * transform.correlation / bins.modes)
    return power.reshape(sdc3a.BINS, -1), error.reshape(sdc3a.BINS, -1)

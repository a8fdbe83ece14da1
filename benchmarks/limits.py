"""Whether the spectra and upper limits of docs/nights.md hold, on data whose signal is known.

    python benchmarks/limits.py DATA hera|bayeseor|excess|noise|memory

DATA holds `observations/hera/` and `observations/bayeseor/`. The last three studies are synthetic.
"""

import argparse
import os
import resource
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
sys.path.append(str(Path(__file__).parents[1] / "tests"))

import numpy as np
from pyuvdata import UVData

import dawnsift
from dawnsift.core.coordinates import local_axes
from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.core.units import LIGHT_SPEED, jy_per_kelvin
from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.estimator import Estimator
from dawnsift.gpr.model import Model
from dawnsift.gpr.spectrum.assessment import shape_free_limits
from dawnsift.gpr.spectrum.recovery import recover_spectrum
from dawnsift.ingest.beams import beam_of
from scenes import EDGES, NOISE, estimator_of, night_scene

PIXEL = 0.01  # of the injected sky, in radians
# The BayesEoR sky is white, of this power in mK^2 (Mpc/h)^3. Its disc holds 93% of the squared beam.
BAYESEOR_POWER = 214778 * PLANCK_2018.h**3 * 0.93
SIGNALS = NOISE * np.repeat([0.1, 1, 10], [40, 30, 30])  # the variance of each realisation's signal


def read_with(observations, additions, beam, **settings):
    """The nights as one cube, once visibilities in Jy have been added to each one's file."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.uvh5" for number in range(len(observations))]
        for observation, added, path in zip(observations, additions, paths, strict=True):
            changed = observation.copy()
            changed.data_array += added
            changed.write_uvh5(path, run_check=False)
        nights = [{"visibilities": path} for path in paths]
        return dawnsift.read_nights(nights, beam, {"data": settings})


def white_sky(observation, power, rng):
    """HERA's visibilities [row, channel, 1] in Jy of a drifting sky of this power in mK^2 (Mpc/h)^3."""
    freq, latitude = observation.freq_array, observation.telescope.location.lat.rad
    geometry = PLANCK_2018.geometry(freq)
    voxel = (PIXEL * geometry.per_radian) ** 2 * (freq[1] - freq[0]) * geometry.per_hz
    dec, offset = (each.ravel() for each in np.mgrid[-0.3:0.3:PIXEL, -0.3:0.3:PIXEL])
    ra = observation.lst_array.mean() + offset / np.cos(dec + latitude)
    kelvin = 1e-3 * np.sqrt(power / voxel) * rng.standard_normal((len(freq), len(ra)))
    flux = kelvin * jy_per_kelvin(freq, PIXEL**2)[:, None]
    vis = np.empty((observation.Nblts, len(freq), 1), complex)
    for lst in np.unique(observation.lst_array):
        enu = local_axes(ra, dec + latitude)[:, 2] @ local_axes(lst, latitude).T
        rows = observation.lst_array == lst
        phase = 2j * np.pi / LIGHT_SPEED * (observation.uvw_array[rows] @ enu.T)
        for channel, own in enumerate(freq):
            seen = flux[channel] * beam_of("hera").at(0, np.arccos(enu[:, 2]), own)
            vis[rows, channel, 0] = np.exp(phase * own) @ seen
    return vis


def hera(data):
    """A white sky is added to both nights, at five times the best limit in that limit's bin."""
    nights = [UVData.from_file(str(each)) for each in sorted(data.glob("observations/hera/zen.*"))]
    model = "multi_night_reflection"
    plain = dawnsift.fit_model(read_with(nights, [0, 0], "hera"), model).spectrum
    k, limit = plain["k_h_mpc"], plain["upper_limit_95"]
    power = (5 * limit * 2 * np.pi**2 / k**3)[limit.argmin()]
    skies = [white_sky(night, power, np.random.default_rng(0)) for night in nights]
    cubes = [read_with(nights, [sign * sky for sky in skies], "hera") for sign in (1, -1)]
    fits = [dawnsift.fit_model(cube, model) for cube in cubes]
    estimator = Estimator.of(cubes[0], fits[0].model.data, fits[0].settings.spectrum)
    held = np.isfinite(cubes[0].night_variance + cubes[1].night_variance)
    sky = np.sum(held * (cubes[0].night_data - cubes[1].night_data) / 2, axis=0)
    axes = estimator.data.axes
    on_band = np.zeros((len(axes.band_hz), len(cubes[0].u)), complex)
    on_band[axes.channels] = sky / np.maximum(held.sum(axis=0), 1)
    injected = estimator.delta2(on_band)
    print("k", k, "\nlimit", limit, "\nthermal limit", plain["thermal_limit_95"])
    print("injected over the limit", injected / limit)
    known = power * k**3 / (2 * np.pi**2)
    print("this draw's tapered spectrum over the known power", injected / known)
    for key in ("cross_night_delta2_mk2", "delta2_mk2"):
        for sign, fit in zip("+-", fits, strict=True):
            print(sign, key, "over the known power", (fit.spectrum[key] - plain[key]) / known)


def bayeseor(data):
    """Each file as two nights, each with added noise as strong as the signal."""
    folder, rng = data / "observations" / "bayeseor", np.random.default_rng(0)
    signal = UVData.from_file(folder / "eor.uvh5")
    level = signal.data_array[signal.ant_1_array != signal.ant_2_array][..., :2].real.std()
    for name in ("eor", "eor_and_fgs"):
        night = UVData.from_file(folder / f"{name}.uvh5")
        noises = rng.normal(0, level, (2, *night.data_array.shape, 2)) @ [1, 1j]
        cube = read_with([night] * 2, noises, {"gaussian_fwhm_deg": 9.3}, pol_convention="sum")
        spectrum = dawnsift.fit_model(cube, "multi_night_reflection").spectrum
        k = spectrum["k_h_mpc"]
        beyond = k > 2 * np.pi * 1e-6 / PLANCK_2018.geometry(cube.freq_hz).per_hz  # 1 microsecond
        for key in ("cross_night_delta2_mk2", "delta2_mk2"):
            ratio = (spectrum[key] * 2 * np.pi**2 / k**3 / BAYESEOR_POWER)[beyond]
            print(f"{name}, {key} over the truth at {k[beyond]}: {ratio}, mean {ratio.mean():.2f}")


def limits_over_realisations(make, model):
    """The shape-free limits and the truth [realisation, bin]. Every tenth realisation is fitted.

    The others are weighted as the last of those was. One night's headline limit is never lower.
    """
    rows = []
    for seed, variance in enumerate(SIGNALS):
        cube, signal = make(2000 + seed, variance)
        if seed % 10 == 0:
            fit = dawnsift.fit_model(cube, model, config={"cube": {"bin_width": 50}})
        own = Model(fit.settings.gpr.models[model], GroupedData.of(cube, EDGES))
        estimator = estimator_of(cube)
        limit = shape_free_limits(own, fit.result.best, estimator).upper_limit_95
        rows.append((limit, estimator.delta2(signal)))
    limit, truth = np.transpose(rows, (1, 0, 2))
    below = limit < truth
    print(
        f"{below.mean():.1%} of the limits are below the signal; in the worst bin, "
        f"{below.mean(axis=0).max():.0%}"
    )
    return limit


def excess(_):
    """Three nights with an incoherent excess of ten times the noise. The faintest signals give the ratio."""
    limit = limits_over_realisations(
        lambda seed, variance: night_scene(seed, 3, variance, 10 * NOISE), "multi_night"
    )[SIGNALS.min() == SIGNALS]
    loud, quiet = (night_scene(0, 3, 0, each)[0] for each in (10 * NOISE, 0))
    estimator = estimator_of(loud)
    own = [estimator.delta2(cube.night_data[0] - cube.night_data[1]) / 6 for cube in (loud, quiet)]
    print("k", estimator.shells.k)
    print("limit over the excess in the mean: median", np.median(limit, axis=0) / (own[0] - own[1]))
    print("worst", limit.max(axis=0) / (own[0] - own[1]))


def noise(_):
    """One night, whose stated noise is wrong by these factors in amplitude."""
    for factor in (0.95, 1, 1.05):

        def make(seed, variance, factor=factor):
            cube, signal = night_scene(seed, 1, variance)
            wrong = cube.noise_variance * factor**2
            return replace(cube, nights=None, noise_variance=wrong, noise_error=0.1), signal

        print(factor, end=": ")
        limits_over_realisations(make, "single_night")


def memory(data):
    """Thirty nights of the demo's size, from their files to the spectrum, with a fit cut short."""
    sky, rng = read_cube(data / "hard_cubes" / "residual_and_noise.h5"), np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(30):
            variance = sky.noise_variance * rng.uniform(20, 40)
            own = np.sqrt(variance) * (rng.standard_normal((*sky.data.shape, 2)) @ [1, 1j])
            night = replace(sky, data=sky.data + own, noise_variance=variance)
            write_cube(Path(folder) / f"{number}.h5", night)
        cube = dawnsift.read_nights([{"cube": each} for each in Path(folder).iterdir()], "none")
    fit = dawnsift.fit_model(cube, "multi_night", config={"gpr": {"sampler": {"max_calls": 1000}}})
    estimator = Estimator.of(cube, fit.model.data, fit.settings.spectrum)
    shape_free_limits(fit.model, fit.result.best, estimator)
    recover_spectrum(fit.model, fit.result, estimator, [5, 5, 50], rng)
    print(f"At most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    studies = {each.__name__: each for each in (hera, bayeseor, excess, noise, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("study", choices=studies)
    options = parser.parse_args()
    np.set_printoptions(precision=3, linewidth=150)
    warnings.simplefilter("ignore", UserWarning)
    studies[options.study](options.data)

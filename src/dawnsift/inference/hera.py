"""The mock HERA observation: an ensemble's mean, with the noise that 21cmSense forecasts."""

import numpy as np
import py21cmsense as sense
from astropy import units
from astropy.cosmology.units import littleh
from astropy.utils import iers
from scipy.linalg import block_diag

from dawnsift.core.cosmology import Cosmology
from dawnsift.core.units import LIGHT_SPEED, LINE_HZ, Array
from dawnsift.errors import InputError
from dawnsift.inference import BUFFER_S
from dawnsift.inference.footprint import shells, tents
from dawnsift.inference.measurements import Measurements
from dawnsift.inference.simulations import Simulations, model_grid
from dawnsift.settings.inference import MockSettings
from dawnsift.settings.sky import CubeSeries
from dawnsift.spectra.power import TAPERS

DISH_M, BAND_HZ, NIGHT_HOURS = 14.0, 8e6, 12
LATITUDE_RAD, RECEIVER_K, SPACING_M = -0.536189, 100, 14.6


def _season(
    antennas: int, nights: float, z: float, k: Array, cosmology: Cosmology
) -> tuple[Array, Array]:
    """The thermal noise in mK^2 and the relative cosmic variance, with the central antennas."""
    layout = sense.antpos.hera(11, SPACING_M * units.m)
    nearest = np.argsort(
        np.linalg.norm(layout.value - layout.value.mean(axis=0), axis=1).round(3), kind="stable"
    )
    observatory = sense.Observatory(
        antpos=layout[nearest[:antennas]],
        beam=sense.GaussianBeam(dish_size=DISH_M * units.m),
        latitude=LATITUDE_RAD * units.rad,
        Trcv=RECEIVER_K * units.K,
    )
    freq = LINE_HZ / (1 + z)
    observation = sense.Observation(
        observatory=observatory,
        frequency=freq * units.Hz,
        bandwidth=BAND_HZ * units.Hz,
        time_per_day=NIGHT_HOURS * units.hour,
        n_days=max(1, round(nights)),
    )
    buffer = cosmology.geometry(np.array([freq])).k_par(np.array(BUFFER_S)) * littleh / units.Mpc
    forecast = sense.PowerSpectrum(
        observation=observation, horizon_buffer=buffer, theory_model=_UnitPower()
    )
    # 21cmSense gives each mode to the nearest k, so a further k at each end takes those beyond.
    padded = np.r_[k[0] ** 2 / k[1], k, k[-1] ** 2 / k[-2]] / cosmology.h * littleh / units.Mpc
    errors = forecast.calculate_sensitivity_1d_binned(padded, compute_all=True)
    return errors["thermal"].value[1:-1], errors["sample"].value[1:-1]


class _UnitPower(sense.theory.TheoryModel):  # type: ignore[misc]
    use_littleh = False

    def delta_squared(self, z: float, k: Array) -> units.Quantity:
        return np.ones(np.shape(k)) * units.mK**2


def sensitivity(
    seasons: MockSettings, z: float, k: Array, cosmology: Cosmology
) -> tuple[Array, Array]:
    """Forecast HERA's errors on the power spectrum at one redshift, with 21cmSense.

    The seasons see the same modes, so their integration times add.

    Parameters
    ----------
    seasons : MockSettings
        The `antennas` of each season, and the `hours` of all of them together.
    z : float
    k : array [shell]
        In 1/Mpc, in ascending order.
    cosmology : Cosmology

    Returns
    -------
    thermal : array [shell]
        The thermal error of Delta^2 in mK^2. It is infinite unless every season sees the shell.
    cosmic : array [shell]
        The error from cosmic variance, as a fraction of Delta^2.
    """
    sense.config.PROGRESS, iers.conf.auto_download = False, False
    nights = seasons.hours / NIGHT_HOURS / len(seasons.antennas)
    thermal, cosmic = np.stack(
        [_season(count, nights, z, k, cosmology) for count in seasons.antennas], 1
    )
    seen = np.isfinite(thermal).all(axis=0)
    joined = np.full(len(k), np.inf)
    joined[seen] = 1 / np.sum(1 / thermal[:, seen], axis=0)
    return joined, cosmic.min(axis=0)


def approximate_window(k: Array, z: float, mu: float, cosmology: Cosmology) -> Array:
    """Approximate HERA's window function, as a matrix [measured shell, true shell].

    It is how a Blackman-Harris taper and a Gaussian beam spread power between the shells at `k`, in
    1/Mpc, for modes with k_par / k near `mu`. Each row sums to one.
    """
    freq = LINE_HZ / (1 + z)
    geometry, position = cosmology.geometry(np.array([freq])), (np.arange(64) + 0.5) / 64
    taper = np.cos(2 * np.pi * np.outer(position, range(4))) @ TAPERS["blackmanharris"]
    turns, steps = np.linspace(-4, 4, 81), np.linspace(-3, 3, 13)
    along = np.abs(np.exp(2j * np.pi * np.outer(turns, position)) @ taper) ** 2
    share = np.outer(along, np.exp(-(steps**2) / 2)).ravel()
    beam_sigma = 0.45 * LIGHT_SPEED / freq / DISH_M
    spread_par = geometry.k_par(turns / BAND_HZ)[:, None] * cosmology.h
    spread_perp = geometry.k_perp(steps / (2 * np.pi * np.sqrt(2) * beam_sigma)) * cosmology.h
    seen = (np.hypot(mu * each + spread_par, np.sqrt(1 - mu**2) * each + spread_perp) for each in k)
    return np.array([share @ tents(k, each.ravel()) for each in seen]) / share.sum()


def hera_mock(
    ensemble: Simulations, model: CubeSeries, mock: MockSettings, mu_min: float
) -> Measurements:
    """Make a mock HERA measurement from the mean spectrum of an ensemble, above `mu_min`.

    No noise is drawn, and the window is not yet applied: see `Measurements.through_window`. The
    variance adds the thermal noise, the cosmic variance and the error of the ensemble's mean.
    Shells that HERA cannot see are left out.
    """
    if ensemble.failed.any():
        raise InputError(
            f"{ensemble.failed.sum()} of the mock's simulations failed: see their logs."
        )
    k, weights = shells(model_grid(model), mu_min)
    if len(k) < 2:
        raise InputError(
            "inference.model has too few modes above inference.mu_min. Use more cells."
        )
    parts, cosmology = [], model.cosmology
    for z in mock.redshifts:
        spectra = np.tensordot(
            np.nan_to_num(ensemble.delta2[:, model.redshifts.index(z)]),
            weights,
            ([1, 2], [1, 2]),
        )
        thermal, cosmic = sensitivity(mock, z, k, cosmology)
        seen, mean = np.isfinite(thermal), spectra.mean(axis=0)
        variance = thermal[seen] ** 2 + (cosmic[seen] * mean[seen]) ** 2
        variance += spectra.var(axis=0, ddof=1)[seen] / len(spectra)
        window = (
            approximate_window(k[seen], z, (1 + mu_min) / 2, cosmology)
            if seen.any()
            else np.empty((0, 0))
        )
        parts.append((np.full(seen.sum(), z), k[seen], mean[seen], variance, window))
    z, k, mean, variance = (np.concatenate([part[index] for part in parts]) for index in range(4))
    return Measurements(
        z,
        k,
        mean,
        np.diag(variance),
        np.zeros(len(z), bool),
        block_diag(*(part[4] for part in parts)),
    )

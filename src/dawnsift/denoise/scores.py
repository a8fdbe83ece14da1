"""The results of testing denoisers, as they are stored. docs/denoiser.md explains the figures."""

from dawnsift.core.units import Array
from dawnsift.formats.stored import Stored, inline, result
from dawnsift.spectra.cylindrical import CylindricalGrid


@result
class Errors:
    """Fractional errors in percent, and absolute errors in mK^2.

    A spread is the 84th percentile less the 16th.
    """

    median_fe: float
    spread_fe: float
    median_ae: float
    spread_ae: float


@result
class Score:
    """One estimator's errors on a test set. The coverages are None if it states no error bar."""

    spectra: int
    all: Errors
    mu_cut: Errors
    late_median_fe: float  # where reionisation is almost over
    median_fe_by_redshift: dict[str, float]
    worse_than_raw: float  # the share of spectra that it makes worse
    coverage: float | None = None  # how often the truth lies within the stated error
    late_coverage: float | None = None
    coverage_by_redshift: dict[str, float] | None = None


@result
class Scores(Stored):
    """Each estimator's figures on one test set."""

    KIND = "summary"

    estimators: dict[str, Score]
    grid: CylindricalGrid


@result
class Estimates(Stored):
    """The spectra [row, k_perp, k_par] of one test set in mK^2, and the redshift of each row."""

    KIND = "spectra"

    truth: Array
    realisation: Array
    redshift: Array
    # The mean of each fixed-and-paired couple, if the test set has any.
    fixed_and_paired: Array | None = None
    paired_truth: Array | None = None
    paired_redshift: Array | None = None
    denoised: dict[str, Array] = inline("estimate_")  # NaN in the rows that a denoiser skipped
    grid: CylindricalGrid = inline()


@result
class HeraNoise(Stored):
    """HERA's errors at one redshift, in each spherical bin of a test set."""

    KIND = "spectra"

    redshift: float
    k_mpc: Array
    thermal_mk2: Array
    cosmic: Array  # the cosmic variance, as a share of the power

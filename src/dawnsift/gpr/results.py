"""What follows from one model's fit. The names of the fields are the keys in the stored files."""

from dawnsift.core.units import Array
from dawnsift.formats.chains import FitRecord
from dawnsift.formats.stored import Stored, inline, result
from dawnsift.settings.gpr import Components


@result
class Diagnostics:
    """The checks of a fit's sampling, priors, noise level and residuals.

    `faults` has a sentence for each thing that is wrong. A "bin" here is a baseline bin.
    """

    converged: bool
    effective_samples: float
    at_edge: list[str]  # the parameters whose posterior is cut short by their prior
    baseline: Array  # [bin], in wavelengths
    delay_us: Array
    residual_power: Array  # [bin, delay]: the data's power over the model's
    tested: Array  # [bin, delay]: where the foregrounds leave room to learn of a signal
    noise_level: float  # the noise's variance over that expected, were it free
    noise_level_error: float
    faults: list[str]


@result
class GprFit(FitRecord):
    """The `fit.json` of a Gaussian-process model."""

    components: Components
    diagnostics: Diagnostics
    calls: int  # of the likelihood, by the last process that worked on the fit
    rejected: int  # those of them at which a covariance was not positive


@result
class RecoveredSpectrum:
    """The 21-cm Delta^2 that a model predicts, with its credible intervals.

    Each array is [k bin] in mK^2, unless its name or its comment says otherwise.

    The credible intervals concern the power in the observed field. Those that end in `_paper` add
    sample variance as Liu et al. do, with every mode independent. `model_limit_95` and
    `covariance_mk4` add the larger sample variance that the frequency taper and the beam leave.
    """

    k_h_mpc: Array
    delta2_mk2: Array  # the median
    lower_68: Array
    upper_68: Array
    lower_95: Array
    upper_95: Array
    lower_997: Array
    upper_997: Array
    lower_68_paper: Array
    upper_68_paper: Array
    lower_95_paper: Array
    upper_95_paper: Array
    lower_997_paper: Array
    upper_997_paper: Array
    model_limit_95: Array
    field_covariance_mk4: Array  # [k bin, k bin]
    covariance_mk4: Array  # [k bin, k bin]


@result
class ModelSpectrum(RecoveredSpectrum):
    """A recovered spectrum with its upper limits and its window functions.

    The limits are Delta^2 [k bin] in mK^2. `free_mk2` is the power of each k bin when all are
    fitted freely, with no shape assumed. docs/validation.md explains each field.
    """

    thermal_limit_95: Array
    upper_limit_95: Array
    subtraction_ratio: Array | None = None  # the share of a signal that the subtraction keeps
    measured: Array  # whether the data measure each bin, or the model only infers it
    free_mk2: Array
    free_error_mk2: Array
    window: Array  # [reported k bin, true k bin]
    # Only a simulation has these. They are added after the fit, which never sees the true signal.
    truth_mk2: Array | None = None
    z: Array | None = None  # the distance from the truth, in units of the 68% interval
    z_paper: Array | None = None


@result
class Injection:
    """How much of an injected signal a model gave back. Each array is [k bin].

    `recovered_ratio` is the gain in the recovered Delta^2 over the injected Delta^2. `measured`
    says whether the data can measure the injected signal in each bin. `subtraction_ratio` is the
    fraction of its power that the subtraction of sources kept.
    """

    injected_mk2: Array
    recovered_ratio: Array
    measured: Array
    subtraction_ratio: Array | None = None  # if it was added before the sources were subtracted


@result
class StandardInjection(Injection):
    """The injection that every run makes."""

    level_mk2: float  # its power at the pivot, which is a strength of one


@result
class StrongestRival:
    """The rival model that is likeliest to put the signal above a model's 95% interval.

    Each array is [k bin]. See `checks.hidden_signal` for how the rivals are made.
    """

    without: str  # the foreground layer that it lacks, or an empty string
    log_bayes_factor: float  # of the rival over the model
    delta2_mk2: Array  # its median
    chance_above: Array  # that it is right, and that the power is over that interval


@result
class CrossNight:
    """The power that different nights share, with no shape assumed for the signal.

    The first axis of each array is the k bin. `coherence` is the correlation coefficient of each
    pair of nights.
    """

    k_h_mpc: Array
    delta2_mk2: Array
    sigma_mk2: Array
    coherence: Array  # [k bin, night, night]


@result
class Assessment(Stored):
    """A model's spectrum and limits, with its injection test and its strongest rival."""

    KIND = "spectra"

    spectrum: ModelSpectrum = inline()
    injection: StandardInjection = inline("injection_")
    rival: StrongestRival = inline("rival_")
    cross_night: CrossNight | None = inline("cross_night_")

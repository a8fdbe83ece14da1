"""The results of an inference, as they are stored. docs/inference.md explains the keys."""

from dawnsift.core.units import Array
from dawnsift.formats.chains import FitRecord, Quantiles
from dawnsift.formats.stored import Stored, inline, result


@result
class Interval:
    """The 16th, 50th and 84th percentiles of something that the posterior predicts."""

    lower_68: Array
    median: Array
    upper_68: Array


@result
class History(Interval):
    """The neutral fraction at each redshift."""

    z: Array


@result
class PredictedSpectrum(Interval):
    """The model of each datum, and its typical errors, in mK^2."""

    sigma_model: Array  # of one simulation, as an estimate of the mean
    sigma_interpolation: Array


@result
class Implied:
    """What a posterior implies, besides its parameters."""

    history: History
    optical_depth: Interval
    spectrum: PredictedSpectrum


@result
class InferenceFit(FitRecord):
    """The `fit.json` of one variant."""

    implied: Implied


@result
class ParameterEstimate(Quantiles):
    """One parameter's posterior, and its distance from any truth."""

    width_68: float
    truth: float | None
    bias_sigma: float | None  # in units of the 68% interval on the truth's side


@result
class VariantDetails:
    """How one variant was sampled, and what it implies."""

    sampler: str
    log_z: float
    implied: Implied = inline()


@result
class SimulationCounts:
    """How many forward models were run, and how many of them could not be used."""

    run: int
    failed: int
    no_neutral_gas: int


@result
class InferenceDetails:
    """What the posteriors were drawn from."""

    data: str
    forward_model: str
    window: str | None
    upper_limits: int  # how many of the data are limits
    simulations: SimulationCounts
    variants: dict[str, VariantDetails]


@result
class InferenceSummary(Stored):
    """The estimate of each parameter, by variant and then by name."""

    KIND = "summary"

    inference: dict[str, dict[str, ParameterEstimate]]
    inference_details: InferenceDetails


@result
class MockCoverage:
    """How often the 68% credible intervals of many mocks hold the truth, and their median width.

    The mocks share one set of initial conditions. Each mapping is by parameter.
    """

    coverage_68: dict[str, float]
    width_68: dict[str, float]
    least_effective_samples: float


@result
class PooledCoverage:
    """The means of the `MockCoverage` figures over the sets of initial conditions."""

    pooled_68: float
    coverage_68: dict[str, float]
    width_68: dict[str, float]
    by_initial_conditions: list[MockCoverage]


@result
class CoverageSummary(Stored):
    """The coverage of each variant."""

    KIND = "summary"

    inference_coverage: dict[str, PooledCoverage]

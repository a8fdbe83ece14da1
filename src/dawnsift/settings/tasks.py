"""The settings of those jobs whose code takes several groups at once."""

from dawnsift.settings.declare import group
from dawnsift.settings.gpr import Components, SamplerSettings, ValidationSettings
from dawnsift.settings.inference import (
    FixedParameters,
    FreeParameters,
    Likelihoods,
)
from dawnsift.settings.sky import CubeSeries
from dawnsift.settings.spectra import CubeSettings, SpectrumSettings


@group
class FitTask:
    """All that a fit depends on, besides its files."""

    components: Components
    cube: CubeSettings
    sampler: SamplerSettings
    seed: int
    version: int = 0  # of the stage
    kernel_digests: tuple[str, ...] = ()  # of the user's files that hold any of the kernels


@group
class ValidationTask:
    """All the settings that a validation depends on."""

    models: dict[str, Components]
    cube: CubeSettings
    spectrum: SpectrumSettings
    validation: ValidationSettings
    seed: int


@group
class ProblemSettings:
    """All the settings that a likelihood depends on. `InferenceSettings` explains them."""

    model: CubeSeries
    free: FreeParameters
    fixed: FixedParameters
    likelihoods: Likelihoods
    mu_min: float
    denoiser: str  # its name, or its file
    direct_seed: int | None = None  # of each call's own simulation; None interpolates instead


@group
class InferenceTask:
    """All that a posterior depends on, besides the contents of its files."""

    settings: ProblemSettings
    sampler: SamplerSettings
    variant: str
    files: dict[str, list[str]]  # by the arguments of `Problem.from_files`
    seed: int
    version: int = 0  # of the stage

"""The settings of the Gaussian-process models, their learned kernel, and their validation."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

from dawnsift.core.cosmology import Cosmology
from dawnsift.settings.declare import (
    REQUIRED,
    Allowed,
    Ascending,
    Count,
    CountOrZero,
    Fraction,
    Group,
    LogFraction,
    Name,
    Names,
    NotNegative,
    NullRemoves,
    Number,
    Positive,
    group,
    setting,
)
from dawnsift.settings.sky import BOX_SIDE, CELLS, REFINEMENT, Box, Cells

SHIPPED_MODELS = Path(__file__).with_name("models.yaml")


class _CommonKeys(TypedDict, total=False):
    """The keys of a component that mean the same for every kernel."""

    __pydantic_config__ = {"extra": "allow", "allow_inf_nan": False}  # type: ignore[misc]  # noqa: RUF012

    coherent: bool
    k_h_mpc: Annotated[list[Positive], Allowed(min_length=2)]
    delta2: Annotated[list[Positive], Allowed(min_length=2)]


# A component has a `kernel`, and whichever parameters that kernel declares. The kernel may be a
# user's own, so it is the kernel's class that checks them.
Component = Annotated[dict[str, Any], NullRemoves(_CommonKeys)]
Components = Annotated[dict[Name, Component], NullRemoves()]

GridAxis = Annotated[tuple[Number, ...], Allowed(min_length=1, unique=True)]
LogGridAxis = Annotated[tuple[LogFraction, ...], Allowed(min_length=1, unique=True)]
ON_THE_GRID = "The values that this parameter of lightcone.astrophysics takes."


@group
class VaeGrid(Group):
    """The models that the VAE learns from: the paper's Table 4, less t_star, which has no effect."""

    log_f_star: LogGridAxis = setting((-3, -2, -1, 0), ON_THE_GRID)
    alpha_star: GridAxis = setting((-0.5, 0, 0.5, 1), ON_THE_GRID)
    log_f_esc: LogGridAxis = setting((-3, -2, -1, 0), ON_THE_GRID)
    alpha_esc: GridAxis = setting((-1, -0.5, 0, 0.5), ON_THE_GRID)
    log_m_turn: GridAxis = setting((8, 9, 10), ON_THE_GRID)


@group
class VaeBox(Group):
    """Each model is one small coeval box, which is REDUCED from a lightcone."""

    box_mpc: Positive = setting(192, BOX_SIDE, "Mpc")
    cells: Cells = setting(48, CELLS)
    refinement: Count = setting(2, REFINEMENT)

    def in_universe(self, cosmology: Cosmology) -> Box:
        """The box that 21cmFAST simulates."""
        return Box(self.box_mpc, self.cells, self.refinement, cosmology)


@group
class VaeTraining(Group):
    """The network and its training, as in the paper's Table 5."""

    hidden: Annotated[tuple[Count, ...], Allowed(min_length=1)] = setting(
        (20, 20, 20), "The widths of the encoder's layers, and of the decoder's."
    )
    epochs: Count = setting(5000, "The passes over all the spectra.", full_setting="20000")
    batch_size: Count = setting(128, "The spectra in each step of the training.")
    learning_rate: Positive = setting(0.005, "The learning rate of Adagrad.")
    beta: NotNegative = setting(0.001, "The weight of the regularisation.")


@group
class VaeSettings(Group):
    """The learned 21-cm kernel. It is trained once for each band, and kept in the cache."""

    seed: CountOrZero = setting(
        1, "The seed of its simulations and training, apart from the run's."
    )
    grid: VaeGrid = VaeGrid()
    models: Count | None = setting(
        384,
        "So many of the grid's models are chosen at random. null takes all.",
        full_setting="768",
    )
    jobs: Count = setting(6, "The jobs that share them. Each has initial conditions of its own.")
    box: VaeBox = VaeBox()
    training: VaeTraining = VaeTraining()


@group
class SamplerSettings(Group):
    """The sampler, which gives the posterior and the evidence."""

    engine: Literal["hamiltonian", "importance", "nautilus", "polychord", "grid"] = setting(
        "hamiltonian",
        "hamiltonian uses the likelihood's gradient, and importance is another name for it. nautilus "
        "and polychord are nested samplers. grid serves only an inference with one free parameter, "
        "and needs 48 calls.",
    )
    live_points: Annotated[int, Allowed(ge=50)] = setting(
        400,
        "The live points of a nested sampler, or the draws of the prior that hamiltonian chooses "
        "its starts from.",
    )
    effective_samples: Annotated[int, Allowed(ge=100, le=10000)] = setting(
        400, "The least that the posterior has. The error of ln Z is at most 1.5 over its root."
    )
    max_calls: Annotated[int, Allowed(ge=1000)] | None = setting(
        None,
        "A fit stops, and fails its convergence check, after so many calls of the likelihood. null "
        "gives 500,000 for hamiltonian, 5 million for nautilus and 500 million for polychord.",
    )


def _shipped_models() -> dict[str, Components]:
    import yaml

    return yaml.safe_load(SHIPPED_MODELS.read_bytes())


@group
class GprSettings(Group):
    """The Gaussian-process models, and which of them are compared."""

    fit: Names | None = setting(
        None,
        "The models to compare. For a simulation, null gives the paper's five and layered. For your "
        "own data it gives single_night or multi_night, with a reflection and, unless single "
        "baselines are analysed, without one.",
    )
    sampler: SamplerSettings = SamplerSettings()
    models: dict[Name, Components] = setting(
        _shipped_models,
        "A model is a set of components, of which signal is the 21-cm one: see docs/models.md. "
        "Variances are relative to the data's, and noise - 4 is 1e-4 of the mean noise variance.",
    )

    @property
    def fitted(self) -> dict[str, Components]:
        """The models that `fit` names, in its order."""
        return {name: self.models[name] for name in self.fit or ()}


@group
class InjectionShape(Group):
    """A spectrum of power laws between some points. Beyond them it is flat."""

    k_h_mpc: Ascending = setting(REQUIRED, "The k of each point.", "h/Mpc")
    delta2: Annotated[tuple[Positive, ...], Allowed(min_length=2)] = setting(
        REQUIRED, "The relative power at each point."
    )


@group
class ValidationSettings(Group):
    """See docs/validation.md. Only k_h_mpc matters outside `snakemake validate`."""

    k_h_mpc: Annotated[tuple[Positive, Positive], Allowed(ascending=True)] = setting(
        (0.1, 0.5), "The range over which injections and error bars are judged.", "h/Mpc"
    )
    models: Names = setting(
        ("recommended", "wedge"),
        "The fitted models to validate. If none is recommended, that word stands for the best.",
    )
    realisations: Annotated[int, Allowed(ge=2, le=100_000)] = setting(
        32,
        "The realisations with the signal. There are as many without it.",
        full_setting="100, which counts a coverage to about 2%",
    )
    jobs: Count = setting(4, "The jobs that share each model's realisations.")
    narrower_priors: Annotated[tuple[Fraction, ...], Allowed(unique=True)] = setting(
        (0.8, 0.6),
        "The null test is repeated with these middle shares of the prior of the 21-cm variance.",
    )
    strengths: Annotated[tuple[Positive, ...], Allowed(min_length=1, unique=True)] = setting(
        (0.4, 1, 5), "The strengths of the injections, relative to the one that every run makes."
    )
    shapes: Annotated[dict[Name, InjectionShape], NullRemoves()] = setting(
        lambda: {
            "rising": InjectionShape((0.05, 1), (1, 20)),
            "flat": InjectionShape((0.05, 1), (1, 1)),
            "knee": InjectionShape((0.05, 0.25, 1), (1, 25, 3)),
        },
        "The shapes of the injections. Each also passes through the subtraction, at one strength. "
        "The knee is unlike any spectrum that the VAE learns from. null removes a shape.",
    )

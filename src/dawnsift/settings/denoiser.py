"""The settings of the denoisers, and of the simulations that they learn from."""

from dataclasses import replace
from typing import Annotated, Literal

from dawnsift.core.cosmology import Cosmology
from dawnsift.settings.declare import (
    REQUIRED,
    Allowed,
    Count,
    CountOrZero,
    Group,
    LogFraction,
    Name,
    NullRemoves,
    Number,
    Positive,
    Text,
    TwoOrMore,
    group,
    setting,
)
from dawnsift.settings.sky import (
    BOX_SIDE,
    CELLS,
    REFINEMENT,
    CubeSeries,
    ManyCells,
    Physics,
    Redshifts,
)

AS_FIXED = "The range of this parameter, which inference.fixed explains."
STEPS = "The steps of the training."
BATCH = "The spectra in each step of the training."
PEAK_RATE = "The learning rate at its peak."


@group
class EnsemblePriors(Group):
    """The uniform ranges that the ensembles' parameters are drawn from."""

    log_f_star: tuple[LogFraction, LogFraction] = setting((-1.5, -1.1), AS_FIXED)
    log_f_esc: tuple[LogFraction, LogFraction] = setting((-1.7, -0.7), AS_FIXED)
    log_m_turn: tuple[Number, Number] = setting((8, 9.2), AS_FIXED)
    log_l_x: tuple[Number, Number] = setting((38, 42), AS_FIXED)
    e0_ev: tuple[Positive, Positive] = setting((200, 1500), AS_FIXED, "eV")


@group
class Ensemble(Group):
    """Simulations of many initial conditions, at each of many sets of parameters."""

    use: Literal["train", "test"] = setting(REQUIRED, "What the ensemble is for.")
    physics: Physics = setting(
        REQUIRED,
        "lightcone has the spin temperature, recombinations and redshift-space distortions. The "
        "others are REDUCED, with a saturated spin temperature: coeval has the distortions, "
        "gradient moves no cell, and real_space has no velocities. toy is not 21cmFAST.",
    )
    box_mpc: Positive = setting(REQUIRED, BOX_SIDE, "Mpc", "300")
    cells: ManyCells = setting(REQUIRED, CELLS, full_setting="200")
    refinement: Count = setting(REQUIRED, REFINEMENT)
    redshifts: Redshifts = setting(REQUIRED, "The redshifts whose spectra are kept.")
    sets: Count = setting(REQUIRED, "The sets of parameters.", full_setting="900")
    realisations: Count = setting(
        REQUIRED, "The initial conditions of each set.", full_setting="100"
    )
    chunks: Count = setting(
        REQUIRED,
        "The cubes that are cut from each coeval box, which is made so many times as deep.",
    )
    pairs: CountOrZero = setting(REQUIRED, "The fixed-and-paired couples of each set.")
    bins: Literal["box", "paper"] = setting(
        REQUIRED, "box gives 32 by 16 bins, from the box's longest wave to its Nyquist limit."
    )
    jobs: Count = setting(REQUIRED, "The jobs that share the simulations.")

    @property
    def simulations(self) -> int:
        """How many boxes or lightcones are simulated."""
        return self.sets * (self.realisations + 2 * self.pairs)

    def series(self, cosmology: Cosmology) -> CubeSeries:
        """What each of them is."""
        box = self.box_mpc, self.cells, self.refinement
        return CubeSeries(self.physics, *box, self.redshifts, cosmology, self.chunks)


def _demo_ensembles() -> dict[str, Ensemble]:
    training = Ensemble(
        use="train",
        physics="coeval",
        box_mpc=128,
        cells=32,
        refinement=2,
        redshifts=(6.5, 7.5, 9, 11),
        sets=24,
        realisations=2,
        chunks=8,
        pairs=0,
        bins="box",
        jobs=4,
    )
    test = replace(training, use="test", chunks=1)
    toy = replace(test, physics="toy", refinement=1, jobs=1)
    return {
        "training": training,
        "unseen": replace(test, redshifts=(7.5, 9, 11), sets=3, realisations=24, pairs=3),
        "toy": replace(toy, redshifts=(7, 8, 10), sets=4, realisations=60, pairs=5),
    }


@group
class SplineSettings(Group):
    """The fast network, which is the kind that dawnsift ships."""

    members: Count = setting(1, "The networks that are trained apart, and then averaged.")
    width: Count = setting(256, "The width of its layers.")
    rounds: Count = setting(2, "The rounds in which it corrects the spline.")
    steps: Count = setting(3000, STEPS)
    batch_size: Count = setting(128, BATCH)
    learning_rate: Positive = setting(0.002, PEAK_RATE)


@group
class ScoreSettings(Group):
    """The paper's diffusion model. null trains none."""

    channels: Annotated[int, Allowed(ge=4, multiple_of=4)] = setting(
        16, "The channels of the U-Net's first level.", full_setting="32"
    )
    levels: Annotated[int, Allowed(ge=1, le=4)] = setting(
        2, "The levels of the U-Net.", full_setting="4"
    )
    steps: Count = setting(1200, STEPS)
    batch_size: Count = setting(32, BATCH)
    learning_rate: Positive = setting(0.002, PEAK_RATE)
    draws: TwoOrMore = setting(8, "The draws that give one spectrum's mean.", full_setting="200")
    solver_steps: Count = setting(10, "The calls of the network for each draw.")


@group
class DenoiserSettings(Group):
    """The networks that remove sample variance: see docs/denoiser.md."""

    seed: CountOrZero = setting(
        1, "The seed of the ensembles, which are kept in the cache, and of the training."
    )
    priors: EnsemblePriors = EnsemblePriors()
    posterior: Text | None = setting(
        None,
        "A table of samples, or external for those of the inference without 21-cm data. They "
        "replace the priors of the parameters that they have.",
    )
    ensembles: Annotated[dict[Name, Ensemble], NullRemoves()] = setting(
        _demo_ensembles, "The simulations to train on and to test on. null removes one."
    )
    spectra: Text | None = setting(
        None, "A file of the paper's spectra, to train and to test on as well."
    )
    held_out: Count = setting(
        8, "So many of that file's parameter sets are kept for the test, the paper's mock first."
    )
    spline: SplineSettings = SplineSettings()
    score: ScoreSettings | None = ScoreSettings()
    compare: Annotated[tuple[Text, ...], Allowed(unique=True)] = setting(
        ("shipped",), "Models to test beside those trained here: shipped, published, or files."
    )
    test_rows: Count = setting(
        100, "At most so many spectra of each test set go through a diffusion model."
    )

    def used_for(self, use: str) -> dict[str, Ensemble]:
        """The ensembles whose `use` is train, or those whose `use` is test."""
        return {name: each for name, each in self.ensembles.items() if each.use == use}

"""The settings of the inference of astrophysical parameters."""

from typing import Annotated, Any, Literal

from dawnsift.core.cosmology import Cosmology
from dawnsift.settings.declare import (
    Allowed,
    Count,
    Group,
    Name,
    Positive,
    Text,
    TwoOrMore,
    group,
    setting,
)
from dawnsift.settings.gpr import SamplerSettings
from dawnsift.settings.sky import (
    BOX_SIDE,
    CELLS,
    REFINEMENT,
    Astrophysics,
    CubeSeries,
    ManyCells,
    Physics,
    Redshift,
    Redshifts,
)

WrittenPrior = tuple[Any, ...] | None  # `sampling.priors` reads it
A_PRIOR = "The prior of this parameter, or null to keep it fixed."


@group
class Likelihoods(Group):
    """Which measurements are fitted."""

    spectrum: bool = setting(True, "The 21-cm data.")
    luminosity_function: bool = setting(True, "The luminosity function of galaxies, from HST.")
    optical_depth: bool = setting(True, "The optical depth of the CMB.")
    dark_fraction: bool = setting(
        True, "The dark fraction of quasars' spectra, which bounds the neutral fraction at z = 5.9."
    )


@group
class FreeParameters(Group):
    """The priors of the parameters that are fitted."""

    log_f_star: WrittenPrior = setting(("uniform", -2, -0.5), A_PRIOR)
    alpha_star: WrittenPrior = setting(None, A_PRIOR)
    log_f_esc: WrittenPrior = setting(("uniform", -3, 0), A_PRIOR)
    alpha_esc: WrittenPrior = setting(None, A_PRIOR)
    log_m_turn: WrittenPrior = setting(("uniform", 8, 10), A_PRIOR)
    t_star: WrittenPrior = setting(None, A_PRIOR)
    log_l_x: WrittenPrior = setting(None, A_PRIOR)
    e0_ev: WrittenPrior = setting(None, A_PRIOR)


@group
class FixedParameters(Astrophysics):
    """The values of the parameters that are not fitted. All of them are the mock's truth."""

    log_l_x: Positive = setting(
        40.59,
        "log10 of the X-ray luminosity over the star-formation rate, in erg/s per solar mass a "
        "year. This and the next matter only to `physics: lightcone`.",
    )
    e0_ev: Positive = setting(1395, "The least energy of the X-rays that escape a galaxy.", "eV")


@group
class ForwardModelSettings(Group):
    """What every simulation is, the mock's too."""

    physics: Physics = setting("coeval", "As for a denoiser's ensemble.", full_setting="lightcone")
    box_mpc: Positive = setting(224, BOX_SIDE, "Mpc", "300")
    cells: ManyCells = setting(32, CELLS, full_setting="200")
    refinement: Count = setting(2, REFINEMENT)
    redshifts: Annotated[tuple[Redshift, ...], Allowed(min_length=2, ascending=True)] = setting(
        (5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8, 14),
        "The redshifts that are simulated. They span the data, and give the history.",
    )

    def series(self, cosmology: Cosmology) -> CubeSeries:
        """The cubes of one simulation."""
        return CubeSeries(
            self.physics, self.box_mpc, self.cells, self.refinement, self.redshifts, cosmology
        )


@group
class MockSettings(Group):
    """The mock observation with HERA."""

    redshifts: Redshifts = setting(
        (5.6, 6.1, 6.9, 7.9, 9.1, 10.4, 10.8),
        "The redshifts that are observed.",
        full_setting="these and also 16.8 and 22.7",
    )
    realisations: TwoOrMore = setting(
        48, "The mock is the mean of so many simulations.", full_setting="200"
    )
    jobs: Count = setting(2, "The jobs that share those simulations.")
    antennas: Annotated[
        tuple[Annotated[int, Allowed(ge=7, le=331)], ...], Allowed(min_length=1)
    ] = setting((140, 180), "The antennas of each season.")
    hours: Positive = setting(2256, "The time spent over all the seasons.", "h")


@group
class DesignSettings(Group):
    """The simulations that the forward model is interpolated between."""

    rounds: Annotated[tuple[Annotated[int, Allowed(ge=3)], ...], Allowed(min_length=1)] = setting(
        (32, 24, 24),
        "The simulations of each round. The first covers the prior, and the others follow the "
        "posterior.",
    )
    scatter: Annotated[int, Allowed(ge=4)] = setting(
        12,
        "So many simulations of one model, on other initial conditions, measure its errors and "
        "their correlation.",
    )
    jobs: Count = setting(2, "The jobs that share each of those batches.")


@group
class CoverageSettings(Group):
    """For `snakemake inference_coverage`."""

    mocks: Count = setting(200, "The mocks for each set of initial conditions.")
    initial_conditions: Count = setting(
        3, "The forward model's sets of initial conditions. Each has simulations of its own."
    )


@group
class InferenceSettings(Group):
    """From a 21-cm spectrum to the parameters of the first galaxies: see docs/inference.md."""

    data: Text = setting(
        "hera_mock", "hera_mock, gpr for this run's own spectrum, or your own table."
    )
    k_max_h_mpc: Positive = setting(
        0.5, "The highest k of the GPR spectrum's bins that are used.", "h/Mpc"
    )
    window: Text | None = setting(
        None,
        "A .npy matrix [datum, datum]. null gives the mock an approximate window, and other data none.",
    )
    mu_min: Annotated[float, Allowed(ge=0, lt=1)] = setting(0.97, "The cut in k_par / k.")
    denoiser: Text = setting(
        "shipped", "shipped, trained for this run's own, or the file of a spline network."
    )
    likelihoods: Likelihoods = Likelihoods()
    free: FreeParameters = FreeParameters()
    fixed: FixedParameters = FixedParameters(
        log_f_star=-1.23,
        alpha_star=0.5,
        log_f_esc=-1.36,
        alpha_esc=-0.5,
        log_m_turn=8.26,
        t_star=0.5,
    )
    model: ForwardModelSettings = ForwardModelSettings()
    mock: MockSettings = MockSettings()
    design: DesignSettings = DesignSettings()
    simulations_from: Name | None = setting(
        None, "The name of a finished run whose simulations are used, in place of new ones."
    )
    mode: Literal["interpolated", "direct"] = setting(
        "interpolated", "direct runs one simulation for each call of the likelihood."
    )
    sampler: SamplerSettings = SamplerSettings(live_points=300, effective_samples=2000)
    coverage: CoverageSettings = CoverageSettings()

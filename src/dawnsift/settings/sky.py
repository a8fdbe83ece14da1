"""The settings of the simulated sky, and of the boxes that 21cmFAST simulates."""

from typing import Annotated, Literal

from dawnsift.core.cosmology import Cosmology
from dawnsift.settings.declare import (
    Allowed,
    Count,
    CountOrZero,
    Fraction,
    Group,
    LogFraction,
    Number,
    Positive,
    Text,
    group,
    setting,
)

Cells = Annotated[int, Allowed(ge=8, le=2048, multiple_of=2)]
ManyCells = Annotated[int, Allowed(ge=16, le=2048, multiple_of=2)]
Redshift = Annotated[float, Allowed(ge=5, le=34)]
Redshifts = Annotated[tuple[Redshift, ...], Allowed(min_length=1, unique=True)]
Physics = Literal["lightcone", "coeval", "gradient", "real_space", "toy"]

# The meanings that several groups share.
BOX_SIDE = "The comoving side of the box."
CELLS = "The cells along one side of the box."
REFINEMENT = "The cells of the initial conditions along one cell."


@group
class SourceSettings(Group):
    """The point sources."""

    catalogue: Text = setting(
        "counts",
        "counts draws them from the source counts of Franzen et al. 2019, and gleam downloads GLEAM "
        "once. Or give your own file: see docs/own-data.md.",
        full_setting="gleam",
    )
    faintest_jy: Annotated[float, Allowed(ge=0.005, le=50)] = setting(
        0.05, "The faintest source that is drawn, at 154 MHz.", "Jy"
    )
    outer_count: CountOrZero | None = setting(
        200,
        "Beyond the beam's first null, only so many of the brightest are kept. null keeps all.",
        full_setting="all",
    )
    outer_attenuation: Annotated[float, Allowed(ge=0, le=1)] = setting(
        0.001, "The factor on the flux of those outer sources."
    )


@group
class DiffuseSettings(Group):
    """The Galaxy's emission. A random field adds the small scales to any map."""

    map: Text = setting(
        "uniform",
        "uniform is 390 K at 128 MHz, and gsm2016 downloads that model once. Or give your own copy.",
        full_setting="gsm2016",
    )


@group
class SkySettings(Group):
    """The simulated sky."""

    pixel_arcsec: Positive = setting(
        120, "The side of a pixel of the diffuse and the 21-cm skies.", "arcsec", "32"
    )
    signal: Text | None = setting(
        None, "Your own brightness cube, in FITS or .npy, in place of the lightcone."
    )
    sources: SourceSettings = SourceSettings()
    diffuse: DiffuseSettings = DiffuseSettings()


@group
class Astrophysics(Group):
    """The first galaxies, as in Park et al. 2019. The defaults are from Table 1 of Liu et al."""

    log_f_star: LogFraction = setting(
        -1.509, "log10 of the share of gas that is in stars, in haloes of 1e10 solar masses."
    )
    alpha_star: Number = setting(0.496, "The power-law index of that share in halo mass.")
    log_f_esc: LogFraction = setting(
        -1.046, "log10 of the share of ionising photons that escape from such haloes."
    )
    alpha_esc: Number = setting(0.043, "The power-law index of that share in halo mass.")
    log_m_turn: Annotated[float, Allowed(ge=5, le=12)] = setting(
        8.277, "log10 of the halo mass below which few stars form, in solar masses."
    )
    t_star: Fraction = setting(
        0.152,
        "The star-formation time. It has no effect while the spin temperature is saturated.",
        "Hubble times",
    )


@group
class Box:
    """A comoving box to simulate. It is a cube, unless it has `depth_cells`."""

    box_mpc: float
    cells: int
    refinement: int
    cosmology: Cosmology
    depth_cells: int | None = None


@group
class CubeSeries:
    """Cubes to simulate at each of several redshifts. `chunks` of them are cut from one box."""

    physics: Physics
    box_mpc: float
    cells: int
    refinement: int
    redshifts: tuple[float, ...]
    cosmology: Cosmology
    chunks: int = 1

    @property
    def box(self) -> Box:
        """The box that all the chunks of one redshift are cut from."""
        return Box(
            self.box_mpc, self.cells, self.refinement, self.cosmology, self.cells * self.chunks
        )


@group
class LightconeSettings(Group):
    """The 21-cm signal: 21cmFAST, with a saturated spin temperature and no recombinations."""

    box_mpc: Positive = setting(700, f"{BOX_SIDE} It must span cube.field_deg.", "Mpc", "1223")
    cells: Cells = setting(192, CELLS, full_setting="512")
    depth_cells: Cells | None = setting(
        72, "The cells along the line of sight, which must span the band. null gives a cube."
    )
    refinement: Count = setting(2, REFINEMENT, full_setting="3")
    astrophysics: Astrophysics = Astrophysics()

    def box(self, cosmology: Cosmology) -> Box:
        """The box that 21cmFAST simulates."""
        return Box(self.box_mpc, self.cells, self.refinement, cosmology, self.depth_cells)

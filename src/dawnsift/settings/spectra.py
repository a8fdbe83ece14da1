"""The settings of the uv cells that are analysed, and of their power spectrum."""

from typing import Annotated, Literal

import numpy as np

from dawnsift.core.units import Array
from dawnsift.settings.declare import (
    Allowed,
    Ascending,
    Group,
    NotNegative,
    Positive,
    TwoOrMore,
    group,
    setting,
)

# What suits SKA-Low and LOFAR. Simulations have these, and so do gridded data that reach them.
STANDARD_SHORTEST, STANDARD_LONGEST, STANDARD_BIN_WIDTH = 50, 250, 25
STANDARD_K_EDGES = (0.07, 0.1, 0.14, 0.19, 0.26, 0.36, 0.5, 0.7, 1)


@group
class CellSelection:
    """Which uv cells a cube holds. `CubeSettings` explains the fields."""

    field_deg: float
    edge_deg: float | None
    min_baseline: float
    max_baseline: float
    min_sampling: float


@group
class CubeSettings(Group):
    """The gridded visibilities that are fitted."""

    field_deg: Positive = setting(4, "The side of the central square that is transformed.", "deg")
    edge_deg: NotNegative | None = setting(
        None,
        "The width of a cosine taper on that square's edge. null gives 0.2 if the images hold "
        "baselines far beyond max_baseline, which a sharp edge would leak into the spectrum, and "
        "otherwise 0.",
        "deg",
    )
    min_baseline: Positive | None = setting(
        None,
        "The shortest baseline. For this and the next two, null gives 50 to 250 in bins of 25. "
        "Single baselines, and cubes that do not reach that range, get their own range, in bins "
        "about as wide as their shortest baseline.",
        "wavelengths",
    )
    max_baseline: Positive | None = setting(None, "The longest baseline.", "wavelengths")
    bin_width: Positive | None = setting(
        None, "The width of the bins whose cells share a covariance.", "wavelengths"
    )
    min_sampling: Annotated[float, Allowed(ge=0, lt=1)] = setting(
        0.3, "A cell is dropped where the PSF's transform is below this share of its local level."
    )

    @property
    def shortest(self) -> float:
        """`min_baseline`, or else the standard one."""
        return self.min_baseline or STANDARD_SHORTEST

    @property
    def longest(self) -> float:
        """`max_baseline`, or else the standard one."""
        return self.max_baseline or STANDARD_LONGEST

    @property
    def width(self) -> float:
        """`bin_width`, or else the standard one."""
        return self.bin_width or STANDARD_BIN_WIDTH

    @property
    def baseline_edges(self) -> Array:
        """The edges of the baseline bins, in wavelengths."""
        bins = np.ceil((self.longest - self.shortest) / self.width - 1e-9)
        return np.asarray(self.shortest + self.width * np.arange(bins + 1))

    @property
    def cells(self) -> CellSelection:
        """All that a cube itself depends on, which leaves out the bins."""
        baselines = self.shortest, self.longest
        return CellSelection(self.field_deg, self.edge_deg, *baselines, self.min_sampling)


@group
class SpectrumSettings(Group):
    """The power spectrum."""

    taper: Literal["hann", "blackmanharris", "none"] = setting("hann", "The taper along frequency.")
    k_edges_h_mpc: Ascending | None = setting(
        None,
        f"The edges of the spherical bins. null gives {list(STANDARD_K_EDGES)}, which for single "
        "baselines is continued over all of their delays.",
        "h/Mpc",
    )
    draws: tuple[TwoOrMore, TwoOrMore, TwoOrMore] = setting(
        (200, 5, 50),
        "The points drawn from the posterior, the signal cubes drawn for each point, and the draws "
        "of sample variance for each cube.",
    )

    @property
    def k_edges(self) -> Array:
        """`k_edges_h_mpc`, or else the standard edges."""
        return np.array(self.k_edges_h_mpc or STANDARD_K_EDGES, float)

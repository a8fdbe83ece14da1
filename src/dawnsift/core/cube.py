"""Gridded visibilities: what the power spectra and the Gaussian processes are made from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.cosmology import PLANCK_2018, Cosmology, Geometry, redshift
from dawnsift.core.image import Grid
from dawnsift.core.units import Array

MUCH_DROPPED = 0.1  # a run says so if it drops more than this share of the data


@dataclass(frozen=True)
class Nights:
    """Separate observations of one field, on the channels and cells of their cube.

    A night holds some of the channels in some of the cells. Elsewhere its value is zero, and its
    noise variance is infinite.
    """

    data: Array  # [night, channel, cell] in kelvin
    noise_variance: Array  # the same shape; of the real or the imaginary part, in K^2
    names: tuple[str, ...]  # of each night's file


@dataclass(frozen=True)
class Dropped:
    """A part of the user's data that a cube leaves out, and the reason."""

    night: str  # the name of its file
    reason: str
    share: float  # of the cube's data in the band and the range of baselines
    which: str = ""  # the channels or cells, in words


def warning_about(dropped: Sequence[Dropped]) -> str | None:
    """A warning of how much data were dropped and why, or None if at most `MUCH_DROPPED` were."""
    shares: Counter[str] = Counter()
    for each in dropped:
        shares[each.reason] += each.share  # type: ignore[assignment]
    if shares.total() <= MUCH_DROPPED:
        return None
    reasons = "; ".join(f"{share:.1%} {reason}" for reason, share in shares.most_common())
    return f"{shares.total():.0%} of the data were dropped: {reasons}."


@dataclass(frozen=True)
class VisibilityCube:
    """Visibilities in kelvin and their noise, over one Hermitian half of the uv plane.

    Flagged channels and empty cells are absent, so `freq_hz` ascends but may have gaps. If there
    are several `nights`, the fits use those, and `data` is their inverse-variance mean.

    A cell is either a point of the uv grid of an image or, if the cube is not `gridded`, one
    baseline in one block of time. Then `field` squared is the integral of the squared beam.

    Attributes
    ----------
    data : complex array [channel, cell]
        In K.
    noise_variance : array [channel, cell]
        Of the real or the imaginary part alone, in K^2.
    freq_hz : array [channel]
    u, v : array [cell]
        In wavelengths.
    field : float
        The side of the image that was transformed, in radians.
    beam_mean_square : float
        The mean <A^2> over that image, where A is the primary beam times any `window`.
    beam_correlation : float
        The number of cells that hold one independent sample of the sky: <A^4> / <A^2>^2 for an
        image.
    centre : (float, float)
        The right ascension and declination of the phase centre, in radians.
    window : array [y, x] or None
        The taper that the image was multiplied by, if any.
    sidereal : array [cell] or None
        For single baselines, the sidereal angle at the middle of each block of time, in radians.
    noise_error : float
        The fractional uncertainty of `noise_variance`.
    nights : Nights or None
        The separate nights, if there are several.
    dropped : tuple of Dropped
        What was left out of the user's data.
    cosmology : Cosmology
        Used to turn baselines and delays into wavenumbers.
    """

    data: Array
    noise_variance: Array  # [channel, cell], of the real or the imaginary part, in K^2
    freq_hz: Array
    u: Array  # wavelengths
    v: Array
    field: float  # side of the transformed image, in radians
    beam_mean_square: float = 1.0  # of the primary beam over that image
    beam_correlation: float = 1.0  # <A^4> / <A^2>^2: how many cells are worth one
    centre: Direction = (0.0, 0.0)  # of that image
    window: Array | None = None  # [y, x]: any taper on that image, which counts as part of the beam
    sidereal: Array | None = None  # [cell]: for single baselines, the block's time as an angle
    noise_error: float = 0.0  # the fractional error of `noise_variance`
    nights: Nights | None = None
    dropped: tuple[Dropped, ...] = ()
    cosmology: Cosmology = PLANCK_2018  # which turns its baselines and delays into k

    @property
    def gridded(self) -> bool:
        """Whether the cells are those of an image's transform, and not single baselines."""
        return self.sidereal is None

    @property
    def night_data(self) -> Array:
        """The visibilities [night, channel, cell] in kelvin, of one night or of several."""
        return self.nights.data if self.nights else self.data[None]

    @property
    def night_variance(self) -> Array:
        """The noise variance [night, channel, cell] in K^2. It is infinite for a flagged value."""
        return self.nights.noise_variance if self.nights else self.noise_variance[None]

    @property
    def baseline(self) -> Array:
        """Length of each cell's baseline, in wavelengths."""
        return np.hypot(self.u, self.v)

    @property
    def channel_hz(self) -> float:
        """The width of a channel, taken to be the smallest step in `freq_hz`."""
        return float(np.diff(self.freq_hz).min())

    @property
    def redshift(self) -> float:
        """The redshift of the 21-cm line at the middle of the band."""
        return float(redshift(self.freq_hz[[0, -1]].mean()))

    @property
    def geometry(self) -> Geometry:
        """The comoving lengths of a radian and of a hertz, at the middle of the band."""
        return self.cosmology.geometry(self.freq_hz)

    @property
    def image_grid(self) -> Grid:
        """An image grid over the cube's field, with at least four pixels to a fringe in l and m."""
        size = 4 * (1 + round(np.abs([self.u, self.v]).max() * self.field))
        return Grid(size, self.field / size, self.centre)


@dataclass(frozen=True)
class WeightedCube:
    """One night's visibilities as they come in, with weights but no noise estimate yet.

    Flagged values and empty cells are still present. The weights are inverse variances, apart from
    a factor that is a smooth function of frequency and baseline length.

    Attributes
    ----------
    data : complex array [channel, cell]
        In K.
    weight : array [channel, cell]
        Zero where nothing was measured.
    freq_hz, u, v, field, centre, window, sidereal, dropped
        As in `VisibilityCube`.
    """

    data: Array
    weight: Array  # [channel, cell]; zero where nothing was measured
    freq_hz: Array
    u: Array
    v: Array
    field: float
    centre: Direction
    window: Array | None = None  # [y, x]: what the image was multiplied by before its transform
    sidereal: Array | None = None  # as a `VisibilityCube` has it
    dropped: tuple[Dropped, ...] = ()

    @property
    def baseline(self) -> Array:
        """The length [cell] of each cell's baseline, in wavelengths."""
        return np.hypot(self.u, self.v)

    @property
    def relative_variance(self) -> Array:
        """One over the weights [channel, cell]. It is infinite where nothing was measured."""
        return np.divide(1, self.weight, np.full(self.data.shape, np.inf), where=self.weight > 0)

    def part(self, channels: Array, cells: Array) -> Self:
        """The cube with only these channels and cells, each given as indices or as a mask."""
        chosen = np.ix_(channels, cells)
        return replace(
            self,
            data=self.data[chosen],
            weight=self.weight[chosen],
            freq_hz=self.freq_hz[channels],
            u=self.u[cells],
            v=self.v[cells],
            sidereal=None if self.sidereal is None else self.sidereal[cells],
        )

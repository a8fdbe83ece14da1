"""A list of point and Gaussian sources."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from dawnsift.core.units import Array


@dataclass(frozen=True)
class Catalogue:
    """Point and Gaussian sources, with their integrated Stokes I flux densities.

    With x = frequency / `reference_hz`, the flux of a `logarithmic` row is
    `flux_jy` x^(t0 + t1 log10 x + ...). That of any other row is
    `flux_jy` + t0 (x - 1) + t1 (x - 1)^2 + ...

    Attributes
    ----------
    ra, dec : array [source]
        In radians.
    flux_jy, reference_hz : array [source]
    terms : array [source, term]
        The coefficients t0, t1, ... They have no unit in a logarithmic row, and are in Jy
        otherwise.
    logarithmic : bool array [source]
    shape : array [source, 3]
        Major FWHM, minor FWHM and position angle, in radians. All are zero for a point source.
    """

    ra: Array
    dec: Array
    flux_jy: Array
    reference_hz: Array
    terms: Array  # [source, term]
    logarithmic: Array
    shape: Array  # [source, 3], as in `dawnsift.core.ellipse`; zero for a point

    @classmethod
    def power_laws(
        cls,
        ra: Array,
        dec: Array,
        flux_jy: Array,
        reference_hz: Array | float,
        index: Array,
        shape: Array | None = None,
    ) -> Self:
        """Make a catalogue of sources whose flux is proportional to frequency^`index`.

        Parameters
        ----------
        ra, dec : array [source]
            In radians.
        flux_jy : array [source]
            At the frequency `reference_hz`.
        reference_hz : array [source] or float
        index : array [source]
        shape : array [source, 3], optional
            Major FWHM, minor FWHM and position angle, in radians. By default the sources are
            points.
        """
        count = len(ra)
        return cls(
            ra,
            dec,
            flux_jy,
            np.full(count, reference_hz, dtype=float),
            index[:, None],
            np.ones(count, dtype=bool),
            np.zeros((count, 3)) if shape is None else shape,
        )

    def __len__(self) -> int:
        return len(self.ra)

    def __getitem__(self, rows: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def flux_at(self, freq_hz: Array) -> Array:
        """The flux density [channel, source] in Jy, at the frequencies `freq_hz` [channel]."""
        x = freq_hz[:, None] / self.reference_hz
        argument = np.where(self.logarithmic, np.log10(x), x - 1)
        series = argument * np.polynomial.polynomial.polyval(argument, self.terms.T, tensor=False)
        power_law = self.flux_jy * 10 ** np.where(self.logarithmic, series, 0)
        return np.where(self.logarithmic, power_law, self.flux_jy + series)

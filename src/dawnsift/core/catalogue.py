"""A list of point and Gaussian sources."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from dawnsift.core.units import Array


@dataclass(frozen=True)
class Catalogue:
    """Sources with integrated Stokes I flux. Angles are in radians.

    With x = frequency / `reference_hz`, the flux of a `logarithmic` row is
    `flux_jy` x^(t0 + t1 log10 x + ...), and of any other, `flux_jy` + t0 (x - 1) + t1 (x - 1)^2 ...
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
        """Sources with one spectral index each; points unless `shape` is given."""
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
        """Flux in Jy, as [channel, source]."""
        x = freq_hz[:, None] / self.reference_hz
        argument = np.where(self.logarithmic, np.log10(x), x - 1)
        series = argument * np.polynomial.polynomial.polyval(argument, self.terms.T, tensor=False)
        power_law = self.flux_jy * 10 ** np.where(self.logarithmic, series, 0)
        return np.where(self.logarithmic, power_law, self.flux_jy + series)

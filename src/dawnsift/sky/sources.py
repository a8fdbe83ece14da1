"""Point sources: drawn from published counts, and split into the inner and outer sky."""

from dataclasses import replace

import numpy as np

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import to_lmn
from dawnsift.core.observation import Observation
from dawnsift.core.units import Array
from dawnsift.settings.sky import SourceSettings
from dawnsift.telescope.beam import mean_beam

# Franzen et al. 2019: log10(S^2.5 dN/dS) in powers of log10 S, with S in Jy, per steradian.
COUNT_TERMS = (3.52, 0.307, -0.388, -0.0404, 0.0351, 0.006)
COUNT_HZ = 154e6
BRIGHTEST_JY = 75.0
INDEX_MEAN, INDEX_SCATTER = -0.8, 0.2


def _cumulative_counts(faintest_jy: float) -> tuple[Array, Array]:
    """Edges in log10 S, and the sources per steradian between the faintest and each edge."""
    edges = np.linspace(np.log10(faintest_jy), np.log10(BRIGHTEST_JY), 4001)
    middle = (edges[1:] + edges[:-1]) / 2
    per_dex = np.log(10) * 10 ** (
        np.polynomial.polynomial.polyval(middle, COUNT_TERMS) - 1.5 * middle
    )
    return edges, np.r_[0, np.cumsum(per_dex * np.diff(edges))]


def draw_sources(faintest_jy: float, rng: np.random.Generator) -> Catalogue:
    """Draw unclustered point sources over the whole sphere, for use in place of a survey.

    They follow the counts of Franzen et al. 2019, from `faintest_jy` to 75 Jy at 154 MHz.
    """
    edges, counts = _cumulative_counts(faintest_jy)
    total = rng.poisson(4 * np.pi * counts[-1])
    return Catalogue.power_laws(
        rng.uniform(0, 2 * np.pi, total),
        np.arcsin(rng.uniform(-1, 1, total)),
        10 ** np.interp(rng.uniform(0, counts[-1], total), counts, edges),
        COUNT_HZ,
        rng.normal(INDEX_MEAN, INDEX_SCATTER, total),
    )


def split_sky(
    catalogue: Catalogue, observation: Observation, inner_radius: float, settings: SourceSettings
) -> Catalogue:
    """Select the sources to simulate: all those of the inner sky, and then the outer ones.

    Outer sources lie beyond `inner_radius`, in radians. Those that rise are ranked by their flux
    through the beam, and the brightest `outer_count` are kept. Their fluxes are multiplied by the
    `outer_attenuation` setting.
    """
    lmn = to_lmn(catalogue.ra, catalogue.dec, observation.centre)
    inner = lmn[:, 2] >= np.cos(inner_radius)
    middle = observation.at_band_centre()
    apparent = np.abs(catalogue.flux_at(middle.freq_hz) * mean_beam(middle, lmn))[0]
    outer = np.flatnonzero(~inner & (apparent > 0))
    outer = outer[np.argsort(-apparent[outer], kind="stable")][: settings.outer_count]
    factor = np.where(inner, 1, settings.outer_attenuation)
    terms = catalogue.terms * np.where(catalogue.logarithmic, 1, factor)[:, None]
    dimmed = replace(catalogue, flux_jy=catalogue.flux_jy * factor, terms=terms)
    return dimmed[np.r_[np.flatnonzero(inner), outer]]

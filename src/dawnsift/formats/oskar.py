"""OSKAR's input files: the telescope folder, the sky model and the settings."""

from pathlib import Path

import numpy as np

from dawnsift.core.array import Telescope
from dawnsift.core.catalogue import Catalogue
from dawnsift.core.units import ARCSEC

# The text of a settings file: for each section, the value of each key.
type Sections = dict[str, dict[str, object]]


def write_telescope(folder: Path, telescope: Telescope) -> None:
    """Write an OSKAR telescope folder, with one antenna layout that all the stations share."""
    (folder / "station000").mkdir(parents=True)
    np.savetxt(folder / "position.txt", np.degrees([[telescope.longitude, telescope.latitude]]))
    np.savetxt(folder / "layout.txt", telescope.stations)
    np.savetxt(folder / "station000" / "layout.txt", telescope.antennas)


def write_sky(path: Path, catalogue: Catalogue, freq_hz: float) -> None:
    """Write an OSKAR sky model with the sources' fluxes at one frequency.

    No spectral index is written, so the catalogue may have any form of spectrum.
    """
    rows = np.zeros((len(catalogue), 12))
    rows[:, 0], rows[:, 1] = np.degrees(catalogue.ra), np.degrees(catalogue.dec)
    rows[:, 2], rows[:, 6] = catalogue.flux_at(np.array([freq_hz]))[0], freq_hz
    rows[:, 9:] = catalogue.shape / [ARCSEC, ARCSEC, np.pi / 180]
    np.savetxt(path, rows, fmt="%.17g")


def write_settings(path: Path, application: str, sections: Sections) -> None:
    """Write the settings file of an OSKAR `application`, such as `oskar_sim_interferometer`."""
    lines = ["[General]", f"app={application}"]
    for section, settings in sections.items():
        lines.append(f"[{section}]")
        for key, value in settings.items():
            lines.append(f"{key}={str(value).lower() if isinstance(value, bool) else value}")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")

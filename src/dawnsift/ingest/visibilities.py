"""From the working copies of a user's visibilities to a cube, by imaging them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dawnsift.core.cube import VisibilityCube
from dawnsift.core.image import ImageCube
from dawnsift.core.spans import spans
from dawnsift.imaging.imager import GriddingImager
from dawnsift.ingest import STOKES_V, TIME_DIFFERENCES, noise
from dawnsift.ingest.cubes import cube_noise, finished
from dawnsift.ingest.dropped import flagged_visibilities
from dawnsift.ingest.selection import measured
from dawnsift.ingest.stored import Stored
from dawnsift.settings.data import Night
from dawnsift.settings.imaging import ImageSettings
from dawnsift.settings.spectra import CellSelection
from dawnsift.spectra.gridding import Cells, a_few

PIXELS_AT_ONCE = 2**25


def from_visibilities(
    paths: Sequence[str],
    data: Night,
    image: ImageSettings,
    settings: CellSelection,
    model: tuple[ImageCube, int] | None = None,
) -> VisibilityCube:
    """Image one night's visibilities, and transform the images into a cube in K.

    Parameters
    ----------
    paths : sequence of str
        The night's working copies, in the format of `formats.stokes_hdf5`.
    data : Night
    image : ImageSettings
    settings : CellSelection
    model : (ImageCube, int), optional
        A CLEAN model to subtract first, and the number of terms of its polynomial in frequency.
    """
    name, parts, cells = data.name, [], None
    freq = Stored(paths, name).freq_hz
    for some in spans(len(freq), max(1, PIXELS_AT_ONCE // image.size**2)):
        imager = GriddingImager(Stored(paths, name, some), image)
        psf, dirty = imager.psf(), imager.residual(*model) if model else imager.dirty()
        cells = cells or Cells(imager.grid, settings, a_few(psf.data))
        total = np.asarray(dirty.weight)[:, None]
        sampling, taper = cells.transform(psf.data), image.taper(cells.u, cells.v)
        to_kelvin = cells.to_kelvin(sampling, freq[some])
        with np.errstate(divide="ignore", invalid="ignore"):  # in cells that `measured` drops
            variance = cells.pairs(psf) / 2 / total * taper * np.abs(to_kelvin) ** 2
            weight = sampling.real * total / taper
        parts.append((cells.transform(dirty.data) * to_kelvin, weight, variance))
    values, weight, variance = map(np.concatenate, zip(*parts, strict=True))
    assert cells
    whole = replace(cells.weighted(values, weight, freq), dropped=flagged_visibilities(paths, name))
    cube = measured(whole, data, settings, name)
    if data.noise not in (STOKES_V, TIME_DIFFERENCES):
        return finished(cube, cube_noise(cube, data), data)
    # The weights are inverse variances, so the noise follows from the PSF. It is smoothed all the
    # same, so that cells count alike in the spectrum by every way in.
    expected = noise.matched(cube, replace(whole, data=variance), name).real
    return finished(cube, noise.smoothed(cube, expected, name), data)

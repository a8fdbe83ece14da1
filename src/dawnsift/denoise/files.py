"""Denoising what is in a file."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.denoise.estimate import denoise_grid
from dawnsift.denoise.models import load_denoiser
from dawnsift.errors import InputError
from dawnsift.formats.records import write_arrays
from dawnsift.formats.spectrum_npz import read_npz, require
from dawnsift.spectra.cylindrical import CylindricalGrid, grid_in


def _spectra_in(source: Path, box_mpc: float | None) -> tuple[CylindricalGrid, dict[str, Array]]:
    """The grid, the spectra as `realisation`, and the redshifts if the file gives them."""
    arrays = read_npz(source) if source.suffix.lower() == ".npz" else None
    if arrays is not None and "brightness_temp" not in arrays:
        require(arrays, ["delta2"], source)
        return grid_in(
            ({} if box_mpc is None else {"box_mpc": np.array(box_mpc)}) | arrays, source
        ), {"realisation": arrays["delta2"]}
    from dawnsift.formats.boxes import read_boxes

    boxes = read_boxes(source, box_mpc)
    grid = CylindricalGrid.logarithmic(boxes.box_mpc, len(boxes.cubes[0]))
    spectra = np.array([grid.spectrum(cube) for cube in boxes.cubes])
    if boxes.redshift is not None:
        return grid, {"realisation": spectra, "redshift": boxes.redshift}
    return grid, {"realisation": spectra[0] if len(spectra) == 1 else spectra}


def denoise_file(
    source: Path, target: Path, model: str = "shipped", box_mpc: float | None = None
) -> None:
    """Denoise the spectra or the simulated cubes in a file, and write the result as `.npz`.

    Parameters
    ----------
    source : Path
        An `.npz` of spectra with their bins, a NumPy cube in mK, or a 21cmFAST file.
    target : Path
        The file to write. It holds the mean `delta2`, its error `sigma` and the input spectrum
        `realisation`, each [..., k_perp, k_par] in mK^2, with the bins and their `modes`.
    model : str, optional
        The denoiser, as for `denoise`.
    box_mpc : float, optional
        The comoving side of the cube, if the file does not give it.
    """
    if target.is_dir() or (target.exists() and source.exists() and target.samefile(source)):
        raise InputError(f"{target} is a folder, or the input. Name another file for the output.")
    denoiser = load_denoiser(model)
    try:
        grid, arrays = _spectra_in(source, box_mpc)
        made = denoise_grid(arrays["realisation"], grid, denoiser)
    except InputError as error:
        raise InputError(
            str(error) if str(source) in str(error) else f"{source}: {error}"
        ) from None
    results = {"delta2": made.delta2, "sigma": made.sigma, "modes": grid.modes}
    write_arrays(target, "spectra", results | asdict(grid) | arrays)

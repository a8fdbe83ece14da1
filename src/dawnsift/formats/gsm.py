"""The components of GSM2016 (Zheng et al. 2017): pygdsm's HDF5 file, or a NumPy archive."""

import zipfile
from pathlib import Path

import h5py
import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError

COMPONENTS = ("Synchrotron", "CMB", "HI", "Dust1", "Dust2", "Free-Free")


def read_gsm(path: str | Path) -> tuple[Array, Array]:
    """Read the component maps of GSM2016, and their spectra.

    Returns
    -------
    maps : array [component, pixel]
        The finest maps in the file, on nested HEALPix pixels in Galactic coordinates.
    spectra : array [2 + component, frequency]
        The rows are the frequency in GHz, the scale in MJy/sr, and each component's weight.
    """
    fine = [f"highres_{name}_map" for name in COMPONENTS]
    try:
        archive = str(path).lower().endswith(".npz")
        with np.load(path) if archive else h5py.File(path, "r", locking=False) as file:
            maps = (
                [file[name][...] for name in fine] if fine[0] in file else file["lowres_maps"][...]
            )
            maps, spectra = np.asarray(maps), np.asarray(file["spectra"][...], float)
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is cut short, or is not GSM2016's components: {error}") from None
    nside = np.sqrt(maps.shape[-1] / 12)
    if len(maps) + 2 != len(spectra) or np.log2(nside) % 1:
        raise InputError(f"{path}: maps of shape {maps.shape} are not GSM2016's components.")
    return maps, spectra

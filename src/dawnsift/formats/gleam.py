"""The GLEAM extragalactic catalogue (Hurley-Walker et al. 2017) as VizieR VIII/100 stores it."""

import gzip
import zlib
from pathlib import Path

import numpy as np

from dawnsift.core.units import Array
from dawnsift.errors import InputError

RECORDS = 307_455
COLUMNS = {
    "raj2000": slice(65, 75),
    "dej2000": slice(87, 97),
    "alpha": slice(3104, 3113),
    "fintfit200": slice(3135, 3145),
}
LAST_SURE_BYTE = 3103  # the fitted spectrum, which follows, may be blank


def read_gleam_columns(path: str | Path, records: int | None = None) -> dict[str, Array]:
    """Read the positions and fitted spectra from GLEAM's `gleamegc.dat`, gzipped or not.

    Returns
    -------
    dict of arrays [source]
        `raj2000` and `dej2000` in degrees, the spectral index `alpha`, and `fintfit200`, the fitted
        flux density at 200 MHz in Jy. A blank is NaN.

    Raises
    ------
    InputError
        If the file is damaged, or if `records` is given and is not its number of rows.
    """
    rows = []
    try:
        with (gzip.open if str(path).endswith(".gz") else open)(path, "rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                if not line.startswith(b"GLEAM") or len(line) < LAST_SURE_BYTE:
                    raise ValueError(f"line {number} is not a whole GLEAM record")
                fields = (line[span].strip() for span in COLUMNS.values())
                rows.append([float(text) if text.strip(b"-") else np.nan for text in fields])
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path} is damaged or cut short: {error}. Download it again.") from None
    if records is not None and len(rows) != records:
        raise InputError(f"{path} has {len(rows)} of GLEAM's {records} records. Download it again.")
    return dict(zip(COLUMNS, np.reshape(rows, (-1, len(COLUMNS))).T, strict=True))

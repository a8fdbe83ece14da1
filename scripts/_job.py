"""What every job starts with: the library on its path, and its output in its log.

A script imports this before anything of dawnsift's. Snakemake puts the object `snakemake` in the
script's globals.
"""

import logging
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import __main__

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))

if TYPE_CHECKING:
    from dawnsift.gpr.model import Model
    from dawnsift.imaging.dataset import Dataset

job: Any = __main__.snakemake


def _start_log() -> None:
    """Send all output to the log, even that of C libraries. Progress goes to the terminal too."""
    terminal = logging.StreamHandler(os.fdopen(os.dup(2), "w"))
    label = " ".join([job.rule, *job.wildcards])
    terminal.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults={"job": label}))
    with open(job.log[0], "w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("dawnsift").setLevel(logging.INFO)
    logging.getLogger("dawnsift.progress").addHandler(terminal)


def dataset() -> "Dataset":
    """The sum of the job's `added` Measurement Sets, less its `subtracted` ones."""
    from dawnsift.imaging.dataset import Dataset

    def by_component(paths: list[str]) -> list[list[str]]:
        folders = dict.fromkeys(Path(path).parent for path in paths)
        return [[path for path in paths if Path(path).parent == folder] for folder in folders]

    return Dataset(by_component(job.input.added), by_component(job.input.subtracted))


def model(components: dict[str, Any]) -> "Model":
    """A model on the job's `cube`, with its `decoder` if it has one."""
    from dawnsift.formats.cube_hdf5 import read_cube
    from dawnsift.gpr.data import BinnedData
    from dawnsift.gpr.model import Model
    from dawnsift.gpr.vae import Decoder
    from dawnsift.spectra.power import baseline_edges

    data = BinnedData.of(read_cube(job.input.cube), baseline_edges(job.params.cube))
    decoders = [Decoder.read(path) for path in job.input.get("decoder") or []]
    return Model(components, data, *decoders)


_start_log()

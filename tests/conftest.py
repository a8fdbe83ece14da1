import os
from pathlib import Path

# Tests run side by side, so each keeps to one thread.
for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")
# Hundreds of jobs import the library, and each would otherwise parse it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Each run would otherwise compile the same functions again, into a cache of its own.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / "cache" / "numba"))
# Open MPI refuses root, and more ranks than free cores, unless it is told.
os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_btl="self,vader",
)

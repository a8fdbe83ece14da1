"""Writing a file or folder so that it appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_beside(path: str | Path) -> Iterator[Path]:
    """Yield a temporary folder on the same file system as `path`, and remove it afterwards."""
    parent = Path(path).absolute().parent
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent, prefix=".partial-") as folder:
        yield Path(folder)


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the block raises no error."""
    with scratch_beside(path) as folder:
        yield folder / Path(path).name
        (folder / Path(path).name).replace(path)

"""Gridding, deconvolution and source finding."""

CHUNK_VALUES = 2**23  # visibilities that are read at once


def rows_at_once(size: int, channels: float) -> int:
    """Enough to outweigh the transforms of an image so wide, as far as memory allows.

    Each call of the gridder repeats those, so with fewer rows time grows as rows times pixels.
    """
    return int(min(4 * size**2, 6 * CHUNK_VALUES // (channels + 16)))

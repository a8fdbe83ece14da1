"""Gridding, deconvolution and source finding."""

CHUNK_VALUES = 2**23  # visibilities that are read at once


def rows_at_once(size: int, channels: float) -> int:
    """The number of visibility rows to grid in one call, for an image `size` pixels wide.

    Each call of the gridder repeats the image's Fourier transforms. So a call takes enough rows to
    outweigh that cost, as far as memory allows.
    """
    return int(min(4 * size**2, 6 * CHUNK_VALUES // (channels + 16)))

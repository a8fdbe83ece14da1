"""Images of the sky."""

import math

import numpy as np
from matplotlib.figure import Figure

from dawnsift.image import ImageCube


def sky_images(images: dict[str, ImageCube]) -> Figure:
    """The first channel of each image, under its title."""
    rows = math.ceil(len(images) / 3)
    figure = Figure((11, 3.1 * rows), layout="constrained")
    for number, (title, image) in enumerate(images.items(), 1):
        axes, pixels = figure.add_subplot(rows, 3, number), 1e3 * image.data[0]
        low, high = np.degrees(
            image.grid.offsets[[0, -1]] + image.grid.pixel * np.array([-0.5, 0.5])
        )
        darkest, brightest = np.percentile(pixels, [0.2, 99.8])
        shown = axes.imshow(
            pixels, origin="lower", extent=(-low, -high, low, high), vmin=darkest, vmax=brightest
        )
        axes.set(title=title, xlabel="east [deg]", ylabel="north [deg]")
        figure.colorbar(shown, label="mJy/beam")
    return figure

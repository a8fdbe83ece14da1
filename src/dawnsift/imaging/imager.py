"""Dirty images and point-spread functions, weighted as WSClean weights them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dawnsift.image import Grid, ImageCube
from dawnsift.imaging import gridder
from dawnsift.imaging.dataset import Chunk, Visibilities
from dawnsift.units import ARCSEC, FWHM_PER_SIGMA, LIGHT_SPEED, Array


@dataclass(frozen=True)
class ImageSettings:
    """The shape and weighting of an image, whichever program makes it."""

    size: int
    pixel_arcsec: float
    weighting: str = "natural"
    taper_arcsec: float = 0.0  # FWHM of the Gaussian that the weights are tapered to
    taper_edge: float = 0.0  # width in wavelengths of the uv grid's border, which is cut off
    padding: int = 1  # the weights are on the uv grid of an image this many times as wide
    accuracy: float = 1e-5
    w_layers: int | None = None  # makes WSClean use w-stacking in place of its w-gridder

    def taper(self, u: Array, v: Array) -> Array:
        """The factor on the weight of a visibility at u and v, in wavelengths."""
        sigma = self.taper_arcsec * ARCSEC / FWHM_PER_SIGMA
        factor: Array = np.exp(-2 * (np.pi * sigma) ** 2 * (u**2 + v**2))
        if self.taper_edge:
            to_edge = 0.5 / (self.pixel_arcsec * ARCSEC) - np.maximum(np.abs(u), np.abs(v))
            factor *= to_edge >= self.taper_edge
        return factor


def split_evenly(channels: int, groups: int) -> list[slice]:
    """Runs of neighbouring channels, split as WSClean's `-channels-out` splits them."""
    return [slice(g * channels // groups, (g + 1) * channels // groups) for g in range(groups)]


class Imager:
    """Images a data set in groups of channels, by default one channel each."""

    def __init__(
        self, dataset: Visibilities, settings: ImageSettings, groups: list[slice] | None = None
    ) -> None:
        self._dataset, self._settings = dataset, settings
        self._groups = groups or split_evenly(len(dataset.freq_hz), len(dataset.freq_hz))
        self.grid = Grid(settings.size, settings.pixel_arcsec * ARCSEC, dataset.centre)
        self.freq_hz = np.array([dataset.freq_hz[group].mean() for group in self._groups])
        self._by_cell = self._cell_weights()

    def _parts(self, chunk: Chunk) -> list[tuple[int, Array, slice]]:
        """Each group that a chunk overlaps: its number, and the shared frequencies and channels."""
        first, stop = chunk.first_channel, chunk.first_channel + len(chunk.vis)
        spans = [(max(first, group.start), min(stop, group.stop)) for group in self._groups]
        return [
            (number, self._dataset.freq_hz[low:high], slice(low - first, high - first))
            for number, (low, high) in enumerate(spans)
            if low < high
        ]

    def _cells(self, uvw: Array, freq_hz: Array) -> Array:
        """The cell of the half uv plane that each visibility [row, channel] falls in."""
        size = self.grid.size * self._settings.padding
        scale = np.where(uvw[:, 1:2] < 0, -1, 1) * freq_hz * (size * self.grid.pixel / LIGHT_SPEED)
        x = np.clip(np.floor(uvw[:, :1] * scale).astype(int) + size // 2, 0, size - 1)
        return np.minimum((uvw[:, 1:2] * scale).astype(int), size // 2 - 1) * size + x

    def _cell_weights(self) -> Array | None:
        """The weight of a visibility in each uv cell, for all channels; None if it is one."""
        settings, size = self._settings, self.grid.size * self._settings.padding
        if settings.weighting == "natural" and not (settings.taper_arcsec or settings.taper_edge):
            return None
        steps = np.arange(size) / (size * self.grid.pixel)
        weights = settings.taper(*np.meshgrid(steps - steps[size // 2], steps[: size // 2])).ravel()
        if settings.weighting == "uniform":
            counts = np.zeros(len(weights))
            for chunk in self._dataset.chunks():
                for _, freq, channels in self._parts(chunk):
                    own = self._natural(chunk, freq, channels).ravel()
                    counts += np.bincount(self._cells(chunk.uvw, freq).ravel(), own, len(counts))
            weights /= np.where(counts > 0, counts, 1)
        return weights

    def _natural(self, chunk: Chunk, freq_hz: Array, channels: slice) -> Array:
        held = gridder.in_reach(chunk.uvw, freq_hz, self.grid).astype(float)
        return held if chunk.weight is None else held * chunk.weight[channels].T

    def _weights(self, chunk: Chunk, freq_hz: Array, channels: slice) -> Array:
        weights = self._natural(chunk, freq_hz, channels)
        if self._by_cell is None:
            return weights
        return weights * self._by_cell[self._cells(chunk.uvw, freq_hz)]

    def _grid(self, values: Callable[[Array, Array, Array], Array | float]) -> ImageCube:
        """Image `values(uvw, freq_hz, vis)`, where visibilities are [row, channel]."""
        images = np.zeros((len(self._groups), self.grid.size, self.grid.size))
        total = np.zeros(len(self._groups))
        for chunk in self._dataset.chunks():
            for number, freq, channels in self._parts(chunk):
                weights = self._weights(chunk, freq, channels)
                vis = weights * values(chunk.uvw, freq, chunk.vis[channels].T)
                accuracy = self._settings.accuracy
                images[number] += gridder.to_image(vis, chunk.uvw, freq, self.grid, accuracy)
                total[number] += weights.sum()
        images /= np.where(total > 0, total, 1)[:, None, None]
        return ImageCube(images, self.freq_hz, self.grid, "Jy/beam", weight=total)

    def psf(self) -> ImageCube:
        return self._grid(lambda uvw, freq, vis: 1.0)

    def dirty(self) -> ImageCube:
        return self._grid(lambda uvw, freq, vis: vis)

    def residual(self, model: ImageCube, terms: int | None) -> ImageCube:
        """The dirty image once a model of apparent flux is taken from the visibilities."""

        def less_model(uvw: Array, freq_hz: Array, vis: Array) -> Array:
            accuracy = self._settings.accuracy
            predicted = [
                gridder.to_visibilities(plane, uvw, freq, self.grid, accuracy)
                for plane, freq in zip(
                    model.as_fluxes(freq_hz, terms).data, freq_hz[:, None], strict=True
                )
            ]
            return np.asarray(vis - np.hstack(predicted))

        return self._grid(less_model)

"""Dirty images and point-spread functions, weighted as WSClean weights them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.spans import split_evenly
from dawnsift.core.units import ARCSEC, LIGHT_SPEED, Array
from dawnsift.imaging import CHUNK_VALUES, rows_at_once
from dawnsift.imaging.dataset import Visibilities
from dawnsift.imaging.weighted_chunks import WeightedChunk, joined
from dawnsift.nufft import ducc
from dawnsift.nufft.passes import Degridding, Gridding
from dawnsift.settings.imaging import ImageSettings


class GriddingImager:
    """An imager that grids a data set in groups of channels, and makes one image of each group.

    Parameters
    ----------
    dataset : Visibilities
    settings : ImageSettings
        The pixels, the weighting and the accuracy.
    groups : list of slice, optional
        The channels of each image. By default, each channel has its own.

    Attributes
    ----------
    grid : Grid
        The pixels of the images.
    freq_hz : array [group]
        The mean frequency of each group.
    """

    def __init__(
        self, dataset: Visibilities, settings: ImageSettings, groups: list[slice] | None = None
    ) -> None:
        self._dataset, self._settings = dataset, settings
        groups = groups or split_evenly(len(dataset.freq_hz), len(dataset.freq_hz))
        self._group_of = np.full(len(dataset.freq_hz), -1)
        for number, group in enumerate(groups):
            self._group_of[group] = number
        self.grid = Grid(settings.size, settings.pixel_arcsec * ARCSEC, dataset.centre)
        self.freq_hz = np.array([dataset.freq_hz[group].mean() for group in groups])
        self._by_cell = self._cell_weights()
        self._kept: list[WeightedChunk] | None = None

    def _natural_chunks(self) -> Iterator[WeightedChunk]:
        for chunk in self._dataset.chunks():
            channels = chunk.first_channel + np.arange(len(chunk.vis))
            used = self._group_of[channels] >= 0
            if not used.any():
                continue
            own = slice(None) if used.all() else used
            uvw, vis, freq = chunk.uvw, chunk.vis[own].T, self._dataset.freq_hz[channels[own]]
            weights = np.ones((1, len(uvw))) if chunk.weight is None else chunk.weight
            weights = (weights[own] if len(weights) > 1 else weights).T.astype(np.float32)
            if not ducc.in_reach(uvw, freq.max(keepdims=True), self.grid).all():
                weights = weights * ducc.in_reach(uvw, freq, self.grid)
            rows = weights.any(axis=1)
            if not rows.all():
                uvw, weights, vis = uvw[rows], weights[rows], vis[rows]
            if len(uvw):
                yield WeightedChunk(uvw, freq, self._group_of[channels[own]], weights, vis)

    def _weighted(self, chunk: WeightedChunk) -> WeightedChunk:
        if self._by_cell is None:
            return chunk
        return replace(chunk, weights=chunk.weights * self._by_cell[self._cells(chunk)])

    def _chunks(self) -> Iterator[WeightedChunk]:
        """With the image's weights. If they are few, they are kept for the next pass."""
        if self._kept is not None:
            yield from self._kept
            return
        kept: list[WeightedChunk] = []
        values, enough = 0, partial(rows_at_once, self.grid.size)
        for chunk in joined(map(self._weighted, self._natural_chunks()), enough):
            kept = [*kept, chunk] if not values or values + chunk.vis.size <= CHUNK_VALUES else []
            values += chunk.vis.size
            yield chunk
        self._kept = kept or None

    def _cells(self, chunk: WeightedChunk) -> Array:
        """The cell of the half uv plane that each visibility [row, channel] falls in."""
        size, uvw = self.grid.size * self._settings.padding, chunk.uvw
        per_metre = chunk.freq_hz * (size * self.grid.pixel / LIGHT_SPEED)
        scale = np.where(uvw[:, 1:2] < 0, -per_metre, per_metre)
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
            for chunk in self._natural_chunks():
                own = np.broadcast_to(chunk.weights, chunk.vis.shape).ravel()
                counts += np.bincount(self._cells(chunk).ravel(), own, len(counts))
            weights /= np.where(counts > 0, counts, 1)
        return weights.astype(np.float32)

    def _grid(self, values: Iterable[tuple[WeightedChunk, Array | int]]) -> ImageCube:
        """Image each chunk's values [row, channel], with its weights."""
        total = np.zeros(len(self.freq_hz))
        gridding = Gridding(self.grid, len(total), self._settings.accuracy, self._dataset.rows)
        for chunk, vis in values:
            gridding.add(chunk.uvw, chunk.freq_hz, chunk.groups, chunk.weights * vis)
            np.add.at(total, chunk.groups, chunk.weights.sum(axis=0, dtype=float))
        images = gridding.images()
        images /= np.where(total > 0, total, 1)[:, None, None]
        return ImageCube(images, self.freq_hz, self.grid, "Jy/beam", weight=total)

    def psf(self) -> ImageCube:
        """The point spread function [group, y, x], whose peak is one."""
        return self._grid((chunk, 1) for chunk in self._chunks())

    @cached_property
    def _dirty(self) -> ImageCube:
        return self._grid((chunk, chunk.vis) for chunk in self._chunks())

    def dirty(self) -> ImageCube:
        """The dirty image [group, y, x] in Jy/beam. It is computed once, and then kept."""
        return self._dirty

    def residual(self, model: ImageCube, terms: int | None) -> ImageCube:
        """The dirty image [group, y, x], in Jy/beam, of the visibilities minus a model's.

        The model is of apparent flux. Each of its pixels follows a polynomial in frequency with
        this many `terms`. If that is None, the model's nearest channel is taken.
        """
        accuracy, diagonal = self._settings.accuracy, 2**0.5 * self.grid.size * self.grid.pixel
        dirty = self.dirty()
        predict = Degridding(
            self.grid, lambda freq: model.as_fluxes(freq, terms).data, accuracy, self._dataset.rows
        )
        smooth = terms or len(model.freq_hz) == 1  # or else it steps from one channel to the next
        chunks = (each.thinned(diagonal, accuracy) if smooth else each for each in self._chunks())
        seen = self._grid((chunk, predict(chunk.uvw, chunk.freq_hz)) for chunk in chunks)
        return replace(dirty, data=dirty.data - seen.data)

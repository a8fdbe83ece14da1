"""WSClean as the imager. It gives the same images as `imaging.embedded`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from dawnsift.core.image import ImageCube
from dawnsift.formats.atomic import scratch_beside
from dawnsift.formats.fits_image import read_images
from dawnsift.formats.wsclean_list import read_source_list
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.restore import Deconvolution, fit_beam, restore
from dawnsift.programs import Program
from dawnsift.settings.imaging import CleanRecipe, ImageSettings

# The w-stacking settings of Liu et al.'s Table 2.
W_STACKING = {"oversampling": 4095, "grid-mode": "kb", "kernel-size": 15}
# A scale is a Gaussian 0.44 times as wide, and OSKAR cannot predict one wider than a degree.
WIDEST_SCALE_ARCSEC, NARROWEST_SCALE_PIXELS = 7200, 6


def gridder_flags(image: ImageSettings, usage: str) -> list[object]:
    """The flags that choose the gridder, in the spelling of the WSClean that printed `usage`."""
    named = "\n-gridder " in usage
    # By default WSClean grids coarsely and then interpolates, which errs by 1% of the peak.
    exact = (
        "-no-min-grid-resolution" if "-no-min-grid-resolution" in usage else "-no-small-inversion"
    )
    if image.w_layers is None:
        choice = ["-gridder", "wgridder"] if named else ["-use-wgridder"]
        return [exact, *choice, "-wgridder-accuracy", image.accuracy]
    prefix = "-wstack-" if "-wstack-nwlayers" in usage else "-"
    flags: list[object] = [exact, "-gridder", "wstacking"] if named else [exact]
    for name, value in {"nwlayers": image.w_layers, **W_STACKING}.items():
        flags += [prefix + name, value]
    return flags


def _image_flags(image: ImageSettings) -> list[object]:
    flags = ["-size", image.size, image.size, "-scale", f"{image.pixel_arcsec}asec", "-pol", "I"]
    flags += ["-weight", image.weighting, "-padding", image.padding]
    flags += ["-mf-weighting", "-weighting-rank-filter", 0]
    flags += ["-taper-gaussian", image.taper_arcsec] if image.taper_arcsec else []
    return flags + (["-taper-edge", image.taper_edge] if image.taper_edge else [])


def _scales(image: ImageSettings) -> str:
    """Multiscale's sizes in pixels: a point, and halvings of the widest."""
    sizes = WIDEST_SCALE_ARCSEC / image.pixel_arcsec / 2.0 ** np.arange(12)[::-1]
    return ",".join(f"{size:.0f}" for size in [0, *sizes[sizes >= NARROWEST_SCALE_PIXELS]])


def _clean_flags(image: ImageSettings, recipe: CleanRecipe) -> list[object]:
    flags = ["-niter", recipe.limits.iterations, "-nmiter", recipe.limits.major_cycles]
    flags += ["-mgain", recipe.limits.major_gain, "-auto-mask", recipe.limits.auto_mask]
    flags += ["-auto-threshold", recipe.limits.auto_threshold]
    flags += ["-join-channels"] if recipe.subbands > 1 else []
    if recipe.multiscale:  # Gaussians, since those are what the source list holds
        flags += [
            "-multiscale",
            "-multiscale-shape",
            "gaussian",
            "-multiscale-scales",
            _scales(image),
        ]
    return flags + (
        ["-fit-spectral-pol", recipe.terms, "-save-source-list"] if recipe.terms else []
    )


def read_output(folder: Path, kind: str) -> ImageCube:
    """Read the images of one `kind`, such as "dirty" or "psf", that WSClean left in a folder."""
    numbered = sorted(folder.glob(f"out-[0-9][0-9][0-9][0-9]-{kind}.fits"))
    image = read_images(numbered or [folder / f"out-{kind}.fits"])
    return replace(image, data=np.asarray(image.data, float), beam=None)


class WSClean:
    """An `engine.Imager` that runs WSClean.

    `near` is any path on the file system that has room for a copy of the visibilities.
    """

    def __init__(self, program: Program, near: str | Path, threads: int = 1, memory_mb: int = 4000):
        self._program, self._near = program, near
        self._limits = ["-j", threads, "-abs-mem", f"{memory_mb / 2000:g}"]

    @contextmanager
    def run(self, dataset: Dataset, image: ImageSettings, flags: list[object]) -> Iterator[Path]:
        """Run WSClean with extra `flags`, and yield the temporary folder that holds its output."""
        usage = self._program.ask("wsclean", "--help")
        with scratch_beside(self._near) as folder:
            files = [path.name for path in dataset.write(folder)]
            shared = [*self._limits, *_image_flags(image), *gridder_flags(image, usage)]
            shared += ["-name", "out", "-temp-dir", ".", "-no-update-model-required"]
            self._program.run(["wsclean", *shared, *flags, *files], folder)
            yield folder

    def image(self, dataset: Dataset, image: ImageSettings, psf: bool = False) -> ImageCube:
        flags = ["-channels-out", len(dataset.freq_hz), "-no-fit-beam"]
        with self.run(dataset, image, flags + (["-make-psf-only"] if psf else [])) as folder:
            return read_output(folder, "psf" if psf else "dirty")

    def clean(
        self,
        dataset: Dataset,
        image: ImageSettings,
        recipe: CleanRecipe,
        channels: int | None = None,
    ) -> Deconvolution:
        """Deconvolve the first `channels` of a data set with WSClean, or all of them.

        If the recipe has a spectral fit, the model is WSClean's source list, and not an image.
        """
        flags = ["-channels-out", recipe.subbands, *_clean_flags(image, recipe)]
        flags += ["-channel-range", 0, channels] if channels else []
        with self.run(dataset, image, flags) as folder:
            psf, model, residual = (
                read_output(folder, kind) for kind in ("psf", "model", "residual")
            )
            # One restoring beam for all channels, which spectral indices need.
            restored = restore(model, residual, fit_beam(psf))
            listed = read_source_list(folder / "out-sources.txt") if recipe.terms else None
        return Deconvolution(
            replace(model, unit="Jy/pixel") if listed is None else listed, restored, psf
        )

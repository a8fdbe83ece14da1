"""The foregrounds and the signals that the error bars are tested on, and the runs that make them.

Every case is a run of the workflow at the demo's size, with a seed of its own. A foreground is what
the subtraction leaves of a sky that has no signal. A signal is observed and imaged alone.
"""

import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import yaml

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.formats.cube_hdf5 import read_cube, write_cube
from dawnsift.formats.fits_image import write_image
from dawnsift.gpr.checks.injection import injected_spectrum
from dawnsift.settings.gpr import InjectionShape
from dawnsift.sky.gaussian import gaussian_sky
from dawnsift.sky.patch import sky_grid
from dawnsift.sky.toy_bubbles import ToyUniverse
from inputs import DEMO, INNER_RADIUS

REPOSITORY = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Case:
    """One run. Its cube is kept as `<name>-<seed>.h5`."""

    name: str
    seed: int

    def path(self, cache):
        return cache / f"{self.name}-{self.seed}.h5"

    def run(self, folder, settings, *cubes):
        """Have the workflow make some cubes, in a folder of their own."""
        config = folder / "config.yaml"
        config.write_text(yaml.safe_dump({"name": "case", "seed": self.seed} | settings))
        targets = [f"results/case/cubes/{name}.h5" for name in cubes]
        command = ["snakemake", "--snakefile", REPOSITORY / "Snakefile", "--cores", "1"]
        with open(folder / "workflow.log", "w") as log:
            command += ["--configfile", config, "--", *targets]
            subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=True)
        return [read_cube(folder / each) for each in targets]


@dataclass(frozen=True)
class Foreground(Case):
    """A synthetic sky or, given a right ascension, the real catalogue and map there."""

    real_ra_deg: float | None = None

    def cube(self, folder, shared):
        settings = shared["synthetic"]
        if self.real_ra_deg is not None:
            settings = shared["real"] | {"field": {"ra_deg": self.real_ra_deg}}
        data, noise = self.run(folder, settings, "null", "null_noise")
        return replace(data, data=data.data - noise.data)


@dataclass(frozen=True)
class Signal(Case):
    def settings(self, folder):
        raise NotImplementedError

    def cube(self, folder, shared):
        return self.run(folder, shared["synthetic"] | self.settings(folder), "signal")[0]


@dataclass(frozen=True)
class Lightcone(Signal):
    """21cmFAST, with these changes to the demo's astrophysics."""

    astrophysics: dict = field(default_factory=dict)

    def settings(self, folder):
        return {"lightcone": {"astrophysics": self.astrophysics}}


@dataclass(frozen=True)
class Toy(Signal):
    """The toy simulator's bubbles, in a box of the demo's size."""

    astrophysics: dict

    def settings(self, folder):
        universe = ToyUniverse(DEMO.lightcone.box(PLANCK_2018), self.seed)
        np.save(folder / "signal.npy", universe.coeval(10.1, self.astrophysics, "all")[0])
        return {"sky": {"signal": "signal.npy"}}


@dataclass(frozen=True)
class Gaussian(Signal):
    """An isotropic Gaussian field. `delta2_mk2` has points that power laws join, by k in h/Mpc."""

    delta2_mk2: dict

    def settings(self, folder):
        k, delta2 = zip(*self.delta2_mk2.items(), strict=True)
        level = np.exp(np.interp(np.log(0.3), np.log(k), np.log(delta2)))
        spectrum = injected_spectrum(InjectionShape(k, delta2), level)
        grid, rng = (
            sky_grid(DEMO.field, INNER_RADIUS, DEMO.sky.pixel_arcsec),
            np.random.default_rng(self.seed),
        )
        write_image(
            folder / "signal.fits",
            gaussian_sky(spectrum, grid, DEMO.band.freq_hz, PLANCK_2018, rng),
        )
        return {"sky": {"signal": "signal.fits"}}


# The lightcones' comments give their neutral fractions at the band's middle.
DEVELOPMENT = (
    [Foreground("synthetic", seed) for seed in range(101, 106)] + [Foreground("real", 106, 20)],
    [
        Lightcone("demo", 201),  # 0.94
        Lightcone("early", 202, {"log_f_star": -1.2, "log_f_esc": -0.8}),  # 0.82
        Lightcone("middle", 203, {"log_f_star": -1.0, "log_f_esc": -0.7}),  # 0.65
        Lightcone("late", 204, {"log_f_star": -0.8, "log_f_esc": -0.3, "log_m_turn": 9.2}),  # 0.2
        Toy("toy", 205, {"log_f_esc": -0.7, "log_m_turn": 9}),
        Gaussian("flat", 206, {0.05: 16, 1: 16}),
        Gaussian("peaked", 207, {0.05: 8, 0.17: 45, 0.5: 8, 1: 7}),
        Gaussian("falling", 208, {0.05: 60, 1: 5}),
        Gaussian("faint", 209, {0.05: 0.5, 1: 6}),
        Gaussian("bright", 210, {0.05: 150, 0.3: 400, 1: 400}),
    ],
)
KEPT_ASIDE = (
    [Foreground("synthetic", 501), Foreground("synthetic", 502), Foreground("real", 503, 350)],
    [
        Lightcone("demo", 601),  # 0.94
        Lightcone(
            "middle",  # 0.64
            602,
            {"log_f_star": -1.1, "log_f_esc": -0.5, "alpha_esc": -0.3, "log_m_turn": 9},
        ),
        Lightcone("late", 603, {"log_f_star": -0.85, "log_f_esc": -0.55}),  # 0.23
        Gaussian("flat", 604, {0.05: 24, 1: 20}),
        Gaussian("peaked", 605, {0.05: 6, 0.15: 35, 0.4: 10, 1: 10}),
    ],
)


def build(case, cache, catalogue, diffuse_map):
    """Make a case's cube, unless the cache has it. The last two are the real sky's settings."""
    if not case.path(cache).exists():
        folder = cache / "runs" / case.path(cache).stem
        folder.mkdir(parents=True, exist_ok=True)
        common = {"cache": str(cache.parent), "jobs": {"keep_visibilities": False}}
        sky = {"sources": {"catalogue": catalogue}, "diffuse": {"map": diffuse_map}}
        shared = {"synthetic": common, "real": common | {"sky": sky}}
        write_cube(case.path(cache), case.cube(folder, shared))

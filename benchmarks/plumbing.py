"""The two pieces that are written here although a library has them, each beside that library."""

import io
import subprocess
import sys

import numpy as np

from dawnsift.core.result import Result
from dawnsift.report.corner import model_posterior
from timing import installed, programs_clock, row, timed

PARAMETERS = 8  # as the paper's models have. `layered` has 23, and so 276 panels in place of 36
DISTANCE = {
    "ours": "from dawnsift.core.cosmology import PLANCK_2018 as universe",
    "astropy": "from astropy.cosmology import FlatLambdaCDM; universe = FlatLambdaCDM(67.66, 0.30964)",
}


def first_distance(setup):
    """What a job waits for its first comoving distance, beyond its start."""

    def seconds(code):
        command = [sys.executable, "-c", f"import numpy; {code}"]
        return min(
            timed(lambda: subprocess.run(command, check=True), programs_clock)[0] for _ in "abc"
        )

    return seconds(f"{setup}; universe.comoving_distance(10)") - seconds("pass")


def our_corner(fit, names):
    model_posterior("model", fit, names, "C0").figure.savefig(io.BytesIO(), format="png")


def anesthetics_corner(fit, names):
    from anesthetic import MCMCSamples

    samples = MCMCSamples(fit.samples, columns=names, weights=fit.weights)
    axes = samples.plot_2d(names, kind="hist")  # its quickest kind of plot
    axes.iloc[-1, 0].figure.savefig(io.BytesIO(), format="png")


def rows(full):
    yield row(
        "first_distance",
        first_distance(DISTANCE["ours"]),
        "astropy",
        first_distance(DISTANCE["astropy"]),
    )
    rng, names = np.random.default_rng(0), [f"part.x{number}" for number in range(PARAMETERS)]
    fit = Result(
        0, 0, rng.standard_normal((3000, PARAMETERS)), rng.random(3000), np.zeros(3000), ""
    )
    theirs = timed(lambda: anesthetics_corner(fit, names))[0] if installed("anesthetic") else None
    yield row("corner_plot", timed(lambda: our_corner(fit, names))[0], "anesthetic", theirs)

"""Our likelihood and spherical spectrum against ps_eor's."""

import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from astropy.cosmology import Planck15
from scipy.special import j1

from dawnsift.core.cosmology import Geometry
from dawnsift.core.cube import VisibilityCube
from dawnsift.core.units import LIGHT_SPEED
from dawnsift.gpr.data import GroupedData
from dawnsift.gpr.likelihood import Likelihood
from dawnsift.gpr.model import Model
from dawnsift.spectra.power import DelayTransform, spherical_bins
from support import REFERENCE

FOLDER = REFERENCE / "ps_eor"
CASES = json.loads((FOLDER / "gp_case.json").read_text())["cases"]
NAMES = {
    "var_int": ("intrinsic", "variance"),
    "l_int": ("intrinsic", "length_mhz"),
    "var_mix": ("mixing", "variance"),
    "theta": ("mixing", "wedge_angle_rad"),
    "C": ("mixing", "wedge_buffer_us"),
    "l_mix": ("mixing", "length_mhz"),
    "var_alpha": ("mixing", "variance_index"),
    "ls_alpha": ("mixing", "length_index"),
    "var_21": ("signal", "variance"),
    "l_21": ("signal", "length_mhz"),
    "alpha_n": ("noise", "scale"),
}
KERNELS = {"intrinsic": "matern52", "mixing": "rbf", "signal": "exponential", "noise": "noise"}


def one_half(u, v):
    return (v > 0) | ((v == 0) & (u > 0))


@pytest.fixture(scope="module")
def data():
    case = np.load(FOLDER / "gp_case.npz")
    half = one_half(case["uu"], case["vv"])
    values = case["data"][:, half]
    u, v = case["uu"][half], case["vv"][half]
    cube = VisibilityCube(values, np.ones(values.shape), case["freqs"], u, v, 1.0)
    binned = GroupedData.of(cube, case["bin_edges"])
    assert 1 / binned.scale_k == pytest.approx(case["norm_factor"], rel=1e-12)
    noises = zip(binned.groups, case["noise_var"], strict=True)
    return replace(binned, groups=[replace(group, noise=noise[None]) for group, noise in noises])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["model"])
def test_likelihood_is_half_of_theirs(data, case):
    components = {}
    for theirs, value in case["params"].items():
        name, key = NAMES[theirs]
        components.setdefault(name, {"kernel": KERNELS[name]})[key] = value
    ours = Likelihood(Model(components, data), centred=False)(np.empty((1, 0)))
    assert 2 * ours[0] == pytest.approx(case["loglike"], abs=1e-3)


@pytest.mark.parametrize("weighting", ["weighted", "unweighted"])
def test_spherical_spectrum(weighting):
    theirs = json.loads((FOLDER / "vis_cube_ps3d.json").read_text())
    with h5py.File(FOLDER / "vis_cube.h5") as file:
        values, freq, u, v = (file["ft_cube"][key][()] for key in ("data", "freqs", "uu", "vv"))
        pixel = np.radians(file["ft_cube/data"].attrs["CDELT2"])
        weight = np.abs(file["weights/data"][()]).mean(axis=0) ** 2
    inside = (np.hypot(u, v) >= theirs["umin"]) & (np.hypot(u, v) <= theirs["umax"])
    values = values - values[:, inside].mean()
    kept, middle, size = inside & one_half(u, v), (freq[0] + freq[-1]) / 2, theirs["npix"]

    angle = pixel * np.hypot(*np.meshgrid(*[np.arange(-size / 2, size / 2)] * 2))
    x = np.maximum(np.pi * angle / (1.0335 * LIGHT_SPEED / middle / 38), 1e-9)
    beam = (2 * j1(x) / x) ** 2
    z = 1.4204057e9 / middle - 1
    geometry = Geometry(
        Planck15.comoving_transverse_distance(z).value * Planck15.h,
        LIGHT_SPEED / 1e3 * (1 + z) ** 2 / (Planck15.H(z).value * 1.4204057e9) * Planck15.h,
    )
    cube = VisibilityCube(
        values[:, kept], None, freq, u[kept], v[kept], size * pixel, np.mean(beam**2)
    )
    transform = DelayTransform(cube, theirs["taper"], geometry, span=len(freq) - 1)
    weight = weight[kept] if weighting == "weighted" else np.ones(kept.sum())
    shells = spherical_bins(transform, np.array(theirs["kbins"]), weight)
    expected = theirs[weighting]
    np.testing.assert_allclose(shells.k, expected["k_mean"], rtol=1e-8)
    np.testing.assert_allclose(shells.modes, expected["n_eff"], rtol=1e-8)
    ours = shells.delta2(transform.power(cube.data))
    np.testing.assert_allclose(ours, 1e6 * np.array(expected["delta2_K2"]), rtol=1e-8)

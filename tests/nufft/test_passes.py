"""The gridder that channels share, against the sum that defines an image."""

from types import SimpleNamespace

import numpy as np
import pytest

from dawnsift.core.coordinates import complete_lmn
from dawnsift.core.image import ImageCube
from dawnsift.core.spans import split_evenly
from dawnsift.imaging.dataset import Chunk
from dawnsift.imaging.imager import GriddingImager
from dawnsift.nufft import ducc
from dawnsift.nufft.multichannel import MultichannelGridder
from dawnsift.settings.imaging import ImageSettings

SETTINGS = ImageSettings(32, 900)  # it reaches 115 wavelengths
EVEN = np.linspace(122e6, 128e6, 24)


def data_set(freq_hz, *chunks):
    return SimpleNamespace(
        freq_hz=freq_hz, centre=(0.0, 0.0), rows=10**6, chunks=lambda: iter(chunks)
    )


@pytest.fixture(params=["all rows", "short rows", "no rows"])
def shared(request, monkeypatch):
    """Which rows share a multichannel gridder. ducc0 takes the others."""
    calls = {"multichannel": 0, "ducc0": 0}

    def counted(owner, name, label):
        function = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *args: (calls.update({label: 1}), function(*args))[1]
        )

    counted(MultichannelGridder, "add", "multichannel")
    counted(ducc, "to_image", "ducc0")
    most_m = {"all rows": np.inf, "short rows": 250, "no rows": 0}[request.param]
    monkeypatch.setattr(
        MultichannelGridder, "nbytes", property(lambda own: np.inf if own.uv_m > most_m else 0)
    )
    yield
    assert calls == {"multichannel": most_m > 0, "ducc0": most_m < np.inf}


def fringes(uvw, freq_hz, grid):
    """[channel, row, pixel]"""
    path = uvw @ (complete_lmn(*grid.lm).reshape(-1, 3) - [0, 0, 1]).T
    return np.exp(2j * np.pi * path * freq_hz[:, None, None] / 299792458)


@pytest.mark.parametrize("accuracy", [1e-4, 1e-5, 1e-8])
def test_uneven_flagged_channels_in_any_order_match_the_direct_sum(accuracy, shared):
    rng = np.random.default_rng(1)
    freq = np.sort(rng.uniform(110e6, 140e6, 20))
    uvw = (
        rng.uniform(-300, 300, (200, 3)) * np.linspace(0.1, 1, 200)[:, None]
    )  # later rows go further
    vis = rng.normal(size=(20, 400)).view(complex)
    weight = rng.integers(0, 3, (20, 200)).astype(float)
    weight[:, :50] = 1
    weight[15] = 0
    spans = [(0, 0, 50), (0, 50, 120), (10, 0, 200), (0, 120, 200)]
    chunks = [
        Chunk(uvw[a:b], vis[c : c + 10, a:b], c, None if b == 50 else weight[c : c + 10, a:b])
        for c, a, b in spans
    ]
    imager = GriddingImager(data_set(freq, *chunks), ImageSettings(32, 900, accuracy=accuracy))
    reach = np.abs(uvw[:, :2]).max(axis=1) * freq[:, None] / 299792458
    weight *= reach < imager.grid.longest_baseline
    waves = fringes(uvw, freq, imager.grid).conj()
    for ours, values in [(imager.dirty(), vis), (imager.psf(), 1)]:
        np.testing.assert_array_equal(ours.weight, weight.sum(axis=1))
        expected = np.einsum("cr,crp->cp", weight * values, waves).real
        error = ours.data.reshape(20, -1) * ours.weight[:, None] - expected
        assert error.std() < 2 * accuracy * expected.std()


@pytest.mark.parametrize("flags", [False, True])
def test_residual_of_the_true_model_vanishes(flags, shared):
    rng = np.random.default_rng(2)
    uvw, groups = rng.uniform(-250, 250, (200, 3)), split_evenly(24, 3)
    empty = GriddingImager(data_set(EVEN), SETTINGS, groups)
    model = ImageCube(rng.normal(size=(3, 32, 32)), empty.freq_hz, empty.grid, "Jy/pixel")
    planes = model.as_fluxes(EVEN, 2).data.reshape(24, -1)
    vis = np.einsum("cp,crp->cr", planes, fringes(uvw, EVEN, empty.grid))
    weight = rng.integers(0, 3, (24 if flags else 1, 200)).astype(float)
    imager = GriddingImager(data_set(EVEN, Chunk(uvw, vis, 0, weight)), SETTINGS, groups)
    assert imager.residual(model, 2).data.std() < 1e-4 * imager.dirty().data.std()

"""A condensed track against the same track with every sample."""

from dataclasses import replace

import numpy as np
import pytest

from dawnsift.core.interpolation import gauss_rule
from dawnsift.imaging import embedded
from dawnsift.imaging.dataset import Dataset
from dawnsift.settings.imaging import ImageSettings
from dawnsift.telescope.noise import noise_rms_jy
from dawnsift.telescope.simulate import simulate_noise
from support import observation, observed, sources_at

EVERY = observation(channels=2, every=12, samples=240, max_baseline_m=400)
FIELD = ImageSettings(32, 450)  # the 4 degrees that are analysed


def test_gauss_rule_sums_powers_of_the_samples():
    nodes, weights = gauss_rule(1440, 6)
    for power in range(12):
        assert weights @ nodes**power == pytest.approx(np.sum(np.arange(1440.0) ** power))


@pytest.mark.parametrize(("l", "m"), [(0.04, -0.045), (0.5, 0.3), (-0.1, 0.1)])
def test_inner_and_outer_sources_give_the_same_image(tmp_path, l, m):
    sky, few = sources_at(EVERY.centre, l, m), EVERY.condensed()
    assert len(few.times_mjd) < 50
    every, condensed = (
        embedded.image(observed(tmp_path / name, track, sky, beam=True), FIELD)
        for name, track in {"every.ms": EVERY, "few.ms": few}.items()
    )
    np.testing.assert_allclose(condensed.weight, every.weight, rtol=1e-6)
    assert np.abs(condensed.data - every.data).max() < 1e-3 * every.data.std()


def test_noise_is_that_of_the_samples_that_each_time_stands_for(tmp_path):
    simulate_noise(tmp_path / "noise.ms", EVERY.condensed(), 1)
    (chunk,) = Dataset([[tmp_path / "noise.ms"]]).chunks()
    scaled = chunk.vis.real * np.sqrt(chunk.weight)
    np.testing.assert_allclose(scaled.std(axis=1), noise_rms_jy(EVERY), rtol=0.04)


def test_track_with_few_samples_keeps_them():
    few = replace(EVERY, samples=8)
    np.testing.assert_array_equal(few.condensed().times_mjd, few.times_mjd)

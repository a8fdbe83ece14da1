from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad

from dawnsift.core.array import first_null
from dawnsift.core.image import Grid
from dawnsift.settings.sky import SourceSettings
from dawnsift.sky.diffuse import diffuse_sky, random_field, uniform_sky
from dawnsift.sky.sources import COUNT_TERMS, draw_sources, split_sky
from support import observation, sources_at


def test_sources_follow_the_counts():
    flux = draw_sources(0.5, np.random.default_rng(1)).flux_jy
    for low in (0.5, 2.0):
        per_sr = quad(lambda s: 10 ** np.polyval(COUNT_TERMS[::-1], np.log10(s)) / s**2.5, low, 75)
        assert np.sum(flux > low) == pytest.approx(4 * np.pi * per_sr[0], rel=0.04)


def test_outer_sources_are_attenuated_ranked_and_above_the_horizon():
    track, radius = observation(), first_null(122e6, 38)
    assert np.degrees(radius) == pytest.approx(4.15, abs=0.01)
    sky = sources_at(track.centre, [0.01, 0.1, 0.1, 0.0], [0.0] * 4, [1, 2, 3, 1e9])
    sky.ra[3], sky.dec[3] = np.pi, 1.2  # never rises
    settings = SourceSettings(outer_count=None, outer_attenuation=1e-3)
    assert split_sky(sky, track, radius, settings).flux_jy == pytest.approx([1, 3e-3, 2e-3])
    assert len(split_sky(sky, track, radius, replace(settings, outer_count=1))) == 2


def test_random_field_has_the_published_angular_power():
    grid = Grid(512, 5e-4, (0, 0))
    field = random_field(grid, np.random.default_rng(2))
    multipole = 2 * np.pi * np.hypot(*np.meshgrid(*[np.fft.fftfreq(512, 5e-4)] * 2))
    power = np.abs(np.fft.fft2(field)) ** 2 * grid.pixel**2 / 512**2
    ring = np.abs(multipole - 1000) < 100
    assert np.mean(power[ring] * (multipole[ring] / 1000) ** 2.4) == pytest.approx(700e-6, rel=0.1)


def test_diffuse_index_varies_over_the_inner_sky_alone():
    grid, freq = Grid(128, 1e-3, (0, 0)), np.array([122e6, 134e6])
    sky = diffuse_sky(0 * uniform_sky(freq), grid, freq, 0.06, np.random.default_rng(3)).data
    inner = grid.within(0.06)
    index = np.log(sky[1, inner] / sky[0, inner]) / np.log(134 / 122)
    assert (index.mean(), index.std()) == pytest.approx((-2.8, 0.1), abs=0.03)
    assert not sky[:, ~inner].any()

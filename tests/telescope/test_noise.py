import numpy as np
import pytest

from dawnsift.core.seeds import child_seed
from dawnsift.errors import InputError
from dawnsift.planning.checks import SENSITIVITY_MHZ
from dawnsift.telescope.layouts import tools21cm_table
from dawnsift.telescope.noise import Noise, noise_rms_jy, sefd_jy
from dawnsift.telescope.schedule import channel_block, main_track
from support import config, observation


def block_of(start, stop):
    return channel_block(main_track(config().track_setup), start, stop)


def test_noise_follows_the_radiometer_equation():
    track = observation(freq_hz=np.array([120e6]), every=1)
    draws = Noise(track, 1)(0)
    # A_eff / T_sys is 0.924 m^2/K at 120 MHz, and each of two samples holds 500 hours.
    expected = np.sqrt(2) * 1.380649e3 / 0.924 / np.sqrt(1e5 * 500 * 3600)
    assert [draws.real.std(), draws.imag.std()] == pytest.approx([expected] * 2, rel=0.02)


def test_total_noise_does_not_depend_on_the_number_of_samples():
    few, many = (noise_rms_jy(observation(samples=n)) / np.sqrt(n) for n in (8, 1440))
    np.testing.assert_allclose(few, many)


def test_noise_is_uncorrelated_between_channels_times_jobs_and_data_sets():
    rows = []
    for component in ("noise", "null_noise"):
        for block in ([0, 2], [2, 4]):
            noise = Noise(block_of(*block), child_seed(1, component))
            rows += [*noise(0), *noise(1)]
    correlation = np.abs(np.corrcoef(rows) - np.eye(len(rows)))
    assert correlation.max() < 4 / np.sqrt(len(rows[0]))


def test_noise_does_not_depend_on_the_split_into_jobs():
    whole, last = (Noise(block_of(*b), 3)(0) for b in ([0, 4], [3, 4]))
    np.testing.assert_array_equal(whole[3:], last)


def test_band_outside_the_table_is_refused():
    table = tools21cm_table("SEFD_SKAO-TEL-0000818-V2_SKA1.txt")
    assert tuple(table[[0, -1], 0]) == SENSITIVITY_MHZ
    with pytest.raises(InputError, match="band"):
        sefd_jy(np.array([400e6]))

"""WSClean and the embedded engine on one small sky."""

import numpy as np
import pytest

from dawnsift.core.units import ARCSEC
from dawnsift.formats.wsclean_list import read_source_list
from dawnsift.imaging import embedded
from dawnsift.imaging.dataset import Dataset
from dawnsift.imaging.wsclean import WSClean, gridder_flags
from dawnsift.programs import Program
from dawnsift.settings.imaging import (
    CleanRecipe,
    CleanSettings,
    ImageSettings,
    UniformImageSettings,
)
from dawnsift.settings.running import ProgramSettings
from dawnsift.telescope.simulate import simulate_noise, simulate_sky
from support import needs_program, observation, observed, rms, sources_at

TRACK = observation(freq_hz=np.linspace(122e6, 134e6, 4))


def wsclean(folder):
    return WSClean(Program("wsclean", ProgramSettings()), folder / "a space" / "out")


@needs_program("wsclean")
@pytest.mark.parametrize("psf", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        ImageSettings(128, 240),
        ImageSettings(128, 240, taper_arcsec=400, taper_edge=200, padding=2),
        ImageSettings(128, 240, padding=2, w_layers=300),
        UniformImageSettings(128, 240),
    ],
    ids=["plain", "tapered", "w-stacking", "uniform"],
)
def test_dirty_images_agree(tmp_path, settings, psf):
    simulate_sky(
        tmp_path / "a.ms", TRACK, sources_at(TRACK.centre, [0.05, 0], [-0.02, 0.01], [3, 1]), False
    )
    simulate_noise(tmp_path / "b.ms", TRACK, 1)
    data = Dataset([[tmp_path / "a.ms"], [tmp_path / "b.ms"]])
    ours, theirs = (engine.image(data, settings, psf) for engine in (embedded, wsclean(tmp_path)))
    assert np.abs(ours.data - theirs.data).max() < 1e-4 * theirs.data.max()
    np.testing.assert_allclose(theirs.weight, ours.weight, rtol=1e-3)
    np.testing.assert_allclose(theirs.freq_hz, ours.freq_hz)
    assert theirs.grid.pixel == pytest.approx(ours.grid.pixel)
    assert theirs.grid.centre == pytest.approx(ours.grid.centre)


@needs_program("wsclean")
def test_source_list_predicts_the_apparent_sky(tmp_path):
    shape = np.array([[0.006, 0.004, 1.0], [0.0, 0.0, 0.0]])
    sky = sources_at(TRACK.centre, [0.01, -0.02], [-0.015, 0.005], [20, 1], -2.5, shape)
    true = observed(tmp_path / "sky.ms", TRACK, sky, beam=True)
    recipe = CleanRecipe(CleanSettings(major_cycles=5), subbands=4, multiscale=True, terms=3)
    made = wsclean(tmp_path).clean(true, ImageSettings(128, 240), recipe)
    simulate_sky(tmp_path / "model.ms", TRACK, made.model, beam=False)
    assert rms(Dataset([[tmp_path / "sky.ms"]], [[tmp_path / "model.ms"]])) < 0.07 * rms(true)


@pytest.mark.parametrize(
    ("usage", "layers", "start"),
    [
        ("\n-nwlayers <n>\n-use-wgridder", None, "-use-wgridder -wgridder-accuracy"),
        ("\n-nwlayers <n>\n-use-wgridder", 1000, "-nwlayers 1000 -oversampling 4095 -grid-mode kb"),
        ("\n-gridder <type>\n-wstack-nwlayers <n>", None, "-gridder wgridder -wgridder-accuracy"),
        (
            "\n-gridder <type>\n-wstack-nwlayers <n>",
            9,
            "-gridder wstacking -wstack-nwlayers 9 -wstack-over",
        ),
    ],
)
def test_flags_follow_the_version(usage, layers, start):
    flags = gridder_flags(ImageSettings(64, 1, w_layers=layers), usage)
    assert " ".join(map(str, flags)).startswith(f"-no-small-inversion {start}")


def test_source_list_with_both_kinds_of_spectrum(tmp_path):
    (tmp_path / "list.txt").write_text(
        "Format = Name, Type, Ra, Dec, I, SpectralIndex, LogarithmicSI, ReferenceFrequency='1e8',"
        " MajorAxis, MinorAxis, Orientation\n"
        "s0c0,POINT,-00:04:00.0,-00.30.36.0,2,[1,-4],false,1e8,,,\n"
        "s1c0,GAUSSIAN,12:00:00,45.00.00.0,3,[-1],true,,120,60,90\n"
    )
    sky = read_source_list(tmp_path / "list.txt")
    np.testing.assert_allclose(np.degrees([sky.ra, sky.dec]), [[-1, 180], [-0.51, 45]])
    np.testing.assert_allclose(sky.flux_at(np.array([1.5e8])), [[2 + 0.5 - 1, 2]])
    np.testing.assert_allclose(sky.shape, [[0, 0, 0], [120 * ARCSEC, 60 * ARCSEC, np.pi / 2]])

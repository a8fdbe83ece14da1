import pytest

from dawnsift.errors import InputError
from dawnsift.gpr.specification import no_signal_name
from dawnsift.planning.runs import checked_run
from dawnsift.planning.stand_ins import stand_ins
from support import config


def mixing(**changes):
    return {"gpr": {"models": {"wedge": {"mixing": changes}}}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"band": {"start_mhz": 345}}, "band.start_mhz .* sensitivity table covers 50 to 350"),
        ({"lightcone": {"box_mpc": 300}}, "lightcone.box_mpc is 300, but cube.field_deg"),
        ({"lightcone": {"depth_cells": 16}}, "lightcone.depth_cells"),
        ({"field": {"dec_deg": 70}}, "field.dec_deg is at or below the horizon"),
        ({"cube": {"max_baseline": 500}}, "imaging.natural.pixel_arcsec is too coarse"),
        ({"gpr": {"sampler": {"engine": "grid"}}}, "gpr.sampler.engine: grid serves only"),
        ({"gpr": {"fit": ["wegde"]}}, "no model wegde .* Did you mean wedge?"),
        (mixing(variance=["log10_uniform", 1, 1]), "wedge.mixing.variance: the prior .* is empty"),
        (mixing(variance=["uniform", 2, 1]), "wedge.mixing.variance: the prior .* is empty"),
        (mixing(variance=[]), "wedge.mixing.variance: .* is not a prior"),
        (mixing(variance=["uniform", -1, 1]), "wedge.mixing.variance must be positive"),
        (mixing(variance=None), "wedge.mixing needs"),
        (mixing(length_mhz=3), "wedge.mixing needs .* or else"),
        (mixing(varience=1), "wedge.mixing.varience is not .* Did you mean variance?"),
        (mixing(kernel="RBF"), "wedge.mixing.kernel: 'RBF' is unknown. Did you mean rbf?"),
        ({"gpr": {"models": {"wedge": {"signal": None}}}}, "wedge needs a component named signal"),
        (
            {"gpr": {"models": {"wedge": {"signal": {"coherent": False}}}}},
            "wedge.signal is incoherent",
        ),
        (
            {"data": {"nights": [{"noise": "a.h5"}]}},
            "data.nights.0 needs cube, images or visibilities",
        ),
        (
            {"data": {"nights": [{"cube": "a.h5"}], "cube": "b.h5"}},
            "data.cube and data.nights are both",
        ),
        ({"data": {"noise_error": 0}}, "data.noise_error needs data.cube or"),
    ],
)
def test_bad_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        checked_run(config(**changes))


def test_wedge_and_analytic_alone_share_a_no_signal_model():
    names = {name: no_signal_name(model) for name, model in config().gpr.models.items()}
    assert names["wedge"] == names["analytic"]
    assert len(set(names.values())) == len(names) - 1


def test_stand_ins_follow_the_settings():
    assert any("GLEAM" in line for line in stand_ins(checked_run(config())))
    full = checked_run(config(observation={"time_samples": 1440}))
    assert len(stand_ins(full)) == len(stand_ins(checked_run(config()))) - 1

"""Each setting by itself: what a config may hold, and what a user is told when it is wrong."""

import json

import pytest

from dawnsift.errors import InputError
from dawnsift.settings.reading import load_settings, read_config
from dawnsift.settings.whole import Settings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bnad": {}}, "^bnad is not a setting. Did you mean band?"),
        ({"band": {"chanels": 8}}, "band.chanels is not a setting. Did you mean channels?"),
        ({"band": {"channels": "many"}}, "band.channels: 'many' should be a number"),
        ({"band": {"channels": True}}, "band.channels: True should be a number"),
        ({"band": {"channels": 9.5}}, "band.channels: 9.5 should be a valid integer"),
        ({"band": {"channels": 3}}, "band.channels: 3 should be greater than or equal to 8"),
        ({"band": {"channel_mhz": float("nan")}}, "band.channel_mhz: nan should be a finite"),
        ({"band": None}, "band: None should be a mapping"),
        ({"name": "../up"}, "name: '../up' may hold only"),
        ({"imaging": {"natural": {"weighting": "x"}}}, "natural.weighting is not a setting"),
        ({"spectrum": {"k_edges_h_mpc": [0.2, 0.1]}}, "spectrum.k_edges_h_mpc: .* should ascend"),
        ({"spectrum": {"taper": "Hann"}}, "spectrum.taper: 'Hann' should be 'hann'"),
        ({"gpr": {"fit": "wedge"}}, "gpr.fit: 'wedge' should be a list"),
        ({"gpr": {"fit": ["wedge", "wedge"]}}, "gpr.fit: .* should hold no value twice"),
        ({"gpr": {"models": {"layered": {"signal": {"k_h_mpc": [0, 1]}}}}}, "signal.k_h_mpc.0: 0"),
        ({"denoiser": {"ensembles": {"mine": {"use": "test"}}}}, "ensembles.mine needs physics"),
        ({"data": {"nights": [{"cueb": "a"}]}}, "data.nights.0.cueb is not .* Did you mean cube?"),
        ({"data": {"beam": {"fwhm": 3}}}, "data.beam.fwhm is not a setting"),
        ({"data": {"beam": {"gaussian_fwhm_deg": 300}}}, "data.beam.gaussian_fwhm_deg: 300"),
        ({"data": {"noise": {"even": "a.h5"}}}, "data.noise needs odd"),
        ({"data": {"bands_mhz": [[150]]}}, "data.bands_mhz.0 has too few values"),
    ],
)
def test_bad_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        load_settings(changes)


def test_numbers_that_yaml_reads_as_text_are_numbers():
    written = {"imaging": {"clean": {"iterations": "1e6"}, "natural": {"accuracy": "1e-5"}}}
    assert load_settings(written) == Settings()


def test_whole_numbers_are_the_same_however_they_are_written():
    """Seeds and the names of cached folders are digests of settings, so 128.0 must not differ."""
    box = load_settings({"vae": {"box": {"box_mpc": 128.0, "cells": 32.0}}}).vae.box
    assert json.dumps([box.box_mpc, box.cells]) == "[128, 32]"


def test_null_removes_a_component_a_parameter_a_shape_and_an_ensemble():
    settings = load_settings(
        {"gpr": {"models": {"wedge": {"intrinsic": None, "mixing": {"variance": None}}}}},
        {"validation": {"shapes": {"flat": None}}, "denoiser": {"ensembles": {"toy": None}}},
    )
    wedge = settings.gpr.models["wedge"]
    assert list(wedge) == ["mixing", "signal"] and "variance" not in wedge["mixing"]
    assert list(settings.validation.shapes) == ["rising", "knee"]
    assert list(settings.denoiser.ensembles) == ["training", "unseen"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "band: {channels: 16}\nband: {start_mhz: 150}", "band .* lines 1 and 2"),
        ("a.yaml", "data:\n  nights:\n  - cube: a\n    'cube': b", "cube .* lines 3 and 4"),
        ("a.json", '{"seed": 1,\n\t"seed": 2}', "seed .* lines 1 and 2"),
    ],
)
def test_key_that_is_set_twice_is_refused(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name} cannot be read: {message}"):
        read_config(tmp_path / name)


def test_key_may_replace_one_that_was_merged_in(tmp_path):
    (tmp_path / "a.yaml").write_text("a: &a {x: 1, y: 2}\nb: {<<: *a, x: 3}")
    assert read_config(tmp_path / "a.yaml")["b"] == {"x": 3, "y": 2}

from dataclasses import replace

import numpy as np

from dawnsift.core.cosmology import PLANCK_2018
from dawnsift.gpr.vae.decoder import Decoder, to_shape
from dawnsift.gpr.vae.grid import SeenSpectrum, grid_models
from dawnsift.gpr.vae.training import train_vae
from dawnsift.settings.sky import Box
from support import config


def test_stored_decoder_spans_a_two_parameter_family(tmp_path):
    rng, k = np.random.default_rng(1), np.geomspace(0.04, 0.7, 12)
    x = np.log(k / 0.17)
    spectra = np.exp(rng.normal(0, 3, (256, 1)) + rng.normal(0, 0.5, (256, 2)) @ [x, x**2])
    spectra[:6] = 0  # fully ionised
    settings = replace(config().vae.training, epochs=1500, learning_rate=0.03)
    decoder, notes = train_vae(k, spectra, settings, 1)
    decoder.write(tmp_path / "vae.npz", **notes._asdict())
    latent = np.stack(np.meshgrid(*[np.linspace(-4, 4, 120)] * 2), -1).reshape(-1, 2)
    made = to_shape(k, Decoder.read(tmp_path / "vae.npz").delta2(latent))
    misses = [np.std(made - wanted, axis=1).min() for wanted in to_shape(k, spectra[6:56])]
    assert np.median(misses) < 0.05
    assert notes.ionised == 6


def test_whole_grid_has_every_combination_once():
    models = grid_models(config(vae={"models": None}).vae)
    assert len({tuple(model.values()) for model in models}) == len(models) == 4**4 * 3


def test_seen_spectrum_of_white_noise_has_the_power_of_its_cell():
    spectrum, rng = (
        SeenSpectrum(Box(box_mpc=192, cells=48, refinement=1, cosmology=PLANCK_2018), [0.03, 0.16]),
        np.random.default_rng(3),
    )
    k, delta2 = np.mean([spectrum(rng.normal(size=(48, 48, 48))) for _ in range(30)], axis=0)
    np.testing.assert_allclose(delta2, 64 * k**3 / (2 * np.pi**2), rtol=0.15)

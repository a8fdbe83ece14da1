"""Training the VAE of the 21-cm kernel, in torch."""

import itertools
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from dawnsift.core.progress import track
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.gpr.vae.decoder import LEAK, Decoder, to_shape
from dawnsift.settings.gpr import VaeTraining

LATENTS = 2
FAINTEST_MK2 = 1e-6  # a box below this is fully ionised, and has no shape


def _network(widths: list[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for before, after in itertools.pairwise(widths):
        layers += [nn.Linear(before, after), nn.LeakyReLU(LEAK)]
    return nn.Sequential(*layers[:-1])


class TrainingNotes(NamedTuple):
    """What is stored beside a trained decoder."""

    models: int  # that were simulated
    ionised: int  # of those, with too little power to learn from
    rms_error: float  # of the decoded spectra, in ln Delta^2


def train_vae(
    k_mpc: Array, delta2: Array, settings: VaeTraining, seed: int
) -> tuple[Decoder, TrainingNotes]:
    """Train the VAE on spectra [model, k bin] in mK^2, at the k [k bin] in 1/Mpc."""
    usable = np.all(delta2 > FAINTEST_MK2, axis=1)
    if usable.sum() < 2:
        raise InputError("vae.grid: fewer than two models have any 21-cm power in this band.")
    torch.manual_seed(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    shapes = torch.tensor(to_shape(k_mpc, delta2[usable]), dtype=torch.float32, device=device)
    typical = shapes.mean(0)
    shapes -= typical
    encoder = _network([len(k_mpc), *settings.hidden, 2 * LATENTS]).to(device)
    decoder = _network([LATENTS, *settings.hidden, len(k_mpc)]).to(device)
    weights = [*encoder.parameters(), *decoder.parameters()]
    optimiser = torch.optim.Adagrad(weights, lr=settings.learning_rate, fused=device == "cpu")
    for _ in track(range(settings.epochs), "VAE epochs"):
        for batch in shapes[torch.randperm(len(shapes))].split(settings.batch_size):
            mean, log_variance = encoder(batch).chunk(2, dim=1)
            latent = mean + torch.exp(log_variance / 2) * torch.randn_like(mean)
            divergence = (mean**2 + log_variance.exp() - 1 - log_variance).sum(1).mean() / 2
            loss = nn.functional.mse_loss(decoder(latent), batch) + settings.beta * divergence
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    with torch.no_grad():
        linear = [layer for layer in decoder if isinstance(layer, nn.Linear)]
        error = (decoder(encoder(shapes)[:, :LATENTS]) - shapes).square().mean().sqrt()
        linear[-1].bias.add_(typical)
        decoder.cpu()
        layers = [(each.weight.T.double().numpy(), each.bias.double().numpy()) for each in linear]
    notes = TrainingNotes(len(delta2), int((~usable).sum()), float(error))
    return Decoder(k_mpc, layers), notes

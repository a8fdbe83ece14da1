"""One evaluation of `analytic` at new parameters, on 121 channels. ps_eor is only ever a peer."""

import numpy as np

from dawnsift.gpr.likelihood import Likelihood
from gp_case import Case, Peer
from timing import best_of, installed, row


def compare(suffix, longest):
    case, peer_seconds = Case(longest), None
    points = case.truth * case.rng.uniform(0.8, 1.2, (256, len(case.truth)))
    if installed("ps_eor"):
        peer = Peer(case, halves=2).log_likelihood
        ours = 2 * Likelihood(case.model, centred=False)(points[:4])
        np.testing.assert_allclose(ours, [peer(point) for point in points[:4]], rtol=1e-7)
        peer_seconds = best_of(lambda: [peer(point) for point in points[:16]]) / 16
    likelihood = Likelihood(case.model)
    batched = best_of(lambda: likelihood(points)) / len(points)
    single = best_of(lambda: [likelihood(point) for point in points[:, None]]) / len(points)
    yield row(f"likelihood{suffix}", batched, "ps_eor", peer_seconds)
    yield row(f"likelihood_unbatched{suffix}", single, "ps_eor", peer_seconds)
    unit = case.model.to_unit(points[:64])
    yield row(f"gradient{suffix}", best_of(lambda: likelihood.with_gradient(unit)) / 64, None, None)


def rows(full):
    yield from compare("", 250)
    yield from compare("_large", 500)
    wide = Case(250, freq=122e6 + 2.5e4 * np.arange(1024))
    likelihood, points = Likelihood(wide.model), np.tile(wide.truth, (4, 1))
    yield row("likelihood_1024_channels", best_of(lambda: likelihood(points), 3) / 4, None, None)

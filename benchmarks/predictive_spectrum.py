"""The spectra of fields drawn at many posterior points, as many as the demo draws.

ps_eor predicts once a point. Without --full it is timed on ten of the points.
"""

import numpy as np

from dawnsift.core.result import Result
from dawnsift.gpr.estimator import Estimator
from gp_case import Case, Peer
from inputs import DEMO
from timing import best_of, installed, row, timed

SETTINGS = DEMO.spectrum
POINTS, FIELDS, _ = SETTINGS.draws


def peer_fields(peer, points, longest):
    """It takes the spectrum of every field, and gives the fields."""
    import torch
    from ps_eor.pspec import PowerSpectraBuilder

    estimator = PowerSpectraBuilder().get(peer.cube, umax=longest, primary_beam="no_pb")
    fields = []
    for point in points:
        peer.move_to(point)
        with torch.no_grad():
            means, covariances = peer.process.predict(peer.kernels["signal"])
        bins = [(mean.numpy(), own.numpy()) for mean, own in zip(means, covariances, strict=True)]
        fields += [peer.binned.gen_cube(bins) for _ in range(FIELDS)]
        for field in fields[-FIELDS:]:
            estimator.get_ps3d(SETTINGS.k_edges, field)
    return fields


def compare(name, longest, full):
    case, count, peer_seconds = Case(longest), POINTS if full else 10, None
    points = case.truth * case.rng.normal(1, 1e-3, (1000, len(case.truth)))
    fitted = Result(0, 0, points, np.ones(1000), np.zeros(1000), "none")

    def ours():
        return case.spectrum(fitted)

    if installed("ps_eor"):
        peer = Peer(case, halves=2)
        peer_fields(peer, points[:1], longest)
        seconds, fields = timed(lambda: peer_fields(peer, points[:count], longest))
        peer_seconds = seconds * POINTS / count
        estimator = Estimator.of(case.cube, case.model.data, SETTINGS)
        theirs = np.median(
            [estimator.delta2(np.hsplit(field.data, 2)[0]) for field in fields], axis=0
        )
        np.testing.assert_allclose(ours().delta2_mk2, theirs, rtol=0.05)
    return row(name, best_of(ours, 1), f"ps_eor, timed on {count} of {POINTS} points", peer_seconds)


def rows(full):
    yield compare("predictive_spectrum", 250, full)
    yield compare("predictive_spectrum_large", 500, full)

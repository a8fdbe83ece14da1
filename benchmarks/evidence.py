"""The evidence of `analytic` under the demo's priors, to an error of 0.3 or better.

ps_eor is given one half of the uv plane, so that both solve the same problem. With it, a nested
sampler takes up to hours. So that sampler calls our likelihood, which has the same values, and each
call is counted at the time that ps_eor's takes. Without --full UltraNest is stopped early, and its
ratio is a lower bound. Our time is the mean over five seeds.
"""

import contextlib
import io
import logging

import numpy as np

from dawnsift.gpr.likelihood import Likelihood
from dawnsift.sampling.engines import sample
from gp_case import Case, Peer
from inputs import DEMO
from timing import best_of, installed, row, timed

LIVE_POINTS = 400  # UltraNest's default


def ultranest(case, likelihood, most_calls):
    """UltraNest's seconds outside the likelihood, and its result. It is called as ps_eor calls it."""
    from ultranest import ReactiveNestedSampler

    logging.getLogger("ultranest").addHandler(logging.NullHandler())
    np.random.seed(1)  # noqa: NPY002
    inside = 0.0

    def counted(unit):
        nonlocal inside
        seconds, value = timed(lambda: likelihood.on_unit_cube(unit[None])[0])
        inside += seconds
        return value

    with contextlib.redirect_stdout(io.StringIO()):
        sampler = ReactiveNestedSampler(case.model.names, counted)
        seconds, result = timed(
            lambda: sampler.run(
                min_num_live_points=LIVE_POINTS,
                max_ncalls=most_calls,
                viz_callback=None,
                show_status=False,
            )
        )
    return seconds - inside, result


def nautilus(case, likelihood, most_calls):
    """The same for nautilus, with one network. It always runs to its end."""
    from nautilus import Sampler

    inside = 0.0

    def counted(unit):
        nonlocal inside
        seconds, values = timed(lambda: likelihood.on_unit_cube(unit))
        inside += seconds
        return values

    options = {"n_live": LIVE_POINTS, "n_networks": 1, "vectorized": True, "seed": 1}
    sampler = Sampler(lambda unit: unit, counted, n_dim=len(case.truth), **options)
    seconds, _ = timed(lambda: sampler.run(n_eff=DEMO.gpr.sampler.effective_samples))
    seconds, calls = seconds - inside, sampler.n_like
    # The points of its exploration pull ln Z down by about 0.05. So the value that is checked comes
    # from further draws, whose time is not counted.
    sampler.discard_exploration = True
    sampler.run(n_eff=2000)
    return seconds, {"logz": sampler.log_z, "logzerr": sampler.n_eff**-0.5, "ncall": calls}


def compare(name, longest, sampler, most_calls=None):
    case, peer_seconds = Case(longest), None
    likelihood, settings = Likelihood(case.model, centred=False), DEMO.gpr.sampler
    likelihood.with_gradient(case.model.to_unit(case.truth[None]))
    likelihood(case.truth[None])
    runs = [timed(lambda seed=seed: sample(likelihood.target, settings, seed)) for seed in range(5)]
    seconds, ours = float(np.mean([each for each, _ in runs])), runs[0][1]
    assert ours.log_z_err < 0.3
    if installed("ps_eor") and installed(sampler.__name__):
        peer = Peer(case, halves=1).log_likelihood
        points = case.model.from_unit(ours.draw(16, case.rng))
        np.testing.assert_allclose(likelihood(points), [peer(each) for each in points], rtol=1e-7)
        own, theirs = sampler(case, likelihood, most_calls)
        each_call = best_of(lambda: [peer(each) for each in points]) / len(points)
        peer_seconds = own + theirs["ncall"] * each_call
        if not most_calls:
            print(f"ours: log Z = {ours.log_z:.2f} ± {ours.log_z_err:.2f}")
            print("theirs: log Z = {logz:.2f} ± {logzerr:.2f} in {ncall} calls".format(**theirs))
            error = np.hypot(ours.log_z_err, theirs["logzerr"])
            assert abs(ours.log_z - theirs["logz"]) < 3 * error
    stopped = f", stopped after {most_calls:,} calls" if most_calls else ""
    return row(name, seconds, f"ps_eor with {sampler.__name__}{stopped}", peer_seconds)


def rows(full):
    yield compare("evidence_nautilus", 250, nautilus)
    yield compare("evidence", 250, ultranest, None if full else 200_000)
    yield compare("evidence_large", 500, ultranest, None if full else 150_000)

"""The evidence of `analytic` under the demo's priors, to an error of 0.3 or better.

ps_eor is given one half of the uv plane, so that both solve the same problem. With it, UltraNest
takes most of an hour. So without --full, UltraNest calls our likelihood, which has the same values,
each call is counted at the time that ps_eor's takes, and it is stopped early: the ratio is a lower
bound. Run as a script, this file counts the calls to the end.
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


def ultranest(case, function, most_calls):
    """UltraNest's own seconds, those in the likelihood, and its result. It is called as ps_eor calls it."""
    from ultranest import ReactiveNestedSampler

    logging.getLogger("ultranest").addHandler(logging.NullHandler())
    np.random.seed(1)  # noqa: NPY002
    inside = 0.0

    def counted(unit):
        nonlocal inside
        seconds, value = timed(lambda: function(case.model.from_unit(unit[None])[0]))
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
    return seconds - inside, inside, result


def compare(name, longest, full, most_calls):
    case, peer_seconds = Case(longest), None
    likelihood, settings = Likelihood(case.model, centred=False), DEMO["gpr"]["sampler"]
    likelihood(case.truth[None])
    seconds, ours = timed(lambda: sample(likelihood.on_unit_cube, len(case.truth), settings, 1))
    assert ours.log_z_err < 0.3
    if installed("ps_eor") and installed("ultranest"):
        peer, points = Peer(case, halves=1).log_likelihood, ours.draw(16, case.rng)
        np.testing.assert_allclose(likelihood(points), [peer(each) for each in points], rtol=1e-7)
        function = peer if full else lambda point: likelihood(point[None])[0]
        own, inside, theirs = ultranest(case, function, most_calls)
        each_call = best_of(lambda: [peer(each) for each in points]) / len(points)
        peer_seconds = own + (inside if full else theirs["ncall"] * each_call)
        if not most_calls:
            print(f"ours: log Z = {ours.log_z:.2f} ± {ours.log_z_err:.2f}")
            print("theirs: log Z = {logz:.2f} ± {logzerr:.2f} in {ncall} calls".format(**theirs))
            error = np.hypot(ours.log_z_err, theirs["logzerr"])
            assert abs(ours.log_z - theirs["logz"]) < 3 * error
    stopped = f", stopped after {most_calls:,} calls" if most_calls else ""
    return row(name, seconds, f"ps_eor with UltraNest{stopped}", peer_seconds)


def rows(full):
    yield compare("evidence", 250, full, None if full else 200_000)
    yield compare("evidence_large", 500, full, None if full else 150_000)


if __name__ == "__main__":
    print(compare("evidence", 250, False, None))

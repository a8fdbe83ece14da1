"""Costs of reading a user's data, and of writing results for other tools."""

from dataclasses import replace

from dawnsift.ingest import BASELINES
from dawnsift.settings.whole import Run
from dawnsift.stages.costs.cost import START_MB, START_S, Cost
from dawnsift.stages.digests import files_of

BYTES_A_VALUE = 12  # at least, of one Stokes I visibility in a user's file
COPY_S, GRID_S, AVERAGE_S = 1.5e-7, 1e-7, 5e-7  # a visibility


def _bytes(path: str) -> int:
    return sum(each.stat().st_size for each in files_of(path))


def own_data_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that turns a user's own data into a cube.

    The costs follow from the files' sizes, as if every baseline and channel were used.
    """
    data, channels = run.data, run.band.channels
    nights, imaged = run.nights, sum(bool(night.visibilities) for night in run.nights)
    read_s = 0.1 * channels * sum(bool(night.images) for night in nights)
    join_s = 2 + read_s + len(nights) * (1 + 3 * (channels / 121) ** 3)
    values = [_bytes(path) / BYTES_A_VALUE for n in nights for path in n.visibilities]
    joining = Cost(1, join_s, 1000 + 50 * len(nights), 2 * len(nights))
    if not values:
        return {"own_cube": joining}
    files, each, most = len(values), sum(values) / len(values), max(values)
    total = sum(values) / imaged  # of one night
    if data.transform == BASELINES:
        imaged, joining = (
            0,
            replace(joining, seconds=join_s + AVERAGE_S * sum(values), memory_mb=2500),
        )
    subtract, disk_mb = int(data.subtract), 12e-6 * each
    loss = subtract * run.subtraction.count_loss  # the injection that counts lost signal
    image_mb = START_MB + 1500 + 30e-6 * min(2**25, channels * run.imaging.natural.size**2)
    pixels = run.snapshot.subbands * run.imaging.uniform.size**2
    cycles = run.imaging.clean.major_cycles
    return {
        "own_cube": joining,
        "own_injected_cube": Cost(2 * loss, 3),
        "copy_stokes": Cost(files, 3 + COPY_S * each, 1500, disk_mb, 3 + COPY_S * most),
        "own_sources": Cost(
            subtract * imaged,
            10 + 8 * cycles * GRID_S * total + 5e-6 * pixels,
            image_mb + 170e-6 * pixels,
        ),
        "subtract_sources": Cost(subtract * files, 2 + 3e-6 * each, 1500, disk_mb, 2 + 3e-6 * most),
        "inject": Cost(2 * loss * files, 2 + 3 * GRID_S * most, 2500, disk_mb),
        "own_clean": Cost((subtract + loss) * imaged, 10 + 2 * cycles * GRID_S * total, image_mb),
        "grid_own": Cost(
            (1 + 2 * loss) * imaged, 3 + (2 + 2 * subtract) * GRID_S * total, image_mb, 2
        ),
    }


def export_costs(run: Run) -> dict[str, Cost]:
    """The cost of each rule that exports results for other tools, or joins a run's bands."""
    points, fields, _ = run.spectrum.draws
    challenge_s = 1e-2 * points * fields * bool(run.data.team)
    return {
        "export_model": Cost(len(run.gpr.fitted), 2 + challenge_s, 600, 30),
        "export_spectrum": Cost(1, START_S),
        "join_bands": Cost(len(run.data.bands_mhz) > 1, START_S),
    }

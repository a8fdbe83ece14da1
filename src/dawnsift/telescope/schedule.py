"""The observations that a run's settings describe: the main track, and the snapshot."""

from dataclasses import replace

import numpy as np

from dawnsift.core.observation import SIDEREAL_PER_SOLAR, Observation, sidereal_angle
from dawnsift.core.units import DAY_S
from dawnsift.settings.instrument import SnapshotSettings, TrackSetup
from dawnsift.telescope.layouts import build_telescope


def main_track(setup: TrackSetup) -> Observation:
    """The main observation, centred on the field's transit."""
    settings, centre = setup.observation, setup.field.centre
    telescope = build_telescope(setup.telescope).core(settings.core_radius_m)
    day = settings.date_mjd
    to_go = (centre[0] - telescope.longitude - sidereal_angle(day)) % (2 * np.pi)
    transit = day + to_go / (2 * np.pi * SIDEREAL_PER_SOLAR)
    hours = settings.track_hours
    track = Observation(
        telescope,
        centre,
        start_mjd=round(transit - hours / 48, 8),
        length_s=hours * 3600.0,
        samples=settings.time_samples,
        freq_hz=setup.band.freq_hz,
        channel_hz=setup.band.channel_mhz * 1e6,
        max_baseline_m=settings.max_baseline_m,
        nights=settings.total_hours / hours,
        smearing=settings.bandwidth_smearing,
    )
    return track.condensed() if settings.condensed else track


def central_snapshot(setup: TrackSetup, settings: SnapshotSettings) -> Observation:
    """A short observation at the middle of the track, with all stations and a few wide channels."""
    track = main_track(setup)
    width = len(track.freq_hz) * track.channel_hz / settings.subbands
    low = track.freq_hz[0] - track.channel_hz / 2
    return replace(
        track,
        telescope=build_telescope(setup.telescope),
        start_mjd=track.start_mjd + (track.length_s - settings.seconds) / 2 / DAY_S,
        length_s=settings.seconds,
        samples=1,
        nodes=None,
        freq_hz=low + width * (np.arange(settings.subbands) + 0.5),
        channel_hz=width,
        max_baseline_m=settings.max_baseline_m,
        smearing=False,  # the wide channels stand for narrow ones that are gridded together
    )


def channel_block(track: Observation, start: int, stop: int) -> Observation:
    """The track in the channels from `start` up to `stop`, which one job simulates."""
    return replace(track, freq_hz=track.freq_hz[start:stop])

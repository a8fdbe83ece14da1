"""The observations that a run's settings describe: the main track, and the snapshot."""

from dataclasses import replace

import numpy as np

from dawnsift.core.coordinates import Direction
from dawnsift.core.observation import SIDEREAL_PER_SOLAR, Observation, sidereal_angle
from dawnsift.core.units import DAY_S, Array, Settings
from dawnsift.telescope.layouts import build_telescope


def channels(band: Settings) -> Array:
    """Centres of the channels of the `band` settings, in Hz."""
    return np.round((band["start_mhz"] + band["channel_mhz"] * np.arange(band["channels"])) * 1e6)


def phase_centre(field: Settings) -> Direction:
    """The direction that the `field` settings name."""
    return float(np.radians(field["ra_deg"])), float(np.radians(field["dec_deg"]))


def main_track(setup: Settings) -> Observation:
    """The main observation, centred on the field's transit.

    `setup` holds the `telescope`, `field`, `band` and `observation` settings.
    """
    settings, centre = setup["observation"], phase_centre(setup["field"])
    telescope = build_telescope(setup["telescope"]).core(settings["core_radius_m"])
    day = settings["date_mjd"]
    to_go = (centre[0] - telescope.longitude - sidereal_angle(day)) % (2 * np.pi)
    transit = day + to_go / (2 * np.pi * SIDEREAL_PER_SOLAR)
    hours = settings["track_hours"]
    track = Observation(
        telescope,
        centre,
        start_mjd=round(transit - hours / 48, 8),
        length_s=hours * 3600.0,
        samples=settings["time_samples"],
        freq_hz=channels(setup["band"]),
        channel_hz=setup["band"]["channel_mhz"] * 1e6,
        max_baseline_m=settings["max_baseline_m"],
        nights=settings["total_hours"] / hours,
        smearing=settings["bandwidth_smearing"],
    )
    return track.condensed() if settings["condensed"] else track


def central_snapshot(setup: Settings) -> Observation:
    """The track's central moment with every station, in a few wide channels.

    `setup` holds the `snapshot` settings as well as those of `track`.
    """
    track, settings = main_track(setup), setup["snapshot"]
    width = len(track.freq_hz) * track.channel_hz / settings["subbands"]
    low = track.freq_hz[0] - track.channel_hz / 2
    return replace(
        track,
        telescope=build_telescope(setup["telescope"]),
        start_mjd=track.start_mjd + (track.length_s - settings["seconds"]) / 2 / DAY_S,
        length_s=settings["seconds"],
        samples=1,
        nodes=None,
        freq_hz=low + width * (np.arange(settings["subbands"]) + 0.5),
        channel_hz=width,
        max_baseline_m=settings["max_baseline_m"],
        smearing=False,  # the wide channels stand for narrow ones that are gridded together
    )


def observation_part(setup: Settings) -> Observation:
    """The snapshot if `setup` has its settings, or the track's `channels`: [start, stop)."""
    if "snapshot" in setup:
        return central_snapshot(setup)
    track = main_track(setup)
    return replace(track, freq_hz=track.freq_hz[slice(*setup["channels"])])

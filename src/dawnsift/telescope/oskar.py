"""OSKAR as the simulator. It runs once a channel, and its output is copied to our layout."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from astropy.io import fits

from dawnsift.core.catalogue import Catalogue
from dawnsift.core.coordinates import to_radec
from dawnsift.core.image import Grid, ImageCube
from dawnsift.core.observation import Observation
from dawnsift.core.progress import track
from dawnsift.core.seeds import child_seed
from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats import oskar
from dawnsift.formats.atomic import scratch_beside
from dawnsift.formats.measurement_set import read_rows, write_ms
from dawnsift.nufft.ducc import in_reach
from dawnsift.programs import Program
from dawnsift.telescope.beam import MOST_TIMES
from dawnsift.telescope.noise import noise_rms_jy

# OSKAR may take a wider Gaussian for a point, with only a line in its log.
WIDEST_GAUSSIAN = np.radians(1)


def _pixels_as_points(sky: ImageCube, channel: int) -> Catalogue:
    lit = sky.data[channel] != 0
    l, m = sky.grid.lm
    ra, dec = to_radec(l[lit], m[lit], sky.grid.centre)
    return Catalogue.power_laws(ra, dec, sky.data[channel][lit], 1e8, np.zeros(len(ra)))


class Oskar:
    """An `engine.Simulator` that runs OSKAR."""

    def __init__(self, program: Program, threads: int = 1) -> None:
        self._program, self._threads = program, threads

    def _run(
        self,
        application: str,
        folder: Path,
        observation: Observation,
        freq: float,
        own: oskar.Sections,
    ) -> None:
        """Run one channel. `own` adds to the settings, section by section."""
        element = observation.telescope.element.title()
        gpu = self._program.uses_gpu
        sections: oskar.Sections = {
            # Single precision errs by 1e-3, which is more than the signal.
            "simulator": {
                "double_precision": True,
                "use_gpus": gpu,
                "num_devices": 1 if gpu else self._threads,
            },
            "observation": {
                "phase_centre_ra_deg": np.degrees(observation.centre[0]),
                "phase_centre_dec_deg": np.degrees(observation.centre[1]),
                "start_frequency_hz": freq,
                "start_time_utc": observation.start_mjd,
                "length": observation.length_s,
                "num_time_steps": observation.samples,
            },
            "telescope": {
                "input_directory": "telescope.tm",
                "pol_mode": "Scalar",
                "allow_station_beam_duplication": True,
                "normalise_beams_at_phase_centre": True,
                "aperture_array/element_pattern/enable_numerical": False,
                "aperture_array/element_pattern/functional_type": element,
            },
        }
        for section, settings in own.items():
            sections[section] = sections.get(section, {}) | settings
        oskar.write_settings(folder / "run.ini", application, sections)
        self._program.run([application, "run.ini"], folder)

    def _observe(
        self,
        path: str | Path,
        observation: Observation,
        prepare: Callable[[Path, int], oskar.Sections],
        band_limit: Grid | None = None,
    ) -> None:
        """Simulate each channel with the settings that `prepare` gives, and join the results."""
        if observation.nodes:
            raise InputError(
                "OSKAR's times are evenly spaced, so it cannot observe a condensed track."
            )
        count, freqs = len(observation.telescope.stations), observation.freq_hz
        first, second = observation.baselines
        # OSKAR's own baseline filter leaves unflagged zeros, so rows are picked out afterwards.
        rows, pairs = first * (2 * count - first - 3) // 2 + second - 1, count * (count - 1) // 2
        with scratch_beside(path) as folder:
            oskar.write_telescope(folder / "telescope.tm", observation.telescope)
            for channel in track(range(len(freqs)), "OSKAR channels"):
                own = prepare(folder, channel)
                own["interferometer"] = own.get("interferometer", {}) | {
                    "ms_filename": f"{channel}.ms",
                    "channel_bandwidth_hz": observation.channel_hz * observation.smearing,
                    "max_time_samples_per_block": 1
                    if observation.samples < 8 * self._threads
                    else 8,
                }
                self._run("oskar_sim_interferometer", folder, observation, freqs[channel], own)

            def samples() -> Iterator[Array]:
                for number, mjd in enumerate(observation.times_mjd):
                    files = (folder / f"{channel}.ms" for channel in range(len(freqs)))
                    vis = np.array(
                        [read_rows(f, "DATA", number * pairs, pairs)[rows, 0, 0] for f in files]
                    )
                    yield (
                        vis * in_reach(observation.uvw(mjd), freqs, band_limit).T
                        if band_limit
                        else vis
                    )

            write_ms(path, observation, samples())

    def simulate_sky(
        self,
        path: str | Path,
        observation: Observation,
        sky: Catalogue | ImageCube,
        beam: bool = True,
    ) -> None:
        if isinstance(sky, Catalogue) and np.any(sky.shape[:, 0] > WIDEST_GAUSSIAN):
            raise InputError("OSKAR cannot be trusted with a Gaussian source wider than a degree.")

        def prepare(folder: Path, channel: int) -> oskar.Sections:
            sources = sky if isinstance(sky, Catalogue) else _pixels_as_points(sky, channel)
            oskar.write_sky(folder / "sky.osm", sources, observation.freq_hz[channel])
            return {
                "sky": {"oskar_sky_model/file": "sky.osm"} if len(sources) else {},
                "telescope": {} if beam else {"station_type": "Isotropic"},
            }

        self._observe(path, observation, prepare, sky.grid if isinstance(sky, ImageCube) else None)

    def simulate_noise(self, path: str | Path, observation: Observation, seed: int) -> None:
        rms = np.sqrt(2) * noise_rms_jy(observation)  # scalar mode divides by this

        def prepare(folder: Path, channel: int) -> oskar.Sections:
            # OSKAR's draws ignore the frequency, so one seed would give spectrally smooth noise.
            own_seed = child_seed(seed, round(observation.freq_hz[channel]))
            noise = {
                "enable": True,
                "seed": own_seed,
                "freq": "Observation settings",
                "rms": "Range",
            }
            noise |= {"rms/start": rms[channel], "rms/end": rms[channel]}
            return {"interferometer": {f"noise/{key}": value for key, value in noise.items()}}

        self._observe(path, observation, prepare)

    def beam_image(self, observation: Observation, grid: Grid) -> Array:
        # An odd size puts a pixel on the phase centre, and the field runs between pixel centres.
        pattern: dict[str, object] = {
            "beam_image/size": grid.size + 1,
            "beam_image/fov_deg": np.degrees(2 * np.arcsin(grid.pixel * grid.size / 2)),
            "root_path": "beam",
            "station_outputs/fits_image/auto_power": True,
        }
        own: oskar.Sections = {
            "beam_pattern": pattern,
            "observation": {"num_time_steps": min(observation.samples, MOST_TIMES)},
        }
        planes = []
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            oskar.write_telescope(folder / "telescope.tm", observation.telescope)
            for freq in observation.freq_hz:
                self._run("oskar_sim_beam_pattern", folder, observation, freq, own)
                power = fits.getdata(next(folder.glob("beam*AUTO_POWER*.fits")), memmap=False)
                planes.append(power.reshape(-1, *power.shape[-2:]).mean(axis=0)[:-1, :-1])
        return np.array(planes, float)

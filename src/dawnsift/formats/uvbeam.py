"""A primary beam in pyuvdata's own format."""

import numpy as np
from pyuvdata import UVBeam

from dawnsift.core.units import Array
from dawnsift.errors import InputError
from dawnsift.formats.correlations_uvdata import offline

KIND = "a beam of pyuvdata's"
# Stokes I, or else the parallel hands XX, YY, RR and LL, by their numbers in AIPS.
TOTAL_POWER = ([1], [-5, -6, -1, -2])


class UvBeamFile:
    """The Stokes I power beam in a `UVBeam` file, normalised to a peak of one.

    An E-field beam is converted to power. Without Stokes I, the parallel hands are averaged.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        with offline(path, KIND):
            self._beam = beam = UVBeam.from_file(path, run_check=False)
            if beam.beam_type == "efield":
                beam.efield_to_power(calc_cross_pols=False, run_check=False)
            beam.peak_normalize()
        held = [np.isin(beam.polarization_array, each) for each in TOTAL_POWER]
        self._hands = next((each for each in held if each.any()), None)
        if self._hands is None:
            raise InputError(f"{path} has neither Stokes I nor a parallel hand.")
        self.freq_hz: Array = beam.freq_array
        axis = beam.axis2_array if beam.pixel_coordinate_system == "az_za" else [np.pi]
        self._widest = float(np.max(axis))

    def power(self, azimuth: Array, zenith_angle: Array, channel: int) -> Array:
        """Interpolate one channel of the beam to some directions.

        The two angles are in radians and have the shape of the result. The azimuth runs from east
        to north. The beam is zero beyond the file's largest zenith angle.
        """
        power, within = np.zeros(azimuth.shape), zenith_angle <= self._widest
        with offline(self.path, KIND):
            values, _ = self._beam.select(freq_chans=[channel], inplace=False).interp(
                az_array=azimuth[within] % (2 * np.pi), za_array=zenith_angle[within]
            )
        power[within] = values[0, self._hands, 0].real.mean(axis=0)
        return power

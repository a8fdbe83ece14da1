"""From users' visibilities, images and cubes to the `VisibilityCube` that is fitted."""

from typing import Final

# What `data.noise` may be, if not files.
STOKES_V, TIME_DIFFERENCES, NIGHT_DIFFERENCES, CHANNEL_DIFFERENCES = NOISE_WORDS = (
    "stokes_v",
    "time_differences",
    "night_differences",
    "channel_differences",
)
# What `data.transform` may be.
IMAGES: Final = "images"
BASELINES: Final = "baselines"

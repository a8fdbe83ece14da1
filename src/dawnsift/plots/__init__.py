"""Figures and the report."""

DENOISER_FIGURES = (
    "denoiser-02-cylindrical-spectrum",
    "denoiser-03-diffusion",
    "denoiser-04-example",
    "denoiser-05-median-error",
    "denoiser-06-error-by-redshift",
    "denoiser-07-other-simulator",
    "denoiser-08-other-simulator-error",
)
INFERENCE_FIGURES = ("denoiser-09-footprints", "denoiser-10-posteriors", "inference-history")

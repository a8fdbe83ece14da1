# dawnsift: from an SKA-Low observation to a 21-cm power spectrum.

from snakemake.utils import min_version

min_version("9")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "rules/common.smk"
include: "rules/cluster.smk"


if SETTINGS.simulated:

    include: "rules/downloads.smk"
    include: "rules/sky.smk"
    include: "rules/observation.smk"
    include: "rules/subtraction.smk"
    include: "rules/imaging.smk"
    include: "rules/cubes.smk"

else:

    include: "rules/own_cube.smk"

    if any(night.visibilities for night in SETTINGS.nights):

        include: "rules/own_visibilities.smk"


include: "rules/spectra.smk"
include: "rules/vae.smk"
include: "rules/gpr.smk"
include: "rules/validation.smk"
include: "rules/export.smk"
include: "rules/denoiser.smk"
include: "rules/inference.smk"
include: "rules/figures.smk"
include: "rules/report.smk"


rule gpr:
    """Rank the foreground models, null-test them, and recover the 21-cm spectrum."""
    input:
        reports(),


rule denoiser:
    """Simulate ensembles, train the denoisers on them, and test them."""
    input:
        figure_stages.figure_files(SETTINGS, "denoiser"),


rule inference:
    """Fit the first galaxies' parameters to a 21-cm spectrum, in each of the three variants."""
    input:
        f"{SETTINGS.folder}/summary.json",
        figure_stages.figure_files(SETTINGS, "inference"),


rule figures:
    """Every figure and table of both papers, or with your own data those that they allow."""
    input:
        in_every_band(figure_stages.every_figure),


rule export:
    """The spectra as tables, and each model's components as cubes, for other tools."""
    input:
        in_every_band(export_files),


rule all:
    default_target: True
    input:
        rules.gpr.input,
        rules.denoiser.input if SETTINGS.simulated else [],
        rules.inference.input if SETTINGS.simulated else [],
        rules.figures.input,
        rules.export.input,


rule validate:
    """Injections, null realisations and coverage: whether the error bars and verdicts hold."""
    input:
        reports(),


rule chain_check:
    """Fit with the injected signal's own shape: a test of the chain, not a result."""
    input:
        f"{SETTINGS.folder}/gpr/chain_check.json",


rule inference_coverage:
    """Repeat the inference on many mocks, and count how often its intervals hold the truth."""
    input:
        f"{SETTINGS.folder}/summary.json",

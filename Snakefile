# dawnsift: from an SKA-Low observation to a 21-cm power spectrum.


configfile: f"{workflow.basedir}/config/config.yaml"


include: "rules/common.smk"
include: "rules/cluster.smk"


if SIMULATED:

    include: "rules/downloads.smk"
    include: "rules/sky.smk"
    include: "rules/observation.smk"
    include: "rules/subtraction.smk"
    include: "rules/imaging.smk"
    include: "rules/cubes.smk"

else:

    include: "rules/common_own_data.smk"
    include: "rules/own_cube.smk"

    if any(night.visibilities for night in NIGHTS.values()):

        include: "rules/own_visibilities.smk"


include: "rules/spectra.smk"
include: "rules/vae.smk"
include: "rules/gpr.smk"
include: "rules/validation.smk"
include: "rules/export.smk"
include: "rules/common_denoiser.smk"
include: "rules/denoiser.smk"
include: "rules/common_inference.smk"
include: "rules/inference.smk"
include: "rules/common_figures.smk"
include: "rules/figures.smk"
include: "rules/report.smk"
include: "rules/bands.smk"


rule gpr:
    """Rank the foreground models, null-test them, and recover the 21-cm spectrum."""
    input:
        f"{RUN}/summary.json",
        f"{RUN}/report.html",
        other_bands("gpr"),


rule denoiser:
    """Simulate ensembles, train the denoisers on them, and test them."""
    input:
        rules.denoiser_figures.output,


rule inference:
    """Fit the first galaxies' parameters to a 21-cm spectrum, in each of the three variants."""
    input:
        f"{RUN}/summary.json",
        rules.inference_figures.output,


rule figures:
    """Every figure and table of both papers, or with your own data those that they allow."""
    input:
        FIGURES,
        other_bands("figures"),


rule export:
    """The spectra as tables, and each model's components as cubes, for other tools."""
    input:
        EXPORTS,
        other_bands("export"),


rule all:
    default_target: True
    input:
        rules.gpr.input,
        rules.denoiser.input if SIMULATED else [],
        rules.inference.input if SIMULATED else [],
        rules.figures.input,
        rules.export.input,


rule validate:
    """Injections, null realisations and coverage: whether the error bars and verdicts hold."""
    input:
        f"{RUN}/summary.json",
        f"{RUN}/report.html",
        other_bands("validate"),


rule chain_check:
    """Fit with the injected signal's own shape: a test of the chain, not a result."""
    input:
        f"{RUN}/gpr/chain_check.json",


rule inference_coverage:
    """Repeat the inference on many mocks, and count how often its intervals hold the truth."""
    input:
        f"{RUN}/summary.json",

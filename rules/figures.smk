# The figures and tables of both papers. No other rule but the report depends on these.


rule sky_figures:
    """The first paper's Figures 1 to 6."""
    input:
        expand(
            f"{RUN}/images/deconvolved/{{component}}.fits", component=[*SKY_FILES, "noise", "data"]
        ),
    output:
        figure_files("sky"),
    log:
        f"{RUN}/logs/sky_figures.log",
    benchmark:
        f"{RUN}/benchmarks/sky_figures.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("sky_figures"),
    params:
        settings=declared(*TRACK, "snapshot", "cube.field_deg"),
        drawing=drawing("sky"),
    script:
        "../scripts/sky_figures.py"


rule gpr_figures:
    """The run's result, the first paper's Figures 7 to 12, and the checks of each model."""
    input:
        summary=f"{RUN}/gpr/summary.json",
        spectra=expand(
            f"{RUN}/spectra/{{cube}}.npz", cube=["signal", "observed"] * SIMULATED + ["data"]
        ),
    output:
        figure_files("gpr"),
    log:
        f"{RUN}/logs/gpr_figures.log",
    benchmark:
        f"{RUN}/benchmarks/gpr_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("gpr_figures"),
    params:
        drawing=drawing("gpr"),
    script:
        "../scripts/gpr_figures.py"


rule posterior_figures:
    """The first paper's Figures B1 to B5, and the same for other models."""
    input:
        [fit_file("data", model) for model in MODELS],
    output:
        figure_files("posterior"),
    log:
        f"{RUN}/logs/posterior_figures.log",
    benchmark:
        f"{RUN}/benchmarks/posterior_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("posterior_figures"),
    params:
        drawing=drawing("posterior"),
        models=POSTERIORS,
    script:
        "../scripts/posterior_figures.py"


rule validation_figures:
    """What `snakemake validate` found."""
    input:
        summary=f"{RUN}/gpr/summary.json",
        validation=f"{RUN}/validation/summary.json",
    output:
        figure_files("validation"),
    log:
        f"{RUN}/logs/validation_figures.log",
    benchmark:
        f"{RUN}/benchmarks/validation_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("validation_figures"),
    params:
        drawing=drawing("validation"),
    script:
        "../scripts/validation_figures.py"


rule gpr_tables:
    """The first paper's Tables 1 to 6 and A1 to A5, which hold settings alone."""
    output:
        figure_files("tables"),
    log:
        f"{RUN}/logs/gpr_tables.log",
    benchmark:
        f"{RUN}/benchmarks/gpr_tables.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("gpr_tables"),
    params:
        drawing=drawing("tables"),
        settings=declared("lightcone", "imaging", "subtraction", "vae"),
        models=MODELS,
        priors=PRIORS,
    script:
        "../scripts/gpr_tables.py"


rule workflow_figure:
    """The graph of the rules, in place of the second paper's flowchart. It asks Snakemake for it."""
    output:
        figure_files("workflow"),
    log:
        f"{RUN}/logs/workflow_figure.log",
    benchmark:
        f"{RUN}/benchmarks/workflow_figure.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("workflow_figure"),
    params:
        drawing=drawing("workflow"),
        snakemake=[sys.executable, "-m", "snakemake", "--snakefile", workflow.main_snakefile],
        overlay={
            key: value
            for key, value in workflow.config_settings.overwrite_config.items()
            if key in RESULTS_CONFIG
        },
        targets=[
            f"{RUN}/gpr/summary.json",
            *rules.hera_noise.output,
            *rules.inference_summary.output,
        ],
        chains={rule: target for target, costs in by_target(SETTINGS).items() for rule in costs},
    script:
        "../scripts/workflow_figure.py"


rule denoiser_figures:
    """The second paper's Table 1 and Figures 2 to 8, from this run's tests."""
    input:
        scores=expand(f"{RUN}/denoiser/tests/{{test}}.json", test=TESTS),
        arrays=expand(f"{RUN}/denoiser/tests/{{test}}.npz", test=TESTS),
        hera=f"{RUN}/denoiser/hera-noise.npz",
    output:
        figure_files("denoiser"),
    log:
        f"{RUN}/logs/denoiser_figures.log",
    benchmark:
        f"{RUN}/benchmarks/denoiser_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("denoiser_figures"),
    params:
        drawing=drawing("denoiser"),
        tests=TESTS,
    script:
        "../scripts/denoiser_figures.py"


rule inference_figures:
    """The second paper's Figures 9 and 10, and the reionisation history."""
    input:
        DENOISER_INPUT,
        **posterior_files(SimpleNamespace(variant="denoised")),
        fits=rules.inference_summary.input.fits,
        summary=f"{INFERRED}/summary.json",
    output:
        figure_files("inference"),
    log:
        f"{RUN}/logs/inference_figures.log",
    benchmark:
        f"{RUN}/benchmarks/inference_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("inference_figures"),
    params:
        drawing=drawing("inference"),
        problem=plain(PROBLEM),
    script:
        "../scripts/inference_figures.py"

# The figures and tables of both papers. No other rule but the report depends on these.


rule sky_figures:
    """The first paper's Figures 1 to 6."""
    input:
        inputs("sky_figures"),
    output:
        figure_outputs("sky"),
    log:
        "results/{run}/logs/sky_figures.log",
    benchmark:
        "results/{run}/benchmarks/sky_figures.tsv"
    conda:
        "../envs/radio.yaml"
    resources:
        **resources("sky_figures"),
    params:
        recipe=recipe("sky_figures"),
    script:
        "../scripts/sky_figures.py"


rule gpr_figures:
    """The run's result, the first paper's Figures 7 to 12, and the checks of each model."""
    input:
        inputs("gpr_figures"),
    output:
        figure_outputs("gpr"),
    log:
        "results/{run}/logs/gpr_figures.log",
    benchmark:
        "results/{run}/benchmarks/gpr_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("gpr_figures"),
    params:
        recipe=recipe("gpr_figures"),
    script:
        "../scripts/gpr_figures.py"


rule posterior_figures:
    """The first paper's Figures B1 to B5, and the same for other models."""
    input:
        inputs("posterior_figures"),
    output:
        figure_outputs("posterior"),
    log:
        "results/{run}/logs/posterior_figures.log",
    benchmark:
        "results/{run}/benchmarks/posterior_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("posterior_figures"),
    params:
        recipe=recipe("posterior_figures"),
    script:
        "../scripts/posterior_figures.py"


rule validation_figures:
    """What `snakemake validate` found."""
    input:
        inputs("validation_figures"),
    output:
        figure_outputs("validation"),
    log:
        "results/{run}/logs/validation_figures.log",
    benchmark:
        "results/{run}/benchmarks/validation_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("validation_figures"),
    params:
        recipe=recipe("validation_figures"),
    script:
        "../scripts/validation_figures.py"


rule gpr_tables:
    """The first paper's Tables 1 to 6 and A1 to A5, which hold settings alone."""
    input:
        inputs("gpr_tables"),
    output:
        figure_outputs("tables"),
    log:
        "results/{run}/logs/gpr_tables.log",
    benchmark:
        "results/{run}/benchmarks/gpr_tables.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("gpr_tables"),
    params:
        recipe=recipe("gpr_tables"),
    script:
        "../scripts/gpr_tables.py"


rule workflow_figure:
    """The graph of the rules, in place of the second paper's flowchart. It asks Snakemake for it."""
    input:
        inputs("workflow_figure"),
    output:
        figure_outputs("workflow"),
    log:
        "results/{run}/logs/workflow_figure.log",
    benchmark:
        "results/{run}/benchmarks/workflow_figure.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("workflow_figure"),
    params:
        recipe=recipe("workflow_figure"),
        snakemake=[sys.executable, "-m", "snakemake", "--snakefile", workflow.main_snakefile],
    script:
        "../scripts/workflow_figure.py"


rule denoiser_figures:
    """The second paper's Table 1 and Figures 2 to 8, from this run's tests."""
    input:
        inputs("denoiser_figures"),
    output:
        figure_outputs("denoiser"),
    log:
        "results/{run}/logs/denoiser_figures.log",
    benchmark:
        "results/{run}/benchmarks/denoiser_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("denoiser_figures"),
    params:
        recipe=recipe("denoiser_figures"),
    script:
        "../scripts/denoiser_figures.py"


rule inference_figures:
    """The second paper's Figures 9 and 10, and the reionisation history."""
    input:
        inputs("inference_figures"),
    output:
        figure_outputs("inference"),
    log:
        "results/{run}/logs/inference_figures.log",
    benchmark:
        "results/{run}/benchmarks/inference_figures.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("inference_figures"),
    params:
        recipe=recipe("inference_figures"),
    script:
        "../scripts/inference_figures.py"

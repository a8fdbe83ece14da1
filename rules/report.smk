# The report.


rule report:
    """One self-contained page."""
    input:
        summary=f"{RUN}/gpr/summary.json",
        spectra=expand(f"{RUN}/spectra/{{cube}}.npz", cube=["signal", "observed"] * SIMULATED + ["data"]),
        images=expand(
            f"{RUN}/images/deconvolved/{{component}}.fits", component=[*DATASETS["data"], "data"] if SIMULATED else []
        ),
    output:
        f"{RUN}/report.html",
    log:
        f"{RUN}/logs/report.log",
    benchmark:
        f"{RUN}/benchmarks/report.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("report"),
    params:
        version=STAGE_VERSIONS["comparison"],
    script:
        "../scripts/report.py"


rule summary:
    """One file for every analysis that this run was asked for, or that an earlier one left."""
    input:
        lambda w: summary_parts(asked=True),
    output:
        f"{RUN}/summary.json",
    log:
        f"{RUN}/logs/summary.log",
    benchmark:
        f"{RUN}/benchmarks/summary.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("summary"),
    params:
        earlier=lambda w: {
            path: file_digest(path) for path in summary_parts(asked=False) if os.path.exists(path)
        },
    script:
        "../scripts/summary.py"

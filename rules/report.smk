# The report.


rule report:
    """One self-contained page."""
    input:
        summary=f"{RUN}/summary.json",
        spectra=expand(f"{RUN}/spectra/{{cube}}.npz", cube=["signal", "observed", "data"]),
        images=expand(
            f"{RUN}/images/deconvolved/{{component}}.fits", component=[*DATASETS["data"], "data"]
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

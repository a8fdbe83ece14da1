# The summary and the report, of every chain that this command asks for or that is up to date.


report: "captions/workflow.rst"


rule summary:
    """The numbers of every chain, in one file."""
    input:
        inputs("summary"),
    output:
        "results/{run}/summary.json",
    log:
        "results/{run}/logs/summary.log",
    benchmark:
        "results/{run}/benchmarks/summary.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("summary"),
    params:
        recipe=recipe("summary"),
    script:
        "../scripts/summary.py"


rule input_digests:
    """The SHA-256 of what the GPR chain was given, and of the cube and kernel that it fitted."""
    input:
        inputs("input_digests"),
    output:
        "results/{run}/inputs.json",
    log:
        "results/{run}/logs/input_digests.log",
    benchmark:
        "results/{run}/benchmarks/input_digests.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("input_digests"),
    params:
        recipe=recipe("input_digests"),
    script:
        "../scripts/input_digests.py"


rule report:
    """One self-contained page."""
    input:
        inputs("report"),
    output:
        "results/{run}/report.html",
    log:
        "results/{run}/logs/report.log",
    benchmark:
        "results/{run}/benchmarks/report.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("report"),
    params:
        recipe=recipe("report"),
        packages=[path for path in sys.path if path.endswith("-packages")],
    script:
        "../scripts/report.py"


if len(RUNS) > 1:

    rule join_bands:
        """One summary of all the bands, and a page that leads to each one's report."""
        input:
            inputs("join_bands"),
        output:
            summary=f"{PLAN.folder}/summary.json",
            page=f"{PLAN.folder}/report.html",
        log:
            f"{PLAN.folder}/logs/join_bands.log",
        benchmark:
            f"{PLAN.folder}/benchmarks/join_bands.tsv"
        localrule: True
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("join_bands"),
        params:
            recipe=recipe("join_bands"),
        script:
            "../scripts/join_bands.py"

# The summary and the report, of every chain that this command asks for or that an earlier one left.


report: "captions/workflow.rst"


SUMMARIES = {
    "gpr": [f"{RUN}/gpr/summary.json"],
    "validation": [f"{RUN}/validation/summary.json"],
    "inference": [f"{INFERRED}/summary.json"],
    "coverage": [f"{INFERRED}/coverage.json"],
}
GPR_FIGURES = figure_files(*["sky"] * SIMULATED, "gpr", "posterior")
OTHER_FIGURES = {chain: figure_files(chain) for chain in ("validation", "denoiser", "inference")}
FIGURES = GPR_FIGURES + figure_files("tables", *SECOND_PAPER * SIMULATED)


rule summary:
    """The numbers of every chain, in one file."""
    input:
        lambda w: wanted(SUMMARIES),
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
        earlier=lambda w: left_earlier(SUMMARIES),
        parts=SUMMARIES,
    script:
        "../scripts/summary.py"


rule input_digests:
    """The SHA-256 of what the GPR chain was given, and of the cube and kernel that it fitted."""
    input:
        USER_FILES,
        f"{RUN}/cubes/data.h5",
        [f"{VAE}.npz"] * LEARNED,
    output:
        f"{RUN}/inputs.json",
    log:
        f"{RUN}/logs/input_digests.log",
    benchmark:
        f"{RUN}/benchmarks/input_digests.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("input_digests"),
    script:
        "../scripts/input_digests.py"


rule report:
    """One self-contained page."""
    input:
        summary=f"{RUN}/summary.json",
        figures=lambda w: GPR_FIGURES + wanted(OTHER_FIGURES),
        digests=f"{RUN}/inputs.json",
    output:
        f"{RUN}/report.html",
    log:
        f"{RUN}/logs/report.log",
    benchmark:
        f"{RUN}/benchmarks/report.tsv"
    localrule: True
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("report"),
    params:
        code=PLOTS,
        earlier=lambda w: left_earlier(OTHER_FIGURES),
        settings=RESULTS_CONFIG,
        packages=[path for path in sys.path if path.endswith("-packages")],
    script:
        "../scripts/report.py"

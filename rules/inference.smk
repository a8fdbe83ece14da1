# Forward models, and the posterior of each variant.


rule measurements:
    """The 21-cm data: the HERA mock, the GPR chain's best spectrum, or the user's table."""
    input:
        source=data_source(),
        window=[os.path.expanduser(INFERENCE.window)] if INFERENCE.window else [],
    output:
        MEASUREMENTS,
    log:
        f"{RUN}/logs/measurements.log",
    benchmark:
        f"{RUN}/benchmarks/measurements.tsv"
    conda:
        "../envs/hera.yaml"
    resources:
        **resources("measurements"),
    params:
        version=STAGE_VERSIONS["inference"],
        settings=declared(*MEASURED, *["spectrum"] * (INFERENCE.data == "gpr")),
    script:
        "../scripts/measurements.py"


rule design:
    """The parameters of one round of simulations."""
    input:
        design=lambda w: simulations(*ROUNDS[: ROUNDS.index(w.batch)], borrowed=False),
        data=lambda w: [MEASUREMENTS] * (w.batch != ROUNDS[0] and INFERENCE.likelihoods.spectrum),
        denoiser=lambda w: DENOISER_INPUT * (w.batch != ROUNDS[0]),
    output:
        f"{INFERRED}/simulations-{SIMULATIONS_KEY}/{{batch}}.npz",
    log:
        f"{RUN}/logs/design/{{batch}}.log",
    benchmark:
        f"{RUN}/benchmarks/design/{{batch}}.tsv"
    wildcard_constraints:
        batch=r"round-\d+",
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("design"),
    params:
        # The first round covers the prior, and depends on no likelihood.
        version=lambda w: STAGE_VERSIONS["inference"] if w.batch != ROUNDS[0] else None,
        problem=lambda w: INTERPOLATED if w.batch != ROUNDS[0] else None,
        settings=declared("inference.free", "inference.fixed"),
        variants=VARIANTS,
        points=lambda w: DESIGN.rounds[ROUNDS.index(w.batch)],
        seed=lambda w: seed("design", w.batch),
    script:
        "../scripts/design.py"


rule forward_models:
    """Some of one batch's simulations. All the variants share them."""
    input:
        lambda w: expand(rules.design.output, batch=SIMULATION_BATCHES[w.batch][2]),
    output:
        f"{INFERRED}/simulations-{SIMULATIONS_KEY}/{{batch}}/{{job}}.npz",
    log:
        f"{RUN}/logs/forward_models/{{batch}}/{{job}}.log",
    benchmark:
        f"{RUN}/benchmarks/forward_models/{{batch}}/{{job}}.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("forward_models"),
    params:
        settings=declared("inference.model", "inference.fixed"),
        seeds=lambda w: SIMULATION_BATCHES[w.batch][0],
        jobs=lambda w: SIMULATION_BATCHES[w.batch][1],
    script:
        "../scripts/forward_models.py"


if INFERENCE.sampler.engine == "polychord":

    rule infer:
        """As below, by PolyChord over MPI, in the user's own environment."""
        input:
            posterior_inputs,
        output:
            record=f"{INFERRED}/{{variant}}/fit.json",
            chain=multiext(f"{INFERRED}/{{variant}}/chain", ".txt", ".paramnames"),
        log:
            f"{RUN}/logs/infer/{{variant}}.log",
        benchmark:
            f"{RUN}/benchmarks/infer/{{variant}}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("infer", ranks=SETTINGS.programs.polychord.ranks),
        params:
            task=lambda w: json.dumps(posterior_task(w)),
        shell:
            "{POLYCHORD_RANKS:q} infer {params.task:q} {output.record:q} {input:q} > {log:q} 2>&1"

else:

    rule infer:
        """The posterior of one variant, or of the external likelihoods alone."""
        input:
            posterior_inputs,
        output:
            record=f"{INFERRED}/{{variant}}/fit.json",
            chain=multiext(f"{INFERRED}/{{variant}}/chain", ".txt", ".paramnames"),
        log:
            f"{RUN}/logs/infer/{{variant}}.log",
        benchmark:
            f"{RUN}/benchmarks/infer/{{variant}}.tsv"
        conda:
            f"../envs/{'cosmology' if INFERENCE.mode== 'direct' else 'analysis'}.yaml"
        resources:
            **resources("infer"),
        params:
            task=posterior_task,
        script:
            "../scripts/infer.py"


rule external_posterior:
    """The posterior of the luminosity functions, optical depth and dark fraction, as a table."""
    input:
        f"{INFERRED}/external/fit.json",
    output:
        EXTERNAL_POSTERIOR,
    log:
        f"{RUN}/logs/external_posterior.log",
    benchmark:
        f"{RUN}/benchmarks/external_posterior.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("external_posterior"),
    params:
        names=Space(INFERENCE.free, INFERENCE.fixed).names,
    script:
        "../scripts/external_posterior.py"


rule inference_summary:
    """Each variant's intervals, bias and history."""
    input:
        fits=expand(f"{INFERRED}/{{variant}}/fit.json", variant=VARIANTS),
        design=simulations(*ROUNDS),
        data=[MEASUREMENTS] * INFERENCE.likelihoods.spectrum,
    output:
        f"{INFERRED}/summary.json",
    log:
        f"{RUN}/logs/inference_summary.log",
    benchmark:
        f"{RUN}/benchmarks/inference_summary.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("inference_summary"),
    params:
        truth=(
            plain(INFERENCE.fixed)
            if INFERENCE.data in ["hera_mock"] + ["gpr"] * SIMULATED
            else None
        ),
        notes={
            "data": INFERENCE.data,
            "forward_model": describe_ensemble(INFERENCE.model.series),
            "window": INFERENCE.window
            or (
                "approximate, from the taper and the beam"
                if INFERENCE.data == "hera_mock"
                else None
            ),
        },
    script:
        "../scripts/inference_summary.py"


rule count_coverage:
    """How often each variant's 68% interval holds the truth, over noise and initial conditions."""
    input:
        DENOISER_INPUT,
        **{
            f"design_{n}": simulations(f"repeat-{n}")
            for n in range(1, INFERENCE.coverage.initial_conditions)
        },
        design_0=simulations(*ROUNDS),
        data=[MEASUREMENTS],
        scatter=simulations("scatter"),
    output:
        f"{INFERRED}/coverage.json",
    log:
        f"{RUN}/logs/count_coverage.log",
    benchmark:
        f"{RUN}/benchmarks/count_coverage.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("count_coverage"),
    params:
        version=STAGE_VERSIONS["inference"],
        settings=declared("inference.coverage"),
        problem=INTERPOLATED,
        variants=VARIANTS,
        seed=seed("coverage"),
        data=lambda w: INFERENCE.data == "hera_mock"
        or sys.exit("Coverage needs `inference: {data: hera_mock}`."),
    script:
        "../scripts/count_coverage.py"

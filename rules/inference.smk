# Forward models, and the posterior of each variant.

SIMULATIONS = simulations_name(SETTINGS)


rule measurements:
    """The 21-cm data: the HERA mock, the GPR chain's best spectrum, or the user's table."""
    input:
        inputs("measurements"),
    output:
        "results/{run}/inference/data.npz",
    log:
        "results/{run}/logs/measurements.log",
    benchmark:
        "results/{run}/benchmarks/measurements.tsv"
    conda:
        "../envs/hera.yaml"
    resources:
        **resources("measurements"),
    params:
        recipe=recipe("measurements"),
    script:
        "../scripts/measurements.py"


rule design:
    """The parameters of one round of simulations."""
    input:
        inputs("design"),
    output:
        f"results/{{run}}/inference/{SIMULATIONS}/{{batch}}.npz",
    log:
        "results/{run}/logs/design/{batch}.log",
    benchmark:
        "results/{run}/benchmarks/design/{batch}.tsv"
    wildcard_constraints:
        batch=r"round-\d+",
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("design"),
    params:
        recipe=recipe("design"),
    script:
        "../scripts/design.py"


rule forward_models:
    """Some of one batch's simulations. All the variants share them."""
    input:
        inputs("forward_models"),
    output:
        f"results/{{run}}/inference/{SIMULATIONS}/{{batch}}/{{job}}.npz",
    log:
        "results/{run}/logs/forward_models/{batch}/{job}.log",
    benchmark:
        "results/{run}/benchmarks/forward_models/{batch}/{job}.tsv"
    conda:
        "../envs/cosmology.yaml"
    resources:
        **resources("forward_models"),
    params:
        recipe=recipe("forward_models"),
    script:
        "../scripts/forward_models.py"


if SETTINGS.inference.sampler.engine == "polychord":

    rule infer:
        """As below, by PolyChord over MPI, in the user's own environment."""
        input:
            inputs("infer"),
        output:
            record="results/{run}/inference/{variant}/fit.json",
            chain=multiext("results/{run}/inference/{variant}/chain", ".txt", ".paramnames"),
        log:
            "results/{run}/logs/infer/{variant}.log",
        benchmark:
            "results/{run}/benchmarks/infer/{variant}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("infer", ranks=SETTINGS.programs.polychord.ranks),
        params:
            recipe=lambda wildcards: json.dumps(recipe("infer")(wildcards)),
        shell:
            "{POLYCHORD_RANKS:q} {params.recipe:q} {PLAN.memory:q} {output:q} > {log:q} 2>&1"

else:

    rule infer:
        """The posterior of one variant, or of the external likelihoods alone."""
        input:
            inputs("infer"),
        output:
            record="results/{run}/inference/{variant}/fit.json",
            chain=multiext("results/{run}/inference/{variant}/chain", ".txt", ".paramnames"),
        log:
            "results/{run}/logs/infer/{variant}.log",
        benchmark:
            "results/{run}/benchmarks/infer/{variant}.tsv"
        conda:
            f"../envs/{'cosmology' if SETTINGS.inference.mode== 'direct' else 'analysis'}.yaml"
        resources:
            **resources("infer"),
        params:
            recipe=recipe("infer"),
        script:
            "../scripts/infer.py"


rule external_posterior:
    """The posterior of the luminosity functions, optical depth and dark fraction, as a table."""
    input:
        inputs("external_posterior"),
    output:
        "results/{run}/inference/external-posterior.csv",
    log:
        "results/{run}/logs/external_posterior.log",
    benchmark:
        "results/{run}/benchmarks/external_posterior.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("external_posterior"),
    params:
        recipe=recipe("external_posterior"),
    script:
        "../scripts/external_posterior.py"


rule inference_summary:
    """Each variant's intervals, bias and history."""
    input:
        inputs("inference_summary"),
    output:
        "results/{run}/inference/summary.json",
    log:
        "results/{run}/logs/inference_summary.log",
    benchmark:
        "results/{run}/benchmarks/inference_summary.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("inference_summary"),
    params:
        recipe=recipe("inference_summary"),
    script:
        "../scripts/inference_summary.py"


rule count_coverage:
    """How often each variant's 68% interval holds the truth, over noise and initial conditions."""
    input:
        inputs("count_coverage"),
    output:
        "results/{run}/inference/coverage.json",
    log:
        "results/{run}/logs/count_coverage.log",
    benchmark:
        "results/{run}/benchmarks/count_coverage.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("count_coverage"),
    params:
        recipe=recipe("count_coverage"),
    script:
        "../scripts/count_coverage.py"

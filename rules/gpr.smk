# Gaussian-process fits, and what follows from them.


if SETTINGS.gpr.sampler.engine == "polychord":

    rule fit:
        """As below, by PolyChord over MPI, in the user's own environment."""
        input:
            inputs("fit"),
        output:
            record="results/{run}/gpr/fits/{dataset}/{model}/fit.json",
            chain=multiext("results/{run}/gpr/fits/{dataset}/{model}/chain", ".txt", ".paramnames"),
        log:
            "results/{run}/logs/fit/{dataset}/{model}.log",
        benchmark:
            "results/{run}/benchmarks/fit/{dataset}/{model}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("fit", ranks=SETTINGS.programs.polychord.ranks),
        params:
            recipe=lambda wildcards: json.dumps(recipe("fit")(wildcards)),
        shell:
            "{POLYCHORD_RANKS:q} {params.recipe:q} {PLAN.memory:q} {output:q} > {log:q} 2>&1"

else:

    rule fit:
        """The evidence and posterior of one model, or no-signal model, on one data set."""
        input:
            inputs("fit"),
        output:
            record="results/{run}/gpr/fits/{dataset}/{model}/fit.json",
            chain=multiext("results/{run}/gpr/fits/{dataset}/{model}/chain", ".txt", ".paramnames"),
        log:
            "results/{run}/logs/fit/{dataset}/{model}.log",
        benchmark:
            "results/{run}/benchmarks/fit/{dataset}/{model}.tsv"
        conda:
            "../envs/analysis.yaml"
        resources:
            **resources("fit"),
        params:
            recipe=recipe("fit"),
        script:
            "../scripts/fit.py"


rule recover:
    """The 21-cm spectrum that a model predicts, with its credible bands."""
    input:
        inputs("recover"),
    output:
        "results/{run}/gpr/spectra/{model}.npz",
    log:
        "results/{run}/logs/recover/{model}.log",
    benchmark:
        "results/{run}/benchmarks/recover/{model}.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("recover"),
    params:
        recipe=recipe("recover"),
    script:
        "../scripts/recover.py"


rule compare:
    """Bayes factors, null verdicts and errors of all the models."""
    input:
        inputs("compare"),
    output:
        "results/{run}/gpr/summary.json",
    log:
        "results/{run}/logs/compare.log",
    benchmark:
        "results/{run}/benchmarks/compare.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("compare"),
    params:
        recipe=recipe("compare"),
    script:
        "../scripts/compare.py"


rule fit_true_shape:
    """Recover the signal with `wedge`, given its true shape. No result depends on this."""
    input:
        inputs("fit_true_shape"),
    output:
        "results/{run}/gpr/chain_check.json",
    log:
        "results/{run}/logs/fit_true_shape.log",
    benchmark:
        "results/{run}/benchmarks/fit_true_shape.tsv"
    conda:
        "../envs/analysis.yaml"
    resources:
        **resources("fit_true_shape"),
    params:
        recipe=recipe("fit_true_shape"),
    script:
        "../scripts/fit_true_shape.py"
